/* SPDX-License-Identifier: MIT */
/* One subject as top shows it. While nothing happens, its text stays the same. */
#ifndef CLI_VIEW_PANEL_H
#define CLI_VIEW_PANEL_H

#include "cli/analysis/summary.h"
#include "cli/view/page.h"

/* From the top. */
enum part {
	PART_TITLE,
	PART_SEEN,
	PART_CAUSE,
	PART_NOTES,
	PART_EARLIER,
	PART_FIGURES,
	PART_STAGES,
	PART_GRAPH,
	PART_COUNT
};

/* Zeroed, it is empty. */
struct panel {
	int width;
	struct panel_part {
		/* The second, if it has lines, stands in where the first does not fit. */
		struct page whole, brief;
		/* As many as it was last given room for. */
		size_t rows;
	} parts[PART_COUNT];
	/* The worst of what the recent past once held. */
	struct earlier {
		struct frame hitch, pause;
	} earlier;
};

/* A subject that is not takes one line. */
bool panel_is_active(const struct subject *subject);
/* The subject's listener was series_listener. */
void panel_draw(struct panel *panel, const struct summary *summary, int width);
void panel_free(struct panel *panel);

/*
 * Shares @rows among the panels, giving each what matters most before any gets more, and the
 * earlier ones first. Each gets its title and a line of its verdict, whether they fit or not.
 */
void panels_fit(struct panel *const *panels, size_t count, size_t rows);
/* Adds as much as panels_fit() made room for. Returns whether that was all. */
bool panel_show(const struct panel *panel, struct page *page);

#endif
