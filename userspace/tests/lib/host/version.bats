#!/usr/bin/env bats
# SPDX-License-Identifier: MIT

@test "the headers and the library have the version of module/version.h" {
	local major minor micro
	IFS=. read -r major minor micro < <(sed -n 's/^#define PS_VERSION "\(.*\)"/\1/p' module/version.h)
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
