// SPDX-License-Identifier: GPL-2.0
#include <linux/bits.h>
#include <linux/kernel.h>

#include "delays.h"

#define ps_for_each_slot(slot, array) \
	for (slot = (array); slot < (array) + ARRAY_SIZE(array); slot++)

static void ps_delays_forget_locker(struct ps_delays *delays, pid_t tid)
{
	struct ps_locker *locker;
	struct ps_delay *delay;

	ps_for_each_slot(locker, delays->lockers)
		if (locker->tid == tid)
			locker->tid = 0;
	ps_for_each_slot(delay, delays->delays)
		if (delay->tid == tid && delay->presumed)
			delay->tid = 0;
}

void ps_delays_probe_begins(struct ps_delays *delays, pid_t tid, const struct ps_probe *probe)
{
	/* The functions that begin a probe call each other. */
	if (delays->prober == tid &&
	    delays->running.facts.connector_id == probe->facts.connector_id)
		return;
	ps_delays_forget_locker(delays, tid);
	delays->prober = tid;
	delays->prober_is_locking = false;
	delays->prober_backs_off = false;
	delays->running = *probe;
}

static void ps_delays_forget_prober(struct ps_delays *delays, s64 now_ns)
{
	delays->prober = 0;
	delays->ended_ns = now_ns;
}

/* With no room, the oldest gives way: it is the likeliest to have ended unseen. */
void ps_delays_locking_begins(struct ps_delays *delays, pid_t tid, s64 now_ns)
{
	struct ps_locker *locker, *place = delays->lockers;

	ps_delays_forget_locker(delays, tid);
	if (delays->prober == tid) {
		/* A probe locks once, so it has ended unseen, and its length is unknown. */
		if (delays->prober_is_locking)
			ps_delays_forget_prober(delays, now_ns);
		delays->prober_is_locking = true;
		return;
	}
	if (!delays->prober)
		return;

	ps_for_each_slot(locker, delays->lockers)
		if (place->tid && (!locker->tid || locker->since_ns < place->since_ns))
			place = locker;
	ps_delays_forget_locker(delays, place->tid);
	*place = (struct ps_locker) { .tid = tid, .since_ns = now_ns };
}

void ps_delays_has_lock(struct ps_delays *delays, pid_t tid)
{
	struct ps_delay *delay;

	ps_for_each_slot(delay, delays->delays)
		if (delay->tid == tid)
			delay->presumed = false;
}

static void ps_delays_add(struct ps_delays *delays, pid_t tid, u32 flag, u64 held_ns)
{
	struct ps_delay *delay, *place = delays->delays;

	ps_for_each_slot(delay, delays->delays)
		if (place->tid &&
		    (!delay->tid || delay->probe.facts.to_ns < place->probe.facts.to_ns))
			place = delay;
	*place = (struct ps_delay) {
		.tid = tid,
		.presumed = flag == PRESENTSTAT_PROBE_HELD_UP,
		.probe = delays->running,
	};
	place->probe.facts.flags |= flag;
	place->probe.facts.held_ns = held_ns;
	WRITE_ONCE(delays->any, true);
}

static void ps_delays_probe_ends(struct ps_delays *delays, s64 now_ns)
{
	struct presentstat_probe *facts = &delays->running.facts;
	struct ps_locker *locker;

	facts->to_ns = now_ns;
	if (now_ns - facts->from_ns < PS_LEAST_DELAY_NS)
		return;

	/* A worker's next commit would be for some unrelated work item. */
	if (!(facts->flags & PRESENTSTAT_PROBE_KERNEL))
		ps_delays_add(delays, delays->prober, PRESENTSTAT_PROBE_BY_SUBMITTER, 0);
	ps_for_each_slot(locker, delays->lockers)
		if (locker->tid && now_ns - locker->since_ns >= PS_LEAST_DELAY_NS)
			ps_delays_add(delays, locker->tid, PRESENTSTAT_PROBE_HELD_UP,
				      now_ns - max(locker->since_ns, facts->from_ns));
}

