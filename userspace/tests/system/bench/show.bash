# shellcheck shell=bash
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2034 # it is the benchmark's to exit with
status=0

# show TOOL WHAT FIGURE [BOUND]
show() {
	printf '  %-12s %-52s %8d' "${@:1:3}"
	[ $# = 3 ] || printf '  %s %d' "$( (($3 <= $4)) && echo within || echo OVER)" "$4"
	echo
	[ $# = 3 ] || (($3 <= $4)) || status=1
}
