// SPDX-License-Identifier: MIT
/*
 * pacing [FIRST_SEED]: runs the same render times through five ways to begin a frame, on a
 * simulated display. Latency is from reading input to the start of scanout; a miss is a frame shown
 * after the refresh that it was begun for. Auto mode was tuned on seeds 1 to 100 only.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "sim/sim.h"
#include "sim/traces.h"

#define FIRST_SEED 1001
#define SEEDS 100
#define SETTLING_FRAMES 60

#define GAMESCOPE_RED_ZONE_NS (1650 * US)
#define GAMESCOPE_FIRST_DRAW_NS (3 * MS)
#define GAMESCOPE_KEPT 0.98

enum rule {
	FLIP_LOOP,
	GAMESCOPE_EAGER,
	GAMESCOPE,
	AUTO,
	AUTO_BY_DEFAULT,
	RULES
};

struct score {
	double latency_ms;
	uint64_t frames;
	uint64_t misses;
	/* Of any frame, once it has had time to settle. */
	int64_t most_overhead_ns;
};

struct scenario {
	const char *name;
	sim_trace *trace;
	/* In place of the monitor's, if not 0. */
	int64_t blank_ns;
	int64_t cutoff_ns;
};

static const struct scenario judged[] = {
	{ .name = "steady", .trace = sim_steady },
	{ .name = "jitter", .trace = sim_jitter },
	{ .name = "rare spikes", .trace = sim_rare_spikes },
	{ .name = "step up", .trace = sim_step_up },
};

static const struct scenario further[] = {
	{ .name = "step down", .trace = sim_step_down },
	{ .name = "frequent spikes", .trace = sim_frequent_spikes },
	{ .name = "bursts", .trace = sim_bursts },
	{ .name = "wide jitter", .trace = sim_wide_jitter },
	{ .name = "swell", .trace = sim_swell },
	{ .name = "steady, TV blanking", .trace = sim_steady, .blank_ns = 667 * US },
	{ .name = "steady, cutoff 0.6 ms", .trace = sim_steady, .cutoff_ns = 600 * US },
	{ .name = "steady, cutoff 2 ms", .trace = sim_steady, .cutoff_ns = 2 * MS },
};

static void count(struct score *score, unsigned int frame, int64_t latency_ns, int64_t render_ns,
		  bool missed)
{
	score->latency_ms += (double)latency_ns / MS;
	score->frames++;
	score->misses += missed;
	if (frame >= SETTLING_FRAMES)
		score->most_overhead_ns = MAX(score->most_overhead_ns, latency_ns - render_ns);
}

/* What counts as a spike: in gamescope, half a red zone over the estimate; eagerly, any excess. */
static int64_t next_estimate(enum rule rule, int64_t estimate_ns, int64_t draw_ns)
{
	if (draw_ns - (rule == GAMESCOPE ? GAMESCOPE_RED_ZONE_NS / 2 : 0) > estimate_ns)
		return draw_ns;
	return (int64_t)(GAMESCOPE_KEPT * estimate_ns + (1 - GAMESCOPE_KEPT) * draw_ns);
}

static void run_by_hand(enum rule rule, const struct sim_model *model, sim_trace *trace,
			uint64_t seed, struct score *score)
{
	int64_t estimate_ns = GAMESCOPE_FIRST_DRAW_NS, period_ns;
	struct sim_display display;
	struct sim_flip flip;

	sim_display_init(&display, model, seed);
	period_ns = sim_display_describe(&display).period_ns;
	flip = sim_display_commit(&display, sim_display_scanout(&display, 0), 0);
	for (unsigned int i = 0; i < SIM_TRACE_FRAMES; i++) {
		int64_t render_ns = trace(i, &seed), begin_ns = flip.event_ns;
		uint64_t target = flip.record.refresh + 1;

		if (rule != FLIP_LOOP)
			begin_ns = MAX(begin_ns, flip.record.display_ns + period_ns - estimate_ns -
							 GAMESCOPE_RED_ZONE_NS);
		begin_ns += sim_display_wake_latency(&display);
		flip = sim_display_commit(&display, begin_ns + render_ns, 0);
		count(score, i, flip.scanout_ns - begin_ns, render_ns,
		      flip.record.refresh > target);
		estimate_ns = next_estimate(rule, estimate_ns, render_ns);
	}
}

static void require(bool condition, const char *what)
{
	if (condition)
		return;
	fprintf(stderr, "pacing: auto mode failed to %s\n", what);
	exit(1);
}

