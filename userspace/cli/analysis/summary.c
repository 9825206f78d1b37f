// SPDX-License-Identifier: MIT
#include <math.h>
#include <sys/param.h>

#include "cli/analysis/summary.h"
#include "cli/event/display.h"

/* In milliseconds lost to hitches in each second of motion. */
#define STUTTERING_RATIO 10
#define UNEVEN_RATIO 5
/* One hitch is plain to see if it loses this much, or at a low rate if its frame takes this long.
 */
#define PLAIN_HITCH_LOST_NS (45 * NS_PER_MS)
#define PLAIN_HITCH_FRAME_NS (77 * NS_PER_MS)
#define UNEVEN_SHARE 0.02
#define UNEVEN_SLOWDOWN_LOST_NS (100 * NS_PER_MS)
#define LEAST_MOTION_NS NS_PER_S
#define MOST_MISSING_SHARE 0.1

const struct name health_names[] = {
	{ HEALTH_UNKNOWN, "unknown" },
	{ HEALTH_SMOOTH, "smooth" },
	{ HEALTH_UNEVEN, "uneven" },
	{ HEALTH_STUTTERING, "stuttering" },
	{},
};

static double when(bool known, double value)
{
	return known ? value : NAN;
}

static double per_second(double count, double ns)
{
	return ns > 0 ? count * NS_PER_S / ns : NAN;
}

static double hitch_ratio(const struct spell *spell)
{
	return per_second(spell->lost_ns / NS_PER_MS, spell->ns);
}

static bool stutters(const struct subject *subject)
{
	const struct motion *motion = &subject->motion;
	/* Without a target, a few hitches in a brief animation may be how it is meant to look. */
	bool targeted = subject->timeline->scope.target_fps;
	bool nearly_unbroken = motion->moving_ns >= 10 * LEAST_MOTION_NS &&
			       motion->paused_ns < motion->moving_ns / 6;
	const struct spell *spell = targeted || nearly_unbroken ? &motion->all : &motion->sustained;

	return subject->stalls.count || (targeted && motion->pauses.count) ||
	       (spell->hitches >= 2 && hitch_ratio(spell) >= STUTTERING_RATIO);
}

static bool is_uneven(const struct motion *motion)
{
	double uneven_frames = motion->out_of_step + motion->judder.frames;

	return hitch_ratio(&motion->all) >= UNEVEN_RATIO || motion->had_bad_spell ||
	       motion->most_lost_ns >= PLAIN_HITCH_LOST_NS ||
	       motion->hitches.frames[0].time.seen_ns >= PLAIN_HITCH_FRAME_NS ||
	       motion->paused_beside_motion ||
	       motion->slowdown.lost_ns >= UNEVEN_SLOWDOWN_LOST_NS ||
	       (uneven_frames && uneven_frames >= UNEVEN_SHARE * motion->all.frames);
}

static void judge_health(const struct subject *subject, struct summary *summary)
{
	/* Withheld records can be from long before the recording, so their count says nothing. */
	double missing = (double)subject->lost - subject->withheld + subject->unobserved -
			 subject->unanswered;

	summary->waiting_s = summary->duration_s - subject->off_ns / NS_PER_S - summary->moving_s -
			     summary->paused_s;
	summary->mostly_waiting =
		summary->moving_s && summary->waiting_s > fmax(summary->moving_s, 1) &&
		!subject->lost && !subject->unobserved && !subject->timeline->is_live;
	if (stutters(subject))
		summary->health = HEALTH_STUTTERING;
	else if (is_uneven(&subject->motion) ||
		 (summary->mostly_waiting && subject->timeline->scope.target_fps))
		summary->health = HEALTH_UNEVEN;
	else if (missing > MOST_MISSING_SHARE * (missing + subject->frames))
		summary->too_much_missing = true;
	else if (subject->motion.moving_ns >= LEAST_MOTION_NS)
		summary->health = HEALTH_SMOOTH;
}

