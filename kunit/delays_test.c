// SPDX-License-Identifier: GPL-2.0
#include <kunit/test.h>

#include "../module/delays.h"

#define MS(ms) ((ms) * NSEC_PER_MSEC)
#define PROBER 10
#define CLIENT 20
#define OTHER 30

static int delays_init(struct kunit *test)
{
	test->priv = kunit_kzalloc(test, sizeof(struct ps_delays), GFP_KERNEL);
	return test->priv ? 0 : -ENOMEM;
}

static void begin(struct ps_delays *delays, u32 connector_id, s64 now_ns)
{
	struct ps_probe probe = { .facts = { .connector_id = connector_id, .from_ns = now_ns } };

	ps_delays_probe_begins(delays, PROBER, &probe);
	ps_delays_locking_begins(delays, PROBER, now_ns);
}

static void end(struct ps_delays *delays, s64 now_ns)
{
	ps_delays_locking_ends(delays, PROBER, true, now_ns);
}

static struct ps_probe_span claim(struct ps_delays *delays, pid_t tid)
{
	return ps_delays_claim(delays, tid, 0, 0);
}

static struct presentstat_probe only_probe(struct kunit *test, pid_t tid)
{
	struct ps_probe_span span = claim(test->priv, tid);

	KUNIT_ASSERT_EQ(test, span.count, 1);
	return ps_delays_kept(test->priv, span.first)->facts;
}

static void thread_that_gets_the_lock_afterwards_was_held_up(struct kunit *test)
{
	const struct ps_probe inner = { .facts = { .connector_id = 1, .from_ns = MS(101) } };
	struct ps_delays *delays = test->priv;
	struct presentstat_probe probe;

	begin(delays, 1, MS(100));
	ps_delays_probe_begins(delays, PROBER, &inner);
	ps_delays_locking_begins(delays, CLIENT, MS(110));
	end(delays, MS(190));
	KUNIT_EXPECT_EQ(test, claim(delays, CLIENT).count, 0);
	ps_delays_has_lock(delays, CLIENT);

	probe = only_probe(test, CLIENT);
	KUNIT_EXPECT_EQ(test, probe.flags, PRESENTSTAT_PROBE_HELD_UP);
	KUNIT_EXPECT_EQ(test, probe.from_ns, MS(100));
	KUNIT_EXPECT_EQ(test, probe.to_ns, MS(190));
	KUNIT_EXPECT_EQ(test, probe.held_ns, MS(80));
	KUNIT_EXPECT_EQ(test, only_probe(test, PROBER).flags, PRESENTSTAT_PROBE_BY_SUBMITTER);
}

static void thread_that_took_other_locks_was_not(struct kunit *test)
{
	struct ps_delays *delays = test->priv;

	begin(delays, 1, MS(100));
	ps_delays_locking_begins(delays, CLIENT, MS(110));
	end(delays, MS(190));
	ps_delays_locking_ends(delays, CLIENT, false, MS(191));
	KUNIT_EXPECT_FALSE(test, ps_delays_follow_locking(delays));
	ps_delays_has_lock(delays, CLIENT);
	KUNIT_EXPECT_EQ(test, claim(delays, CLIENT).count, 0);
}

static void back_off(struct ps_delays *delays, pid_t tid, s64 now_ns)
{
	ps_delays_backs_off(delays, tid);
	ps_delays_locking_ends(delays, tid, false, now_ns);
}

static void backing_off_ends_neither_a_probe_nor_a_wait(struct kunit *test)
{
	struct ps_delays *delays = test->priv;

	begin(delays, 1, MS(100));
	back_off(delays, PROBER, MS(101));
	ps_delays_locking_begins(delays, CLIENT, MS(110));
	ps_delays_locking_begins(delays, OTHER, MS(110));
	back_off(delays, CLIENT, MS(150));
	back_off(delays, OTHER, MS(150));
	ps_delays_locking_ends(delays, OTHER, false, MS(151));
	end(delays, MS(190));
	back_off(delays, CLIENT, MS(191));
	ps_delays_has_lock(delays, CLIENT);
	ps_delays_has_lock(delays, OTHER);
	KUNIT_EXPECT_EQ(test, only_probe(test, CLIENT).held_ns, MS(80));
	KUNIT_EXPECT_EQ(test, claim(delays, OTHER).count, 0);
}

static void probe_is_not_charged_with_its_own_wait(struct kunit *test)
{
	struct ps_delays *delays = test->priv;

	begin(delays, 1, MS(100));
	ps_delays_locking_begins(delays, CLIENT, MS(110));
	ps_delays_locking_ends(delays, OTHER, true, MS(185));
	end(delays, MS(190));
	ps_delays_locking_ends(delays, CLIENT, true, MS(191));
	KUNIT_EXPECT_EQ(test, only_probe(test, CLIENT).held_ns, MS(5));
}

