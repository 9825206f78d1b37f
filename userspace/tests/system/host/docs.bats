#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# The docs against the product. ../guide runs the guide's commands.
# shellcheck disable=SC2016 # Markdown's backticks

# shellcheck source=userspace/tests/fixtures/support/docs.sh
. userspace/tests/fixtures/support/docs.sh

PATH=$BUILD/bin:$PATH
recordings=userspace/tests/fixtures/recordings

@test "the docs are short, each page is in the README, and their links hold" {
	local page
	(($(cat README.md docs/*/*.md | wc -w) <= 25000))
	for page in docs/*/*.md; do grep -qF "($page)" README.md; done
	links_hold
}

@test "a test takes each block of the guide, but for the drawings" {
	local page
	# A block that is only indented would escape.
	[ -z "$(awk '/^```/ { fenced = !fenced } !fenced && /^(    |\t)/' docs/guide/*.md)" ]
	for page in docs/guide/*.md; do
		page=${page#docs/}
		awk -v page="${page%.md}" '
			/^```/ { if (!fenced && $0 != "```") print page " \047" heading "\047 " substr($0, 4); fenced = !fenced }
			!fenced && sub(/^#+ /, "") { heading = $0 }' "docs/$page"
	done | sort -u >"$BATS_TEST_TMPDIR/blocks"
	diff -u "$BATS_TEST_TMPDIR/blocks" \
		<(grep -rohP --include='*.bats' "guide/[a-z-]+ '[^']+' [a-z]+" userspace/tests | sort -u)
}

@test "the reports in the guide are those of real recordings" {
	begins_like "$(block guide/game 'Run it' text)" \
		"$(presentstat report $recordings/window-waits-for-shader-thread.jsonl.gz)"
	begins_like "$(block guide/desktop 'Record it' text)" \
		"$(presentstat report $recordings/weston-39-repeats.jsonl.gz)"
}

@test "each command, option and goal of make that the docs name exists" {
	local command option rest goal
	while read -r command rest; do
		echo "$command $rest"
		presentstat "$command" --help >"$BATS_TEST_TMPDIR/help"
		while read -r option; do
			grep -qw -e "$option" "$BATS_TEST_TMPDIR/help"
		done < <(grep -oP '(?<!\S)--?[a-z][a-z-]*' <<<"${rest%% -- *}")
	done < <(grep -ohP '(`|^ {0,4})(sudo )?presentstat \K(?!says|has|is|looks|tells)[a-z]+[^`|#]*' \
		README.md docs/*/*.md)
	while read -r goal; do
		make -n "$goal" >/dev/null
	done < <(grep -ohP '(`|^ {0,4})(sudo )?make \K[a-z-]+(?=`| +[A-Z#]|$)' README.md docs/*/*.md | sort -u)
}

@test "the guide has each cause, and the reference each key of the JSON" {
	local name
	for name in $(presentstat report --json $recordings/window-waits-for-shader-thread.jsonl.gz \
		$recordings/weston-39-repeats.jsonl.gz | jq -r '.a, .b | del(.. | .gaps?) | paths | last | strings' | sort -u); do
		grep -qF "\`$name\`" docs/reference/json.md || { echo "$name" && false; }
	done
	diff <(grep -oP '^CAUSE\(\w+, "\K\w+' userspace/cli/causes.def | sort) \
		<(grep -oP '^- `\K\w+(?=`(:| \())' docs/guide/causes.md | sort)
}

@test "the guide installs by the commands that the tests of installation run" {
	local line tests=userspace/tests/system
	while read -r line; do
		echo "$line"
		case $line in
		'make install-userspace PREFIX='*) grep -q "make .*install-userspace PREFIX=" $tests/distributions/* ;;
		'sudo make '*) grep -qx $'\t'"sudo_${line#sudo }" $tests/install/guest ;;
		make) grep -q ' make' $tests/distributions/* ;;
		'make deb') grep -q 'make -s deb' $tests/install/system.bats ;;
		'sudo apt install ./build/*.deb') grep -q 'apt install .*/\*\.deb' $tests/install/guest ;;
		*) grep -qF "${line#sudo }" $tests/install/guest ;;
		esac
	done < <(block guide/install 'The command alone' sh
		block guide/install 'With the module' sh
		block guide/install 'A trial until the next boot' sh
		block guide/install 'Packages' sh)
}
