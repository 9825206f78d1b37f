// SPDX-License-Identifier: MIT
/* The laws of docs/reference/verdict.md, and the gate's error rates, on seeded sources. */
#include "cli/analysis/better.h"
#include "cli/util/duration.h"
#include "source.h"

#define ROUNDS 360
#define MOST_FRAMES 200000

/* What befalls each frame of the source. */
static struct plan {
	int frames;
	struct {
		double late_ns;
		/* It was late for its fence, and not submitted late. */
		bool fenced;
		enum {
			SEEN,
			UNOBSERVED,
			LOST
		} fate;
	} at[MOST_FRAMES];
} plan;

static int64_t longest_ns, first_ns;

static int frames_in(double seconds)
{
	return (int)ceil(seconds * source.fps);
}

/* It also seeds the choices that follow. */
static void begin(int round, double seconds)
{
	start(round, false);
	plan.frames = frames_in(seconds);
	memset(plan.at, 0, plan.frames * sizeof(*plan.at));
}

static enum health play_as(int round, bool targeted, bool of_window)
{
	int lost = 0;

	start(round, targeted);
	if (scene.of_window && !of_window) {
		scene.of_window = false;
		scene_epoch(scene.clock, true);
	} else if (!scene.of_window && of_window) {
		scene_open(NULL, NULL, scene.analysis.timeline.scope, scene.period_ns);
		scene.of_window = true;
		scene.flags = source.kind == VARIABLE ? PRESENTSTAT_PRESENT_VRR : 0;
		scene.clock = source.kind == NO_COUNTER ? 0 : PRESENTSTAT_CLOCK_VBLANK;
	}
	longest_ns = 0;
	for (int i = 0; i < plan.frames; i++) {
		int64_t last_ns = scene.now_ns;
		struct event event = next_frame(pace_ns() + plan.at[i].late_ns);

		first_ns = i ? first_ns : scene.now_ns;
		longest_ns = MAX(longest_ns, scene.now_ns - last_ns);
		if (plan.at[i].fenced) {
			event.present.ready_ns = event.present.submit_ns;
			event.present.submit_ns = last_ns + scene.period_ns / 2;
		}
		if (plan.at[i].fate == UNOBSERVED) {
			event.present.outcome = PRESENTSTAT_OUTCOME_UNOBSERVED;
			event.present.display_ns = UNKNOWN;
			event.present.submit_ns = last_ns;
		}
		lost += plan.at[i].fate == LOST;
		if (plan.at[i].fate != LOST)
			scene_add(event);
	}
	scene_judge(0);
	assert_int_equal(scene.summary.lost, lost);
	return scene.summary.health;
}

static enum health play(int round, bool targeted)
{
	return play_as(round, targeted, round / 6 % 2);
}

static double logarithmic(double least, double most)
{
	return least * pow(most / least, drand48());
}

static int some_frame(void)
{
	return (int)between(20, plan.frames - 20);
}

static void add_hitches(int count, double least_ms, double most_ms)
{
	while (count--)
		plan.at[some_frame()].late_ns += logarithmic(least_ms, most_ms) * NS_PER_MS;
}

/* Each @every frames, from @first on. */
static void add_run(int first, int frames, int every, double late_ns)
{
	for (int i = first; i < MIN(first + frames, plan.frames - 20); i += every)
		plan.at[i].late_ns += late_ns;
}

static void add_some_fault(void)
{
	switch (lrand48() % 5) {
	case 0:
		add_hitches((int)logarithmic(1, 60), 4, 240);
		break;
	case 1:
		add_hitches((int)logarithmic(1, 5), 200, 6000);
		break;
	case 2:
		add_run(20, plan.frames, (int)logarithmic(1, 40), scene.period_ns);
		break;
	case 3:
		add_run(some_frame(), frames_in(between(0.5, 8)), 1,
			logarithmic(0.2, 8) * pace_ns());
		break;
	default:
		add_run(20, plan.frames, frames_in(between(0.5, 3)), between(200, 300) * NS_PER_MS);
	}
}

static struct contest play_against_kept(int round, bool targeted)
{
	play(round, targeted);
	return contest_of(scene_keep(1));
}

static void more_delay_never_ranks_better(UNUSED void **state)
{
	int worse = 0;

	for (int round = 0; round < 2 * ROUNDS; round++) {
		struct contest contest;

		begin(round, 12);
		for (int faults = round % 3; faults; faults--)
			add_some_fault();
		play(round, round % 5 == 0);
		scene_keep(0);
		srand48(~round);
		for (int i = 0; round % 4 == 0 && i < plan.frames; i++)
			plan.at[i].late_ns *= 1.1;
		if (round % 4)
			add_some_fault();
		contest = play_against_kept(round, round % 5 == 0);
		check(contest.better != BETTER_B, round);
		worse += contest.better == BETTER_A;
	}
	assert_in_range(worse, 2 * ROUNDS / 3, 2 * ROUNDS);
}