static void probe_whose_end_went_unseen_is_dropped(struct kunit *test)
{
	struct ps_delays *delays = test->priv;

	begin(delays, 1, MS(100));
	ps_delays_locking_begins(delays, PROBER, MS(500));
	end(delays, MS(501));
	KUNIT_EXPECT_FALSE(test, delays->any);
	KUNIT_EXPECT_FALSE(test, ps_delays_follow_locking(delays));
}

static void short_probes_and_short_waits_are_left_out(struct kunit *test)
{
	struct ps_delays *delays = test->priv;

	begin(delays, 1, MS(100));
	end(delays, MS(101) - 1);
	KUNIT_EXPECT_FALSE(test, delays->any);

	begin(delays, 1, MS(200));
	ps_delays_locking_begins(delays, CLIENT, MS(289) + 1);
	end(delays, MS(290));
	ps_delays_has_lock(delays, CLIENT);
	KUNIT_EXPECT_EQ(test, claim(delays, CLIENT).count, 0);
}

static void wait_through_many_probes_gives_the_longest(struct kunit *test)
{
	struct ps_delays *delays = test->priv;
	struct ps_probe_span span;
	s64 now_ns = MS(100);
	u32 id;

	for (id = 1; id <= 6; id++) {
		begin(delays, id, now_ns);
		if (id == 1)
			ps_delays_locking_begins(delays, CLIENT, now_ns);
		now_ns += MS(id);
		end(delays, now_ns);
	}
	ps_delays_has_lock(delays, CLIENT);
	span = claim(delays, CLIENT);
	KUNIT_ASSERT_EQ(test, span.count, PRESENTSTAT_MAX_PROBES);
	for (id = 6; span.count--; id--)
		KUNIT_EXPECT_EQ(test, ps_delays_kept(delays, span.first++)->facts.connector_id, id);
	KUNIT_EXPECT_EQ(test, claim(delays, CLIENT).count, 0);
}

static void each_crtc_is_told_once_and_no_later_thread(struct kunit *test)
{
	struct ps_delays *delays = test->priv;

	begin(delays, 1, MS(100));
	end(delays, MS(190));
	KUNIT_EXPECT_EQ(test, ps_delays_claim(delays, PROBER, MS(191), 0).count, 0);
	KUNIT_EXPECT_EQ(test, claim(delays, PROBER).count, 1);
	KUNIT_EXPECT_EQ(test, claim(delays, PROBER).count, 0);
	KUNIT_EXPECT_EQ(test, ps_delays_claim(delays, PROBER, 0, 31).count, 1);
}

static void crowd_that_never_unlocks_is_forgotten(struct kunit *test)
{
	struct ps_delays *delays = test->priv;
	pid_t tid;

	begin(delays, 1, MS(100));
	for (tid = 100; tid < 200; tid++)
		ps_delays_locking_begins(delays, tid, MS(tid));
	ps_delays_locking_begins(delays, CLIENT, MS(200));
	ps_delays_expire(delays, MS(5000));
	end(delays, MS(5000));
	ps_delays_has_lock(delays, CLIENT);
	KUNIT_EXPECT_EQ(test, claim(delays, CLIENT).count, 1);

	ps_delays_expire(delays, MS(5000) + PS_DELAY_LIFE_NS + 1);
	KUNIT_EXPECT_FALSE(test, ps_delays_follow_locking(delays));
	KUNIT_EXPECT_FALSE(test, delays->any);
}

static void overwritten_probe_is_not_mistaken_for_another(struct kunit *test)
{
	struct ps_delays *delays = test->priv;
	u32 first = U32_MAX - 3, i;

	delays->kept_head = first;
	for (i = 0; i <= PS_KEPT_PROBES; i++) {
		begin(delays, i + 1, MS(10 * i));
		end(delays, MS(10 * i + 5));
		claim(delays, PROBER);
	}
	KUNIT_EXPECT_NULL(test, ps_delays_kept(delays, first));
	KUNIT_EXPECT_EQ(test, ps_delays_kept(delays, first + 1)->facts.connector_id, 2);
}

static struct kunit_case delays_cases[] = {
	KUNIT_CASE(thread_that_gets_the_lock_afterwards_was_held_up),
	KUNIT_CASE(thread_that_took_other_locks_was_not),
	KUNIT_CASE(backing_off_ends_neither_a_probe_nor_a_wait),
	KUNIT_CASE(probe_is_not_charged_with_its_own_wait),
	KUNIT_CASE(probe_whose_end_went_unseen_is_dropped),
	KUNIT_CASE(short_probes_and_short_waits_are_left_out),
	KUNIT_CASE(wait_through_many_probes_gives_the_longest),
	KUNIT_CASE(each_crtc_is_told_once_and_no_later_thread),
	KUNIT_CASE(crowd_that_never_unlocks_is_forgotten),
	KUNIT_CASE(overwritten_probe_is_not_mistaken_for_another),
	{}
};

static struct kunit_suite delays_suite = {
	.name = "presentstat_delays",
	.init = delays_init,
	.test_cases = delays_cases,
};

kunit_test_suite(delays_suite);
