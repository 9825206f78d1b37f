#!/usr/bin/env bats
# SPDX-License-Identifier: MIT

bats_require_minimum_version 1.5.0

@test "the headers and the library have the version of module/version.h" {
	local major minor micro
	IFS=. read -r major minor micro < <(scripts/version)
	gcc -Iuapi -Iuserspace/include -Wundef -Werror -o "$BATS_TEST_TMPDIR/program" -x c - \
		-L"$BUILD/lib" -lpresentstat <<-EOF
		#include <presentstat.h>
		#if PRESENTSTAT_VERSION_MAJOR != $major || PRESENTSTAT_VERSION_MINOR != $minor || \
			PRESENTSTAT_VERSION_MICRO != $micro
		#error presentstat-version.h is not of $major.$minor.$micro
		#endif
		#if PRESENTSTAT_VERSION_OF(0, 2, 0) <= PRESENTSTAT_VERSION_OF(0, 1, 999) || \
			PRESENTSTAT_VERSION_OF(1, 0, 0) <= PRESENTSTAT_VERSION_OF(0, 999, 999)
		#error versions are out of order
		#endif
		int main(void)
		{
			return presentstat_get_version() != PRESENTSTAT_VERSION_OF($major, $minor, $micro);
		}
	EOF
	LD_LIBRARY_PATH=$BUILD/lib "$BATS_TEST_TMPDIR/program"
}

# A copy of what the script changes, at 7.8.0.
enter_copy() {
	cp --parents scripts/{version,common.sh} CHANGELOG.md module/version.h \
		userspace/include/presentstat-version.h "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
	scripts/version 7.8.0
}

@test "no other file has the version, but as the name of a node of symbols" {
	local version
	version=$(scripts/version)
	diff -u <(printf '%s\n' CHANGELOG.md module/version.h) \
		<(grep -rIlP "(?<![\w.])\Q$version\E(?!\.?\d)" CHANGELOG.md Kbuild Makefile README.md docs kunit \
			module scripts uapi userspace)
}

@test "a version between releases gets a heading, which the next release takes over" {
	enter_copy
	scripts/version 7.8.90
	[ "$(grep -m 2 '^## ' CHANGELOG.md | cut -d ' ' -f 2 | paste -sd ' ')" = '7.8.90 7.8.0' ]
	grep -Fx '## 7.8.90 (not released)' CHANGELOG.md
	scripts/version 7.10.1
	[ "$(scripts/version)" = 7.10.1 ]
	[ "$(grep -m 2 '^## ' CHANGELOG.md | cut -d ' ' -f 2 | paste -sd ' ')" = '7.10.1 7.8.0' ]
	grep -Ex '## 7.10.1 \([0-9]{4}-[0-9]{2}-[0-9]{2}\)' CHANGELOG.md
	[ "$(awk '/^#define PRESENTSTAT_VERSION_M/ { print $3 }' userspace/include/presentstat-version.h |
		paste -sd .)" = 7.10.1 ]
}

@test "a version that is no later, or is malformed, changes nothing" {
	local wrong before
	enter_copy
	before=$(cat CHANGELOG.md module/version.h userspace/include/*)
	for wrong in 7.8.0 7.7.99 7.9 7.9.0-rc1 7.09.0 7.9.1000 ''; do
		run -1 scripts/version "$wrong"
		[[ $output == *'does not come after 7.8.0' || $output == *'three numbers'* ]]
	done
	[ "$before" = "$(cat CHANGELOG.md module/version.h userspace/include/*)" ]
}
