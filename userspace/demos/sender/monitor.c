// SPDX-License-Identifier: MIT
/* The source that is an evdi card's monitor. A flip completes when it is grabbed here. */
#include <err.h>
#include <poll.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <evdi_lib.h>

#include "../common/program.h"
#include "edid.h"
#include "source.h"

#if LIBEVDI_VERSION_MAJOR == 1 && LIBEVDI_VERSION_MINOR < 14
#define evdi_connect2 evdi_connect
#endif

#define BUFFER_ID 0
/* libevdi writes up to this many. */
#define MAX_RECTS 16
#define NO_LIMIT 0
/* How long a commit may take from marking its damage to handing evdi its event. */
#define COMMIT_TAIL_NS 2000000

struct monitor {
	struct source source;
	evdi_handle evdi;
	bool has_mode;
	bool requested;
	bool ready;
	int64_t next_grab_ns;
};

static void ignore_log(void *data, const char *format, ...)
{
	(void)data;
	(void)format;
}

static void change_mode(struct evdi_mode mode, void *data)
{
	struct monitor *monitor = (struct monitor *)data;
	struct picture *picture = &monitor->source.picture;
	struct evdi_buffer buffer;

	if (monitor->has_mode)
		evdi_unregister_buffer(monitor->evdi, BUFFER_ID);
	picture_reshape(picture, mode.width, mode.height, mode.pixel_format);
	memset(&buffer, 0, sizeof(buffer));
	buffer.id = BUFFER_ID;
	buffer.buffer = picture->pixels;
	buffer.width = mode.width;
	buffer.height = mode.height;
	buffer.stride = mode.width * PICTURE_PIXEL_SIZE;
	evdi_register_buffer(monitor->evdi, buffer);
	monitor->has_mode = true;
}

static void note_update(int buffer_id, void *data)
{
	struct monitor *monitor = (struct monitor *)data;

	(void)buffer_id;
	monitor->ready = true;
}

static bool has_news(struct source *source)
{
	struct monitor *monitor = (struct monitor *)source;
	struct pollfd events = { source->fd, POLLIN, 0 };
	struct evdi_event_context handlers;

	/* The card's own file does not tell when the card is removed; this does, and exits. */
	display_stats(source->display);

	memset(&handlers, 0, sizeof(handlers));
	handlers.mode_changed_handler = change_mode;
	handlers.update_ready_handler = note_update;
	handlers.user_data = monitor;
	while (poll(&events, 1, 0) > 0 && (events.revents & POLLIN))
		evdi_handle_events(monitor->evdi, &handlers);

	/* Before the first mode there is no framebuffer, and libevdi would spin in the grab. */
	if (monitor->has_mode && !monitor->requested) {
		monitor->requested = true;
		monitor->ready = evdi_request_update(monitor->evdi, BUFFER_ID);
	}
	return monitor->ready;
}

/*
 * A grab that completes no frame has either got a new cursor, or come so early in a
 * commit that evdi completes the frame by itself, with no damage left to grab.
 */
static uint64_t name_unclaimed_pixels(const struct source *source, uint64_t submitted_id)
{
	const struct display *display = source->display;
	struct presentstat_present present;

	if (submitted_id && submitted_id != source->picture.id &&
	    presentstat_wait_for_present(display->handle, display->crtc_id, submitted_id,
					 COMMIT_TAIL_NS, &present))
		return 0;
	return submitted_id;
}

static enum acquired acquire(struct source *source)
{
	struct monitor *monitor = (struct monitor *)source;
	struct picture *picture = &source->picture;
	struct presentstat_stats before;
	struct evdi_rect rects[MAX_RECTS];
	int rect_count = 0;
	uint64_t id;

	/* evdi has no vblanks: only this holds the compositor to the mode's rate. */
	sleep_until(monitor->next_grab_ns);
	/* The mode may have changed since. */
	has_news(source);
	before = display_stats(source->display);
	monitor->next_grab_ns += (int64_t)before.period_ns;
	if (monitor->next_grab_ns < before.now_ns)
		monitor->next_grab_ns = before.now_ns + (int64_t)before.period_ns;

	evdi_grab_pixels(monitor->evdi, rects, &rect_count);
	picture->acquire_ns = presentstat_now_ns();
	monitor->requested = false;
	monitor->ready = false;

	if (!presentstat_reporter_find_grabbed(source->display->reporter, &id) &&
	    id > picture->id) {
		picture->id = id;
		return rect_count ? ACQUIRED_PICTURE : ACQUIRED_ERROR;
	}
	if (!rect_count)
		return ACQUIRED_NOTHING;
	if (display_stats(source->display).submitted_id == before.submitted_id)
		picture->id = name_unclaimed_pixels(source, before.submitted_id);
	else
		picture->id = 0;
	return ACQUIRED_PICTURE;
}

static void close_monitor(struct source *source)
{
	struct monitor *monitor = (struct monitor *)source;

	evdi_disconnect(monitor->evdi);
	if (monitor->has_mode)
		evdi_unregister_buffer(monitor->evdi, BUFFER_ID);
	evdi_close(monitor->evdi);
	free(source->picture.pixels);
	free(monitor);
}

struct source *monitor_open(struct display *display, const uint8_t *edid)
{
	const char *driver = presentstat_get_card_info(display->handle)->driver;
	const struct evdi_logging quiet = { ignore_log, NULL };
	struct monitor *monitor;

	if (strcmp(driver, "evdi") != 0)
		errx(EXIT_FAILURE, "card %u is %s, not evdi", display->card, driver);
	monitor = (struct monitor *)resize(NULL, sizeof(*monitor));
	memset(monitor, 0, sizeof(*monitor));

	/* libevdi gives a compositor five seconds to open the card first, and drops master. */
	evdi_set_logging(quiet);
	monitor->evdi = evdi_open((int)display->card);
	if (!monitor->evdi)
		errx(EXIT_FAILURE, "card %u: no permission, or evdi and libevdi do not match",
		     display->card);
	evdi_connect2(monitor->evdi, edid, EDID_SIZE, NO_LIMIT, NO_LIMIT);

	monitor->source.display = display;
	monitor->source.fd = evdi_get_event_ready(monitor->evdi);
	monitor->source.has_news = has_news;
	monitor->source.acquire = acquire;
	monitor->source.close = close_monitor;
	return &monitor->source;
}