/* Returns the thread's mark, or NULL if the thread is not followed. */
static bool *ps_delays_backoff_mark(struct ps_delays *delays, pid_t tid)
{
	struct ps_locker *locker;

	if (delays->prober == tid)
		return &delays->prober_backs_off;
	ps_for_each_slot(locker, delays->lockers)
		if (locker->tid == tid)
			return &locker->backs_off;
	return NULL;
}

/* To avoid a deadlock, the thread will drop its locks and then go on waiting. */
void ps_delays_backs_off(struct ps_delays *delays, pid_t tid)
{
	bool *backs_off = ps_delays_backoff_mark(delays, tid);

	if (backs_off)
		*backs_off = true;
}

/* The thread is about to drop its locks. @has_lock says if the connection lock is among them. */
void ps_delays_locking_ends(struct ps_delays *delays, pid_t tid, bool has_lock, s64 now_ns)
{
	bool *backs_off = ps_delays_backoff_mark(delays, tid);

	if (!has_lock && backs_off && *backs_off) {
		*backs_off = false;
		return;
	}
	if (delays->prober == tid) {
		if (has_lock)
			ps_delays_probe_ends(delays, now_ns);
		ps_delays_forget_prober(delays, now_ns);
		return;
	}
	if (has_lock) {
		ps_delays_has_lock(delays, tid);
		/* So far the prober has only waited for this thread, as have those behind it. */
		delays->running.facts.from_ns = now_ns;
	}
	ps_delays_forget_locker(delays, tid);
}

/* Without this, a thread that never commits or that unlocks unseen would keep the hooks busy. */
void ps_delays_expire(struct ps_delays *delays, s64 now_ns)
{
	struct ps_locker *locker;
	struct ps_delay *delay;
	bool any = false;

	if (!delays->prober && now_ns - delays->ended_ns > PS_DELAY_LIFE_NS)
		ps_for_each_slot(locker, delays->lockers)
			locker->tid = 0;
	ps_for_each_slot(delay, delays->delays) {
		if (now_ns - delay->probe.facts.to_ns > PS_DELAY_LIFE_NS)
			delay->tid = 0;
		any |= !!delay->tid;
	}
	WRITE_ONCE(delays->any, any);
}

/* Whether it needs to hear of threads that begin and end their locking. */
bool ps_delays_follow_locking(const struct ps_delays *delays)
{
	const struct ps_locker *locker;

	ps_for_each_slot(locker, delays->lockers)
		if (locker->tid)
			return true;
	return delays->prober;
}

static s64 ps_delay_ns(const struct ps_delay *delay)
{
	const struct presentstat_probe *facts = &delay->probe.facts;

	return facts->held_ns ?: facts->to_ns - facts->from_ns;
}

static struct ps_delay *ps_delays_longest(struct ps_delays *delays, pid_t tid, s64 born_ns,
					  u32 crtc)
{
	struct ps_delay *delay, *longest = NULL;

	ps_for_each_slot(delay, delays->delays) {
		/* A thread that was born later has only inherited the number. */
		if (delay->tid != tid || delay->presumed || (delay->told & crtc) ||
		    delay->probe.facts.to_ns < born_ns)
			continue;
		if (!longest || ps_delay_ns(delay) > ps_delay_ns(longest))
			longest = delay;
	}
	return longest;
}

/* Keeps the probes that delayed the thread's commit on a CRTC, longest delay first. */
struct ps_probe_span ps_delays_claim(struct ps_delays *delays, pid_t tid, s64 born_ns,
				     unsigned int crtc_index)
{
	struct ps_probe_span span = { .first = delays->kept_head };
	struct ps_delay *delay;

	while ((delay = ps_delays_longest(delays, tid, born_ns, BIT(crtc_index)))) {
		delay->told |= BIT(crtc_index);
		if (span.count == PRESENTSTAT_MAX_PROBES)
			continue;
		delays->kept[delays->kept_head++ % PS_KEPT_PROBES] = delay->probe;
		span.count++;
	}
	return span;
}

/* Returns NULL for a position of a span that has been overwritten. */
const struct ps_probe *ps_delays_kept(const struct ps_delays *delays, u32 position)
{
	if (delays->kept_head - position > PS_KEPT_PROBES)
		return NULL;
	return &delays->kept[position % PS_KEPT_PROBES];
}