static void a_longer_freeze_amid_motion_never_gets_a_milder_health(UNUSED void **state)
{
	for (int round = 0; round < ROUNDS / 3; round++) {
		double longest_s = round % 5 ? 0.5 : 2;
		enum health last = HEALTH_SMOOTH, health;
		int freezes = 1 + round / 12 % 4;

		for (int ms = 30; ms <= 1000 * longest_s;
		     ms += ms > 230 && ms < 260 ? 10 : ms / 4) {
			begin(round, (freezes + 1) * 4 * longest_s + 1);
			add_run(frames_in(4 * longest_s), frames_in(freezes * 4 * longest_s - 1),
				frames_in(4 * longest_s), (double)ms * NS_PER_MS);
			health = play(round, round % 7 == 0);
			check(health >= last && (ms < 100 || health >= HEALTH_UNEVEN), round);
			check(ms < 250 || (scene.summary.hitches >= freezes &&
					   (freezes == 1 || health == HEALTH_STUTTERING)),
			      round);
			last = health;
		}
	}
}

static void any_other_pause_is_at_least_uneven(UNUSED void **state)
{
	for (int round = 0; round < ROUNDS; round++) {
		begin(round, 4);
		add_hitches(1, 260, 60000);
		check(play(round, false) >= HEALTH_UNEVEN, round);
	}
}

/* On a grid it is moved by whole cycles of the source, so that it is the same picture. */
static void when_it_happened_changes_nothing(UNUSED void **state)
{
	int healths[HEALTH_STUTTERING + 1] = {};

	for (int round = 0; round < ROUNDS; round++) {
		enum health first = HEALTH_UNKNOWN;

		start(round, false);
		if (source.kind != VARIABLE && fmod(source.hz, source.fps) > 1e-6)
			continue;
		for (int second = 2; second < 22; second += 3) {
			double late_ns;

			begin(round, 27);
			late_ns = ceil(logarithmic(4, 60) * NS_PER_MS / scene.period_ns) *
				  scene.period_ns;
			for (int count = (int)logarithmic(1, 30); count; count--)
				plan.at[frames_in(second) + frames_in(between(0, 4))].late_ns =
					late_ns;
			play(round, round % 5 == 0);
			first = first ?: scene.summary.health;
			check(scene.summary.health == first, round);
		}
		healths[first]++;
	}
	for (enum health health = HEALTH_SMOOTH; health <= HEALTH_STUTTERING; health++)
		assert_in_range(healths[health], 10, ROUNDS);
}

/* Puts good time before and after what is planned. */
static void surround(double before_s, double after_s)
{
	int before = frames_in(before_s), after = frames_in(after_s);

	memmove(plan.at + before, plan.at, plan.frames * sizeof(*plan.at));
	memset(plan.at, 0, before * sizeof(*plan.at));
	memset(plan.at + before + plan.frames, 0, after * sizeof(*plan.at));
	plan.frames += before + after;
}

static void good_time_does_not_wash_out_bad(UNUSED void **state)
{
	int stuttered = 0;

	for (int round = 0; round < ROUNDS / 2; round++) {
		double seconds = round % 5 < 2 ? 62 : between(4, 60), before_s, off_s;
		bool targeted = round % 7 == 0;

		begin(round, seconds);
		add_hitches((int)(seconds * logarithmic(0.2, 2)) + 2, 30, 120);
		before_s = between(0, 300);
		if (play(round, targeted) != HEALTH_STUTTERING)
			continue;
		stuttered++;
		surround(before_s, 300 - before_s);
		check(play(round, targeted) >= (seconds > 60 ? HEALTH_STUTTERING : HEALTH_UNEVEN),
		      round);
		if (scene.summary.hitches < 10)
			continue;
		off_s = (double)(scene.summary.worst_spell.from_ns - SCENE_START_NS) / NS_PER_S -
			before_s;
		check(off_s > 0 && off_s < seconds &&
			      scene.summary.worst_spell.ns < 1.3 * seconds * NS_PER_S &&
			      strstr(scene.verdict.text, "% of the motion") &&
			      strstr(scene.verdict.text,
				     clock_format(
					     scene.summary.worst_spell.from_ns - SCENE_START_NS, 0)
					     .text),
		      round);
	}
	assert_in_range(stuttered, ROUNDS / 4, ROUNDS);
}

