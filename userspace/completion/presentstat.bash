# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Completion of presentstat(1), for bash-completion.

_presentstat_offer() {
	mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur")
}

_presentstat_options() {
	case $1 in
	run) echo -o --output -f --force --fps --duration --fail-on ;;
	list | stats) echo --card --crtc --json ;;
	record) echo --card --crtc --process -o --output -f --force --duration --since ;;
	top) echo --card --crtc --process --fps --json ;;
	report) echo --card --crtc --process --window --fps --from --to --fail-on --json ;;
	export) echo --card --crtc --process --window --fps --from --to -o --output -f --force --format ;;
	esac
	echo -h --help
}

# _presentstat_listed COLUMN: that column of the list of CRTCs.
_presentstat_listed() {
	presentstat list 2>/dev/null | awk -v column="$1" '$1 ~ /^[0-9]+$/ { print $column }'
}

_presentstat() {
	# shellcheck disable=SC2034 # _init_completion sets them all.
	local cur prev words cword split i
	_init_completion -s || return

	if [ "$cword" -eq 1 ]; then
		if [[ $cur == -* ]]; then
			_presentstat_offer '-h --help --version'
		else
			_presentstat_offer 'run list stats record top report export doctor'
		fi
		return
	fi

	for ((i = 2; i < COMP_CWORD; i++)); do
		if [[ ${words[1]} == @(run|record) && ${COMP_WORDS[i]} == -- ]]; then
			_command_offset $((i + 1))
			return
		fi
	done

	case $prev in
	--card) _presentstat_offer "$(_presentstat_listed 1)" ;;
	--crtc) _presentstat_offer "$(_presentstat_listed 2)" ;;
	--process) _pnames ;;
	--format) _presentstat_offer 'html perfetto presentmon mangohud recording' ;;
	-o | --output) _filedir ;;
	--fail-on) _presentstat_offer "uneven stuttering $([[ ${words[1]} == run ]] || echo worse)" ;;
	--duration | --since | --fps | --from | --to | --window) ;;
	*)
		if [[ $cur != -* && ${words[1]} == @(report|export) ]]; then
			_filedir
		else
			_presentstat_offer "$(_presentstat_options "${words[1]}")"
		fi
		;;
	esac
}

complete -F _presentstat presentstat
