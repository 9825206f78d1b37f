// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/event/display.h"
#include "common/units.h"

double display_refresh_hz(const struct display *display)
{
	if (display->rate_num && display->rate_den)
		return (double)display->rate_num / display->rate_den;
	return display->period_ns ? (double)NS_PER_S / display->period_ns : NAN;
}

struct mode_text display_mode(const struct display *display)
{
	struct mode_text out = { "-" };
	int length;

	if (!display->width)
		return out;
	length = snprintf(out.text, sizeof(out.text), "%" PRId64 "x%" PRId64 "%s", display->width,
			  display->height, display->interlaced > 0 ? "i" : "");
	if (!isnan(display_refresh_hz(display)))
		snprintf(out.text + length, sizeof(out.text) - length, " %.3f Hz",
			 display_refresh_hz(display));
	return out;
}

bool may_hide_fence(const char *driver, const struct present *present)
{
	/* These keep implicit fences to themselves, on some kernels or on all. */
	return !is_known(present->ready_ns) &&
	       ((present->flags & PRESENTSTAT_PRESENT_FENCED) || !strcmp(driver, "i915") ||
		!strcmp(driver, "virtio_gpu") || !strcmp(driver, "nvidia-drm"));
}