static void summarise_motion(struct motion *motion, struct summary *summary)
{
	const struct subject *subject = summary->subject;
	bool judged = motion->judged,
	     for_grabber = subject->main_display.clock == PRESENTSTAT_CLOCK_CONSUMER;
	bool blamed = motion->late_frames || (judged && subject->latencies.count);
	const struct spread *frame_time = &summary->frame_time;

	summary->frame_time = samples_spread(&motion->frame_times);
	summary->fps = per_second(1, frame_time->mean * NS_PER_MS);
	summary->low_1_fps = per_second(1, frame_time->longest_1 * NS_PER_MS);
	summary->low_01_fps = per_second(1, frame_time->longest_01 * NS_PER_MS);
	summary->moving_s = when(!subject->unsupported, motion->moving_ns / NS_PER_S);
	summary->paused_s = when(judged, motion->paused_ns / NS_PER_S);
	summary->slowdown_s = when(judged, motion->slowdown.ns / NS_PER_S);
	summary->judder_s = when(judged, motion->judder.ns / NS_PER_S);
	summary->judged_frames = motion->all.frames;
	summary->late_frames = motion->late_frames;
	summary->hitches = when(judged, motion->hitches.count);
	summary->hitch_ms_per_s = hitch_ratio(&motion->all);
	summary->pauses = when(judged, motion->pauses.count);
	summary->out_of_step = when(judged, motion->out_of_step);
	for (enum link link = 0; link < LINK_COUNT; link++)
		summary->missed[link] = when(blamed, motion->missed[link]);
	summary->missed[for_grabber ? LINK_DRIVER : LINK_GRABBER] = NAN;
	if (!subject->cpu_timed && !motion->missed[LINK_CPU])
		summary->missed[LINK_CPU] = NAN;
	/* Without the module, the driver's part cannot be told from the compositor's. */
	if (subject_is_window(subject) && !subject->exact_frames)
		summary->missed[LINK_DRIVER] = NAN;
	summary->missed_maybe_gpu = when(blamed && !for_grabber, motion->missed_maybe_gpu);
	summary->minutes = (motion->all.ns ? motion->all.ns / NS_PER_S : summary->duration_s) / 60;
}

static void summarise_sent(struct sent *sent, struct sent_summary *summary)
{
	bool any = sent->reports || sent->lost, whole = sent->reported && !sent->has_holes;
	int64_t skipped = sent->last_id - sent->first_id + 1 - sent->reported, most = 0;

	*summary = (struct sent_summary){
		.frames = when(any, sent->frames),
		.re_encodes = when(any, sent->re_encodes),
		.bytes = when(any, sent->bytes),
		.pixels = when(any, sent->pixels),
		.dropped = when(any, sent->dropped),
		.errors = when(any, sent->errors),
		.reduced_color = when(any, sent->reduced_color),
		.incomplete = when(any, sent->incomplete),
		.reports = when(any, sent->reports),
		.lost = when(any, sent->lost),
		.skipped = when(whole && skipped >= 0, skipped),
		.longest_skip_ms = when(whole && skipped > 0 && sent->longest_skip_ns,
					(double)sent->longest_skip_ns / NS_PER_MS),
		.mbit_per_s = when(!sent->has_holes && sent->first_ns &&
					   sent->frames + sent->re_encodes > 1,
				   per_second(8e-6 * sent->bytes, sent->last_ns - sent->first_ns)),
		.slowest = STAGE_COUNT,
	};
	for (enum stage stage = 0; stage < TIMED_COUNT; stage++) {
		summary->stages[stage] = samples_spread(&sent->stages[stage]);
		if (stage < STAGE_COUNT && sent->slowest_in[stage] > most) {
			most = sent->slowest_in[stage];
			summary->slowest = stage;
		}
	}
}

void summarise(struct subject *subject, struct summary *summary)
{
	int64_t start_ns = MAX(subject->start_ns, subject->timeline->origin_ns);
	const struct damage *damage = &subject->damage;
	const struct grabs *grabs = &subject->grabs;
	bool has_grabs = grabs->grabbed || grabs->never_grabbed;

	*summary = (struct summary){
		.subject = subject,
		.duration_s = when(
			is_known(start_ns) && is_known(subject->end_ns),
			(double)timeline_overlap_ns(subject->timeline, start_ns, subject->end_ns) /
				NS_PER_S),
		.refresh_hz = display_refresh_hz(&subject->main_display),
		.vrr_hz = per_second(subject->vrr_refreshes, subject->vrr_ns),
		.latency = samples_spread(&subject->latencies),
		.frames = subject->frames,
		.dropped = subject->dropped,
		.unobserved = subject->unobserved,
		.async_frames = subject->async_frames,
		.vrr_frames = subject->vrr_frames,
		.exact_frames = subject->exact_frames,
		.direct_frames =
			when(subject->facts.protocol != PROTOCOL_X11 || subject->exact_frames,
			     subject->direct_frames),
		.stalls = when(!subject->unsupported, subject->stalls.count),
		.stalled_ns = when(subject->stalled_ns, subject->stalled_ns),
		.cursor_commits = subject->cursor_commits,
		.same_fb_commits = subject->same_fb_commits,
		.cursor_moves = when(is_known(subject->cursor_moves), subject->cursor_moves),
		.display_changes = subject->display_changes,
		.lost = subject->lost,
		.damage_frames = when(damage->frames, damage->frames),
		.damage_mean = damage->frames ? damage->pixels / damage->frames : NAN,
		.damage_max = when(damage->frames, damage->max),
		.damage_percent =
			damage->sized_frames ? 100 * damage->screens / damage->sized_frames : NAN,
		.grabbed = when(has_grabs, grabs->grabbed),
		.never_grabbed = when(has_grabs, grabs->never_grabbed),
		.held = when(has_grabs, grabs->held),
	};
	summarise_motion(&subject->motion, summary);
	summarise_sent(&subject->sent, &summary->sent);
	judge_health(subject, summary);
}