static void not_knowing_never_helps(UNUSED void **state)
{
	for (int round = 0; round < 2 * ROUNDS; round++) {
		enum health known;

		begin(round, 15);
		add_hitches((int)logarithmic(1, 20), 50, round % 5 ? 200 : 1500);
		known = play(round, round % 7 == 0);
		scene_keep(0);
		for (int i = 0; i < plan.frames; i++) {
			for (int n = plan.at[i].late_ns && lrand48() % 4 ? 1 + lrand48() % 4 : 0;
			     n--;)
				plan.at[i - n].fate = round / 12 % 2 ? LOST : UNOBSERVED;
		}
		check(play_against_kept(round, round % 7 == 0).better != BETTER_B, round);
		check(scene.summary.health != HEALTH_SMOOTH || known == HEALTH_SMOOTH, round);
		check(scene.summary.health_at_worst >= known, round);
		check(!(scene.summary.unobserved + scene.summary.lost) ||
			      strstr(scene.verdict.text, "could not be judged"),
		      round);
	}
}

static void the_same_times_get_the_same_health_on_a_display_and_in_a_window(UNUSED void **state)
{
	int stalled = 0;

	for (int round = 0; round < ROUNDS; round++) {
		struct summary display;

		begin(round, 12);
		for (int faults = round % 3; faults; faults--)
			add_some_fault();
		for (int i = 0; round % 4 < 2 && i < plan.frames; i++)
			plan.at[i].fenced = plan.at[i].late_ns;
		play_as(round, round % 5 == 0, false);
		display = scene.summary;
		check(play_as(round, round % 5 == 0, true) == display.health &&
			      scene.summary.hitches == display.hitches &&
			      scene.summary.stalls == display.stalls &&
			      fabs(scene.summary.off_pace_ms_per_s - display.off_pace_ms_per_s) <
				      1e-3,
		      round);
		stalled += display.stalls > 0;
	}
	assert_in_range(stalled, ROUNDS / 20, ROUNDS);
}

/* Whether the verdict gives a rate within 3% of that. */
static bool says_rate(double fps)
{
	for (const char *text = scene.verdict.text; (text = strchr(text + 1, ' '));) {
		char *end;

		if (fabs(strtod(text, &end) / fps - 1) < 0.03 && !strncmp(end, " fps", 4))
			return true;
	}
	return false;
}

static void the_sentence_is_true_of_the_whole_run(UNUSED void **state)
{
	for (int round = 0; round < ROUNDS; round++) {
		begin(round, 15);
		for (int faults = round % 3; faults; faults--)
			add_some_fault();
		add_hitches(1, 300, 20000);
		play(round, round % 5 == 0);
		check(strstr(scene.verdict.text, duration_format(longest_ns).text), round);
		check(says_rate((plan.frames - 1.0) * NS_PER_S / (scene.now_ns - first_ns)), round);
	}
}

static int poisson(double mean)
{
	double sum = -log(drand48());
	int count;

	for (count = 0; sum < mean; count++)
		sum -= log(drand48());
	return count;
}

/* The hitches are of one size, of several, or now and then of ten times the usual. */
static void play_run(int round, int seed, double hitches)
{
	static const double most_ms[] = { 35, 100, 240 };

	begin(round, 30);
	srand48(seed);
	add_hitches(poisson(hitches), 0.8 * pace_ns() / NS_PER_MS + 4,
		    0.8 * pace_ns() / NS_PER_MS + most_ms[round / 12 % 3] - 30);
	play(round, false);
}

static void the_gate_tells_more_hitches_from_noise(UNUSED void **state)
{
	int passed = 0, failed = 0;

	for (int round = 0; round < ROUNDS; round++) {
		play_run(round, 3 * round + 1000, 10);
		scene_keep(0);
		play_run(round, 3 * round + 1001, 10);
		passed += !contest_of(scene_keep(1)).b_is_worse;
		play_run(round, 3 * round + 1002, 60);
		failed += contest_of(scene_keep(1)).b_is_worse;
	}
	print_message("# of %d pairs, %d passed; of those with six times the hitches, %d failed\n",
		      ROUNDS, passed, failed);
	assert_in_range(25 * passed, 24 * ROUNDS, 25 * ROUNDS);
	assert_in_range(25 * failed, 24 * ROUNDS, 25 * ROUNDS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(more_delay_never_ranks_better),
		cmocka_unit_test(a_longer_freeze_amid_motion_never_gets_a_milder_health),
		cmocka_unit_test(any_other_pause_is_at_least_uneven),
		cmocka_unit_test(when_it_happened_changes_nothing),
		cmocka_unit_test(good_time_does_not_wash_out_bad),
		cmocka_unit_test(not_knowing_never_helps),
		cmocka_unit_test(the_same_times_get_the_same_health_on_a_display_and_in_a_window),
		cmocka_unit_test(the_sentence_is_true_of_the_whole_run),
		cmocka_unit_test(the_gate_tells_more_hitches_from_noise),
	};

	return cmocka_run_group_tests(tests, NULL, scene_free);
}
