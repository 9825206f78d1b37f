/* SPDX-License-Identifier: MIT */
/* One subject as top shows it. While nothing happens, its text stays the same. */
#ifndef CLI_VIEW_PANEL_H
#define CLI_VIEW_PANEL_H

#include "cli/analysis/subject.h"
#include "cli/view/page.h"

/* The worst of what the recent past once held. Zeroed, it is nothing. */
struct earlier {
	struct frame hitch, pause;
};

/* A subject that is not takes one line. */
bool panel_is_active(const struct subject *subject);
/* The subject's analysis is finished, and its listener was series_listener. It updates @earlier. */
void panel_draw(struct page *page, struct subject *subject, struct earlier *earlier);

#endif
