/* SPDX-License-Identifier: MIT */
/*
 * Follows the beat of each program's frames, and tells run's sampler when one is overdue. A helper
 * does that since it hears of each frame anyway, and the sampler can sleep while all is well.
 */
#ifndef HELPERS_BEAT_H
#define HELPERS_BEAT_H

#include <stdbool.h>
#include <stdint.h>

#define BEAT_PROGRAMS 4
/* The compositor, and an X server. */
#define BEAT_SERVERS 2
#define BEAT_INTERVALS 9
#define BEAT_AFTER_FRAMES 5

enum beat_signal {
	/* All is well. The second says that frames are even, but slower than the display. */
	BEAT_BASE,
	BEAT_SLOW,
	BEAT_OVERDUE,
	/* The late frame has come, which may be the first that is heard of it. */
	BEAT_CAME,
	/* Some frames have followed BEAT_SLOW or BEAT_CAME. */
	BEAT_AFTER,
	BEAT_CLOSED
};

/* A datagram on the helper's starter socket. It is dropped if that is full. */
struct beat_message {
	uint32_t signal, place, pid, servers[BEAT_SERVERS];
	/* The program's frames so far, and the time between them. */
	int64_t frames, usual_ns;
	/* When the last frame before a late one came, when the next was overdue, and now. */
	int64_t from_ns, due_ns, time_ns;
};

struct beat {
	uint32_t pid, server;
	/* The window that sets it; and another, with its frames since the first one's last. */
	const void *window, *rival;
	int64_t rival_frames, rival_ns;
	int64_t frames, last_ns, intervals_ns[BEAT_INTERVALS], usual_ns;
	unsigned int intervals;
	/* It is 0 unless the picture is moving. */
	int64_t due_ns;
	bool is_overdue;
	/* The frames until BEAT_AFTER, or 0. */
	unsigned int countdown;
	int64_t base_ns, base_frames, slow_ns, slow_usual_ns;
};

struct beats {
	/* The owner waits for @timer. Once it sets @socket to -1, they rest. */
	int socket, timer;
	/* The frames that it is told of are on the screen, and not only committed. */
	bool are_shown;
	/* Set by the owner, if there is one beside each program's own. */
	uint32_t server;

	int64_t timer_ns;
	bool changed;
	unsigned int unsent;
	struct beat_message outbox[2 * BEAT_PROGRAMS];
	struct beat programs[BEAT_PROGRAMS];
};

/* A frame of @window, which is only compared. @period_ns is 0 if unknown. */
struct beat_frame {
	const void *window;
	uint32_t pid, server;
	int64_t time_ns, period_ns;
};

/* Without a timer, they rest. */
void beats_start(struct beats *beats, int socket, bool are_shown);
/* These three make no system call. The first two take NULL for @beats. */
void beats_add_frame(struct beats *beats, const struct beat_frame *frame);
void beats_close_window(struct beats *beats, const void *window, int64_t now_ns);
/* For when the timer is readable. */
void beats_ring(struct beats *beats, int64_t now_ns);
/* Call it after any of them, once the frame is on its way. */
void beats_flush(struct beats *beats);

#endif
