/* SPDX-License-Identifier: MIT */
/* One self-contained page, with a section for each subject. It is also well-formed XML. */
#ifndef CLI_VIEW_HTML_H
#define CLI_VIEW_HTML_H

#include "cli/analysis/analysis.h"
#include "cli/util/buffer.h"

/* Of one finished analysis, or comparing two. Their listener kept a series. */
void html_page(struct buffer *out, struct analysis *analyses, int count);

#endif
