/* SPDX-License-Identifier: MIT */
/*
 * A swap chain as one state machine: a grid, a queue and a pacer. Its driver, be that the library's
 * engine or a simulation, repeats this, and calls the grid and the pacer directly for the rest:
 *
 *	ps_grid_observe() and ps_chain_flipped() for what has happened;
 *	if (ps_chain_take_commit()) commit, or ps_chain_fail();
 *	sleep until ps_chain_commit_time(), ps_pacer_origin_time() or the flip.
 */
#ifndef PACING_CHAIN_H
#define PACING_CHAIN_H

#include "pacing/pacer.h"

/* It points into itself, so it cannot be moved. */
struct ps_chain {
	struct ps_grid grid;
	struct ps_queue queue;
	struct ps_pacer pacer;
	/* The first fault, or 0. */
	int error;
};

/* These two keep a queue and its pacer in step, also for a window, which has no chain. */
/* As ps_chain_present(). A frame that is presented @in_vain comes back at once. */
int ps_present(struct ps_queue *queue, struct ps_pacer *pacer,
	       const struct presentstat_frame *frame, uint64_t token_id, bool in_vain,
	       int64_t now_ns);
/* As ps_queue_take_turn(). */
bool ps_take_turn(struct ps_queue *queue, struct ps_pacer *pacer, int64_t now_ns, bool overtaken,
		  struct presentstat_frame *frame);

/* A @length of 0 makes an observer, which presents nothing. */
void ps_chain_init(struct ps_chain *chain, const struct presentstat_display *display,
		   unsigned int length, int64_t now_ns);
/* Forgets the pacer's settings and tokens. Its frames in the queue are no longer held. */
void ps_chain_reset_pacer(struct ps_chain *chain);

/*
 * @token_id is 0 for a frame that is not paced. Returns as presentstat_pacer_present() with no
 * timeout. On success the frame's fence comes back once: to commit, or with the released buffer.
 */
int ps_chain_present(struct ps_chain *chain, const struct presentstat_frame *frame,
		     uint64_t token_id, int64_t now_ns);

/* When the next commit is due, which may have passed; else PS_NEVER. */
int64_t ps_chain_commit_time(const struct ps_chain *chain);
/* Returns whether @frame is to be committed now. */
bool ps_chain_take_commit(struct ps_chain *chain, int64_t now_ns, struct presentstat_frame *frame);
/* DRM is done with the committed frame. */
void ps_chain_flipped(struct ps_chain *chain, const struct ps_flip *flip);
/* Stops the chain and releases every buffer. @refused: the frame just taken failed to commit. */
void ps_chain_fail(struct ps_chain *chain, int error, bool refused);

/* Turns the module's statistics into the queue's, in the caller's ids. */
void ps_chain_get_stats(const struct ps_chain *chain, struct presentstat_stats *stats);

#endif