/* Judged as the others are: a refresh that gets no new frame is a miss, even if it was skipped. */
static void run_auto(double miss_rate, const struct sim_model *model, sim_trace *trace,
		     uint64_t seed, struct score *score)
{
	static struct sim sim;
	uint64_t target = 0;

	sim_init(&sim, model, 1, seed);
	ps_pacer_set_interval(&sim.chain.pacer, (uint32_t)(sim.display.period_ns / US), 1, 0);
	require(!ps_pacer_schedule_auto(&sim.chain.pacer, miss_rate, 1), "start");
	for (unsigned int i = 0; i < SIM_TRACE_FRAMES; i++) {
		int64_t render_ns = trace(i, &seed);
		struct presentstat_token token;
		const struct sim_frame *frame;

		require(!sim_wait_origin(&sim, SECOND, &token), "give an origin");
		target = target ?: sim_display_count(&sim.display, token.deadline_ns);
		sim_sleep(&sim, render_ns);
		require(!sim_present_paced(&sim, token.id, 0), "present");
		sim_wait_idle(&sim);
		frame = sim_frame(&sim, token.id);
		count(score, i, frame->scanout_ns - token.begin_ns, render_ns,
		      frame->refresh > target);
		target = frame->refresh + 1;
	}
}

static double mean_ms(const struct score *score)
{
	return score->latency_ms / score->frames;
}

static void print(const char *name, const struct score *scores)
{
	printf("  %-22s", name);
	for (enum rule rule = 0; rule < RULES; rule++)
		printf(" %8.2f ms %6ju", mean_ms(&scores[rule]), (uintmax_t)scores[rule].misses);
	putchar('\n');
}

/* Whether a form of gamescope's rule has both lower latency and fewer misses. */
static bool is_beaten(const struct score *scores)
{
	for (enum rule rule = GAMESCOPE_EAGER; rule <= GAMESCOPE; rule++) {
		if (mean_ms(&scores[rule]) < mean_ms(&scores[AUTO]) &&
		    scores[rule].misses < scores[AUTO].misses)
			return true;
	}
	return false;
}

static bool ever_beaten;

static void run(const struct scenario *scenario, uint64_t first_seed, struct score *scores)
{
	struct sim_model model = sim_monitor;

	model.blank_ns = scenario->blank_ns ?: model.blank_ns;
	model.cutoff_ns = scenario->cutoff_ns ?: model.cutoff_ns;
	for (uint64_t seed = first_seed; seed < first_seed + SEEDS; seed++) {
		for (enum rule rule = 0; rule < AUTO; rule++)
			run_by_hand(rule, &model, scenario->trace, seed, &scores[rule]);
		run_auto(0.01, &model, scenario->trace, seed, &scores[AUTO]);
		run_auto(PRESENTSTAT_DEFAULT_MISS_RATE, &model, scenario->trace, seed,
			 &scores[AUTO_BY_DEFAULT]);
	}
	print(scenario->name, scores);
	ever_beaten |= is_beaten(scores);
}

static bool bound(const char *name, bool met)
{
	printf("  %s: %s\n", name, met ? "met" : "MISSED");
	return met;
}

static bool judge(const struct score *steady, const struct score *all)
{
	bool met, faster = true;

	printf("  Steady and settled, auto is at most %.2f ms over the render time\n",
	       (double)steady->most_overhead_ns / MS);
	for (enum rule rule = 0; rule < AUTO; rule++)
		faster &= mean_ms(&all[AUTO]) < mean_ms(&all[rule]);
	met = bound("Steady, within 1 ms and no misses",
		    steady->most_overhead_ns <= MS && !steady->misses);
	met &= bound("Together, the least latency", faster);
	met &= bound("Together, no more misses than either form of gamescope's rule",
		     all[AUTO].misses <= MIN(all[GAMESCOPE].misses, all[GAMESCOPE_EAGER].misses));
	met &= bound("On no trace is gamescope's rule better on both counts", !ever_beaten);
	return met;
}

int main(int argc, char **argv)
{
	struct score scores[sizeof(judged) / sizeof(*judged)][RULES] = { 0 }, all[RULES] = { 0 };
	char *end = "";
	uint64_t first_seed = argc > 1 ? strtoull(argv[1], &end, 10) : FIRST_SEED;

	if (argc > 2 || *end) {
		fputs("usage: pacing [FIRST_SEED]\n", stderr);
		return 2;
	}
	printf("  Mean latency, and misses in %d frames a trace\n", SEEDS * SIM_TRACE_FRAMES);
	printf("  %-22s %18s %18s %18s %18s %18s\n", "", "flip loop", "gamescope, eager",
	       "gamescope", "auto, 1%", "auto, default");
	for (size_t i = 0; i < sizeof(judged) / sizeof(*judged); i++) {
		run(&judged[i], first_seed, scores[i]);
		for (enum rule rule = 0; rule < RULES; rule++) {
			all[rule].latency_ms += scores[i][rule].latency_ms;
			all[rule].frames += scores[i][rule].frames;
			all[rule].misses += scores[i][rule].misses;
		}
	}
	print("together", all);
	for (size_t i = 0; i < sizeof(further) / sizeof(*further); i++)
		run(&further[i], first_seed, (struct score[RULES]){ 0 });
	return !judge(&scores[0][AUTO], all);
}
