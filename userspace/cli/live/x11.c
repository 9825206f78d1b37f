// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/live/x11.h"
#include "cli/util/text.h"

/* A window is mapped, and its surface made, in one step; two processes each note that a bit later.
 */
#define FURTHEST_NS NS_PER_S
#define CLEARLY_NEARER_NS (5 * NS_PER_MS)

int x11_display_number(void)
{
	const char *display = getenv("DISPLAY") ?: "";

	if (!strncmp(display, "unix:", strlen("unix:")))
		display += strlen("unix");
	return display[0] == ':' && isdigit((unsigned char)display[1]) ?
		       (int)(strtol(display + 1, NULL, 10) & INT32_MAX) :
		       -1;
}

bool x11_has_clients(int number)
{
	FILE *sockets = fopen("/proc/net/unix", "re");
	char line[256], path[64];
	bool found = false;

	snprintf(path, sizeof(path), "/tmp/.X11-unix/X%d\n", number);
	/* A stream socket that is connected. */
	while (sockets && !found && fgets(line, sizeof(line), sockets))
		found = text_ends_with(line, path) && strstr(line, " 0001 03 ");
	if (sockets)
		fclose(sockets);
	return found;
}

int64_t x11_server_stamp(int number)
{
	struct stat status;
	char path[64];

	snprintf(path, sizeof(path), "/tmp/.X11-unix/X%d", number);
	return stat(path, &status) ? 0 : status.st_ctim.tv_sec * NS_PER_S + status.st_ctim.tv_nsec;
}

bool x11_had_windows(const struct source *x)
{
	struct description window;

	for (int slot = 0; slot < JOURNAL_WINDOWS; slot++) {
		if (journal_read_window(x->journal, slot, &window) && !window.created_ns)
			return true;
	}
	return false;
}

void x11_name_program(const struct source *x, char name[NAME_SIZE])
{
	struct description window;
	uint32_t newest = 0;

	for (int slot = 0; slot < JOURNAL_WINDOWS; slot++) {
		if (journal_read_window(x->journal, slot, &window) && window.number > newest &&
		    (window.flags & WINDOW_IS_OF_COMMAND) && window.comm[0]) {
			newest = window.number;
			text_copy(name, NAME_SIZE, window.comm);
		}
	}
}

bool x11_is_of_a_run(const struct source *source)
{
	return source->journal && source->journal->source == SOURCE_X11 && source->name[0];
}

static bool has_window_of(const struct journal *journal, uint32_t pid)
{
	struct description window;

	for (int slot = 0; slot < JOURNAL_WINDOWS; slot++) {
		if (journal_read_window(journal, slot, &window) && window.pid == pid &&
		    (window.flags & WINDOW_IS_OF_COMMAND))
			return true;
	}
	return false;
}

bool x11_a_run_has(const struct source *x, const struct source *sources, uint32_t pid)
{
	for (; sources; sources = sources->next) {
		if (x11_is_of_a_run(sources) &&
		    sources->journal->x_display == x->journal->x_display &&
		    has_window_of(sources->journal, pid))
			return true;
	}
	return false;
}

const struct source *x11_twin_of(const struct source *source, const struct source *sources)
{
	const struct journal *own = source->journal;
	uint32_t wanted = own->source == SOURCE_X11 ? SOURCE_XWAYLAND : SOURCE_X11;

	for (; sources && own->source != SOURCE_WAYLAND; sources = sources->next) {
		const struct journal *other = sources->journal;

		if (other && other->source == wanted && !x11_is_of_a_run(sources) &&
		    (other->x_display == own->x_display || other->x_display < 0 ||
		     own->x_display < 0))
			return sources;
	}
	return NULL;
}

bool x11_is_named_in(const struct source *relay, uint32_t x_window)
{
	for (int slot = 0; x_window && slot < JOURNAL_WINDOWS; slot++) {
		if (relay->windows[slot].x_window.number == x_window)
			return true;
	}
	return false;
}

/* FURTHEST_NS if the two were there before the X server was watched; more if they cannot be one. */
static int64_t distance_ns(const struct description *surface, const struct description *window,
			   int64_t watched_ns)
{
	if (!(window->flags & WINDOW_HAS_SURFACE) || window->width != surface->width ||
	    window->height != surface->height)
		return INT64_MAX;
	if (window->created_ns > 0 && surface->created_ns > 0)
		return llabs(window->created_ns - surface->created_ns);
	return surface->created_ns < watched_ns && (window->flags & WINDOW_IS_CLOSED) >=
							   (surface->flags & WINDOW_IS_CLOSED) ?
		       FURTHEST_NS :
		       INT64_MAX;
}

/* Only the window manager is told which window a surface is, so this goes by size and time. */
bool x11_name_surface(struct followed *surface, const struct source *relay, const struct source *x)
{
	int64_t nearest_ns = INT64_MAX, second_ns = INT64_MAX;
	struct description window, nearest = {};

	for (int slot = 0; slot < JOURNAL_WINDOWS; slot++) {
		int64_t away_ns =
			journal_read_window(x->journal, slot, &window) ?
				distance_ns(&surface->description, &window, x->greeted_ns) :
				INT64_MAX;

		if (away_ns > FURTHEST_NS || away_ns >= second_ns ||
		    x11_is_named_in(relay, window.number))
			continue;
		second_ns = away_ns < nearest_ns ? nearest_ns : away_ns;
		if (away_ns < nearest_ns) {
			nearest_ns = away_ns;
			nearest = window;
		}
	}
	if (nearest.number && second_ns > 2 * nearest_ns + CLEARLY_NEARER_NS)
		surface->x_window = nearest;
	return surface->x_window.number;
}
