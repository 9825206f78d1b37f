// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "pacing/load.h"

/* This many of the last 32 frames make a heavier scene, and not only a few slow frames. */
#define FAILURES 4
/* The rate rises again only with this much to spare, or it would go back and forth. */
#define HEADROOM 1.05
/* A frame that needs more is a hitch, such as a level's loading, and says nothing of the next. */
#define MOST_NEED_NS 100000000
/* This many frames in a row that need a third of the time end a heavy scene at once. */
#define LIGHT_FRAMES 4

/* The need that @rank others of the last @count exceed. */
static int64_t need_at(const struct ps_load *load, unsigned int count, unsigned int rank)
{
	int64_t largest[FAILURES] = { 0 };

	for (uint64_t ago = 1; ago <= MIN(count, load->count); ago++) {
		int64_t need_ns = load->needs_ns[(load->count - ago) % PS_LOAD_FRAMES];

		for (unsigned int i = 0; i <= rank; i++) {
			int64_t smaller_ns = MIN(largest[i], need_ns);

			largest[i] = MAX(largest[i], need_ns);
			need_ns = smaller_ns;
		}
	}
	return largest[rank];
}

void ps_load_add(struct ps_load *load, int64_t need_ns, int64_t interval_ns, bool failed)
{
	if (need_ns > MOST_NEED_NS)
		return;
	load->needs_ns[load->count++ % PS_LOAD_FRAMES] = need_ns;
	load->failures = load->failures << 1 | (failed && need_ns > interval_ns);
	if (__builtin_popcount(load->failures) >= FAILURES) {
		load->stretch_ns = HEADROOM * need_at(load, 32, FAILURES - 1);
		load->failures = 0;
	} else if (3 * need_at(load, LIGHT_FRAMES, 0) < load->stretch_ns) {
		load->stretch_ns = HEADROOM * need_at(load, LIGHT_FRAMES, 0);
	} else if (load->stretch_ns) {
		load->stretch_ns =
			MIN(load->stretch_ns, HEADROOM * need_at(load, PS_LOAD_FRAMES, 1));
	}
}
