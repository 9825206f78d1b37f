// SPDX-License-Identifier: MIT
#include "wayland/protocols.h"

#define MESSAGES(array) sizeof(array) / sizeof(*(array)), array

static const struct wl_interface *plain[7];
static const struct wl_interface *of_output[] = { &wl_output_interface };
static const struct wl_interface *of_feedback[] = { &wl_surface_interface, &ps_feedback };
static const struct wl_interface *of_tearing[] = { &ps_tearing, &wl_surface_interface };

static const struct wl_message presentation_requests[] = {
	{ "destroy", "", plain },
	{ "feedback", "on", of_feedback },
};
static const struct wl_message presentation_events[] = { { "clock_id", "u", plain } };
static const struct wl_message feedback_events[] = {
	{ "sync_output", "o", of_output },
	{ "presented", "uuuuuuu", plain },
	{ "discarded", "", plain },
};
static const struct wl_message manager_requests[] = {
	{ "destroy", "", plain },
	{ "get_tearing_control", "no", of_tearing },
};
static const struct wl_message tearing_requests[] = {
	{ "set_presentation_hint", "u", plain },
	{ "destroy", "", plain },
};

const struct wl_interface ps_presentation = { "wp_presentation", 1, MESSAGES(presentation_requests),
					      MESSAGES(presentation_events) };
const struct wl_interface ps_feedback = { "wp_presentation_feedback", 1, 0, NULL,
					  MESSAGES(feedback_events) };
const struct wl_interface ps_tearing_manager = { "wp_tearing_control_manager_v1", 1,
						 MESSAGES(manager_requests), 0, NULL };
const struct wl_interface ps_tearing = { "wp_tearing_control_v1", 1, MESSAGES(tearing_requests), 0,
					 NULL };
