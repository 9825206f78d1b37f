# SPDX-License-Identifier: MIT
# Turns docs/reference/command.md into the source of presentstat(1). That page keeps to headings,
# paragraphs, code spans, links, and lists whose items are "`TERM`: what it means".

function escaped(text) {
	gsub(/[\\*_]/, "\\\\&", text)
	return text
}

# A link keeps its words, and its page goes under SEE ALSO.
function unlinked(text,    link, page) {
	while (match(text, /\[[^][]*\]\([^)]*\)/)) {
		split(substr(text, RSTART + 1, RLENGTH - 2), link, /\]\(/)
		text = substr(text, 1, RSTART - 1) link[1] substr(text, RSTART + RLENGTH)
		page = link[2]
		sub(/#.*/, "", page)
		if (page != "" && !sub(/^\.\./, "docs", page))
			page = "docs/reference/" page
		if (page != "" && !listed[page]++)
			pages = pages ",\n_" page "_"
	}
	return text
}

function marked(text,    spans, count, i, result) {
	count = split(unlinked(text), spans, "`")
	for (i = 1; i <= count; i++) {
		if (i % 2)
			gsub(/\*/, "", spans[i])
		result = result (i % 2 ? escaped(spans[i]) : "*" escaped(spans[i]) "*")
	}
	return result
}

function flush(    colon) {
	colon = index(held, "`: ")
	if (held ~ /^- /)
		print marked(substr(held, 3, colon - 2)) "\n\t" marked(substr(held, colon + 3)) "\n"
	else if (held != "")
		print marked(held) "\n"
	held = ""
}

/^# / {
	print "presentstat(1)\n\n# NAME\n\npresentstat - say whether a window or a display stutters, and why\n"
	print "# SYNOPSIS\n\n*presentstat* _COMMAND_ [_OPTIONS_]\n\n# DESCRIPTION\n"
	next
}
/^(#|- |$)/ { flush() }
/^## / { print "# " toupper(substr($0, 4)) "\n"; next }
/^### / { print substr($0, 2) "\n"; next }
/./ { sub(/^ +/, ""); held = held (held == "" ? "" : " ") $0 }

END {
	flush()
	print "# SEE ALSO\n\n*presentstat-xwayland*(1), *libpresentstat*(3), *presentstat*(4)\n"
	print "In share/doc/presentstat under the installation's prefix: _README.md_" pages "."
}
