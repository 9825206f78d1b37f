/* SPDX-License-Identifier: MIT */
/*
 * The calls of presentstat-pacer.h, for a pacer of any kind. libpresentstat-wayland fills these in
 * too and may be of another release, so the table can only grow at its end.
 */
#ifndef PACING_CALLS_H
#define PACING_CALLS_H

#include <presentstat.h>

struct ps_pacer_calls {
	typeof(presentstat_pacer_destroy) *destroy;
	typeof(presentstat_pacer_set_interval) *set_interval;
	typeof(presentstat_pacer_list_lengths) *list_lengths;
	typeof(presentstat_pacer_schedule_origin) *schedule_origin;
	typeof(presentstat_pacer_schedule_auto) *schedule_auto;
	typeof(presentstat_pacer_get_pacing) *get_pacing;
	typeof(presentstat_pacer_wait_origin) *wait_origin;
	typeof(presentstat_pacer_present) *present;
	typeof(presentstat_pacer_discard) *discard;
	typeof(presentstat_pacer_get_token) *get_token;
	typeof(presentstat_pacer_get_fd) *get_fd;
};

/* Each kind begins with this. */
struct presentstat_pacer {
	const struct ps_pacer_calls *calls;
};

/*
 * It is exported, in the version node of the last release that changed the table. So the loader
 * refuses a libpresentstat that is too old for libpresentstat-wayland, which would else crash.
 */
void presentstat_private_pacer_init(struct presentstat_pacer *pacer,
				    const struct ps_pacer_calls *calls);

#endif
