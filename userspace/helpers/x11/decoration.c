// SPDX-License-Identifier: MIT
#include <string.h>
#include <xcb/damage.h>

#include "helpers/x11/ask.h"
#include "helpers/x11/decoration.h"
#include "helpers/x11/stamp.h"

void decoration_note(struct decoration *decoration, int64_t drawn_ns)
{
	int64_t *last = &decoration->drawn_ns[JOURNAL_OTHERS - 1];

	/* Drawing comes in bursts, each of which is passed on whole. */
	if (drawn_ns - *last <= NS_PER_MS)
		return;
	memmove(decoration->drawn_ns, decoration->drawn_ns + 1,
		(JOURNAL_OTHERS - 1) * sizeof(*last));
	*last = drawn_ns;
}

/* A compositor that resizes a window calls back at once, to get the new size sooner. */
void decoration_move(struct decoration *decoration, const xcb_configure_notify_event_t *event)
{
	const xcb_rectangle_t *was = &decoration->place;

	if (event->width != was->width || event->height != was->height)
		memset(decoration->drawn_ns, 0, sizeof(decoration->drawn_ns));
	else if (event->x != was->x || event->y != was->y)
		decoration_note(decoration, presentstat_now_ns());
	decoration->place = (xcb_rectangle_t){ event->x, event->y, event->width, event->height };
}

void decoration_watch(struct decoration *decoration, xcb_connection_t *x, xcb_window_t outer,
		      xcb_window_t content)
{
	if (!decoration->content && ask_extension(x, &xcb_damage_id)) {
		xcb_discard_reply(x, xcb_damage_query_version(x, 1, 1).sequence);
		xcb_damage_create(x, xcb_generate_id(x), outer,
				  XCB_DAMAGE_REPORT_LEVEL_BOUNDING_BOX);
		xcb_flush(x);
	}
	decoration->content = content;
}

xcb_window_t decoration_of(xcb_connection_t *x, const xcb_generic_event_t *event)
{
	const xcb_query_extension_reply_t *damage = xcb_get_extension_data(x, &xcb_damage_id);

	return damage && damage->present && event->response_type == damage->first_event ?
		       ((const xcb_damage_notify_event_t *)event)->drawable :
		       XCB_NONE;
}

/* Only a box that grows is told. The program's own area is left in it, so its frames are not. */
void decoration_handle(struct decoration *decoration, xcb_connection_t *x,
		       const xcb_generic_event_t *event)
{
	const xcb_damage_notify_event_t *damage = (const void *)event;
	struct description content = {};

	ask_size(x, decoration->content, &content);
	if (damage->area.width <= content.width && damage->area.height <= content.height)
		return;
	decoration_note(decoration, time_of_stamp(damage->timestamp) + STAMP_MIDDLE_NS);
	xcb_damage_subtract(x, damage->damage, XCB_NONE, XCB_NONE);
	xcb_flush(x);
}
