/* SPDX-License-Identifier: MIT */
/*
 * The calls of a pacer and of a queue, of any kind. libpresentstat-wayland fills these in too and
 * may be of another release, so the tables can only grow at their ends.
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

struct ps_queue_calls {
	typeof(presentstat_queue_destroy) *destroy;
	typeof(presentstat_queue_present) *present;
	typeof(presentstat_queue_acquire) *acquire;
	typeof(presentstat_queue_wait_idle) *wait_idle;
	typeof(presentstat_queue_get_sample) *get_sample;
	typeof(presentstat_queue_get_fd) *get_fd;
	typeof(presentstat_queue_dispatch) *dispatch;
	typeof(presentstat_pacer_create) *create_pacer;
};

/* Each kind begins with one of these. */
struct presentstat_queue {
	const struct ps_queue_calls *calls;
};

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
