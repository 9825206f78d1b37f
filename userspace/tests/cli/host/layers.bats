#!/usr/bin/env bats
# SPDX-License-Identifier: MIT

@test "no files of the analysis, the views and the exports include each other in a circle, a header counting as its source" {
	grep -rHo --include='*.[ch]' '^#include "cli/[^"]*\.h"' userspace/cli/{analysis,view,export} |
		sed -E 's|^userspace/(.*)\.[ch]:#include "(.*)\.h"|\1 \2|' >"$BATS_TEST_TMPDIR/pairs"
	grep -qx 'cli/analysis/subject cli/analysis/stream' "$BATS_TEST_TMPDIR/pairs"
	tsort "$BATS_TEST_TMPDIR/pairs" >/dev/null
}
