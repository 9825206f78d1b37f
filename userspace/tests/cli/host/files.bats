#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# Recordings as people keep them: compressed, cut short, or with lines missing or doubled.

bats_require_minimum_version 1.5.0

setup() {
	PATH=$BUILD/bin:$PATH
	zcat userspace/tests/fixtures/recordings/weston-animation.jsonl.gz >"$BATS_TEST_TMPDIR/plain"
	cd "$BATS_TEST_TMPDIR" || return
}

# gives FILTER EXPECTED: of standard input.
gives() {
	output=$(presentstat report --json - | jq -c "$1")
	echo "$output"
	[ "$output" = "$2" ]
}

@test "gzip, zstd and xz read as plain files do, whatever their names, also in parts" {
	local tool
	presentstat report --json plain >expected
	for tool in gzip zstd xz; do
		"$tool" -c plain >packed
		presentstat report --json packed | cmp - expected
		{ head -n 100 plain | "$tool" && tail -n +101 plain | "$tool"; } >packed
		presentstat report --json - <packed | cmp - expected
	done
}

@test "compressed data that stops is truncated, and damaged data is refused" {
	local tool
	"$BUILD/tests/fixtures/tools/recording" 4000 >long
	for tool in gzip zstd xz; do
		"$tool" <long >packed
		head -c $(($(wc -c <packed) * 3 / 4)) packed | gives '[.truncated, .crtcs[0].frames > 2000]' '[true,true]'
		{ head -c 300 packed && head -c 100 /dev/zero && tail -c +401 packed; } >damaged
		run -1 presentstat report damaged
	done
	{ gzip <plain | head -c -8 && printf 'not a crc'; } >damaged
	run -1 presentstat report damaged
	[[ $output == *"compressed data is damaged"* ]]
}

@test "a file with no end line is truncated, and the report says so" {
	gives '[.truncated, .crtcs[0].notes]' '[false,[]]' <plain
	head -n 300 plain | gives '[.truncated, .crtcs[0].health]' '[true,"smooth"]'
	head -n 300 plain | presentstat report - | grep -F 'The recording is truncated'
}

@test "missing lines are lost records, and no stutter" {
	sed '100d; 200,204d' plain | gives '.crtcs[0] | [.health, .lost, .cadence_breaks]' '["unknown",6,0]'
	sed '10~2d' plain | gives '.crtcs[0] | [.health, .cadence_breaks, (.fps | round)]' '["unknown",0,60]'
}

@test "doubled and reordered lines are refused, also where they have only their ids" {
	local file
	jq -c 'del(.sequence)' plain >bare
	for file in plain bare; do
		run -1 presentstat report <(sed '/"present"/p' $file)
		[[ $output == *"line 6: "*"doubled or out of order"* ]]
		run -1 presentstat report <(sed '50{h;d}; 51G' $file)
		[[ $output == *"line 51: "*"doubled or out of order"* ]]
	done
}

@test "a long file is read in order on any number of cores, and its first bad line is named" {
	"$BUILD/tests/fixtures/tools/recording" 20000 >long
	presentstat report --json long >expected
	[ "$(jq -c '.crtcs[0] | [.frames, .lost, .cadence_breaks]' expected)" = '[20000,0,19]' ]
	taskset -c "$(taskset -cp $$ | grep -oP ': \K\d+')" presentstat report --json long | cmp - expected
	sed -i '15000s/$/x/; 15300s/^/x/' long
	run -1 presentstat report long
	[ "$output" = 'presentstat: long: line 15000: broken JSON: something follows the object' ]
}
