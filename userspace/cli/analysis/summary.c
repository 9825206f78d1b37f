// SPDX-License-Identifier: MIT
#include <math.h>
#include <sys/param.h>

#include "cli/analysis/summary.h"
#include "cli/event/display.h"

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

/* Against a target, any two hitches can make a spell. */
static double least_spell_ns(const struct subject *subject)
{
	return subject->timeline->scope.target_fps ? 2 * HITCH_LEAST_NS : UNEVEN_LOST_NS;
}

/* @doubts is FAULT_UNKNOWN to take the worst of what is not known, or 0. */
static bool stutters(const struct subject *subject, unsigned int doubts)
{
	const struct faults *faults = &subject->motion.faults;
	double least_ns = STUTTERING_SHARE * fmin(faults->sustained_ns, STUTTERING_NS);
	bool targeted = subject->timeline->scope.target_fps;

	return subject->stalls.count ||
	       (targeted && (subject->motion.pauses.count ||
			     faults_total(faults, doubts).most_lost_ns >= PAUSE_NS)) ||
	       faults_stutter(faults, FAULTS_BREAKS | FAULT_DIP | doubts,
			      fmax(least_ns, least_spell_ns(subject)), true);
}

static bool is_uneven(const struct subject *subject, unsigned int doubts)
{
	const struct motion *motion = &subject->motion;
	const struct faults *faults = &motion->faults;
	const struct tally *slow = &motion->paces.slow_motion;
	struct spell breaks = faults_total(faults, FAULTS_BREAKS | FAULT_STARVED | doubts);

	return motion->paused_beside_motion || breaks.most_lost_ns >= PLAIN_HITCH_LOST_NS ||
	       (motion->hitches.kept &&
		motion->hitches.frames[0].time.seen_ns >= PLAIN_HITCH_FRAME_NS) ||
	       breaks.lost_ns > UNEVEN_SHARE * breaks.ns ||
	       faults_stutter(faults, FAULTS_BREAKS | doubts, least_spell_ns(subject), false) ||
	       faults_stutter(faults, FAULTS_BREAKS | FAULT_DIP | FAULT_OUT_OF_STEP | doubts,
			      UNEVEN_LOST_NS, false) ||
	       faults_period_ns(faults, FAULTS_HITCHES | doubts, false) ||
	       motion->paces.slowdown.lost_ns >= UNEVEN_LOST_NS ||
	       slow->ns > fmin(SLOW_MOTION_NS, motion->moving_ns / 2);
}

static enum health health_of(const struct summary *summary, unsigned int doubts)
{
	const struct subject *subject = summary->subject;

	if (!subject->motion.all.frames)
		doubts = 0;
	if (stutters(subject, doubts))
		return HEALTH_STUTTERING;
	if (is_uneven(subject, doubts) ||
	    (summary->mostly_waiting && subject->timeline->scope.target_fps))
		return HEALTH_UNEVEN;
	return subject->motion.moving_ns >= SMOOTH_NS ? HEALTH_SMOOTH : HEALTH_UNKNOWN;
}

static void judge_health(const struct subject *subject, struct summary *summary)
{
	/* Withheld records can be from long before the recording, so their count says nothing. */
	double missing = (double)subject->lost - subject->withheld + subject->unobserved -
			 subject->unanswered - subject->stream.ruled_out;

	summary->waiting_s =
		summary->duration_s - summary->moving_s - summary->paused_s -
		(subject->motion.rests.ns + subject->off_ns + subject->timeline->stopped_ns) /
			NS_PER_S;
	summary->mostly_waiting =
		summary->moving_s && summary->waiting_s > fmax(summary->moving_s, 1) &&
		!subject->lost && !subject->motion.unknown_ns && !subject->timeline->is_live;
	summary->health = health_of(summary, 0);
	summary->health_at_worst =
		subject->motion.unknown_ns ? health_of(summary, FAULT_UNKNOWN) : summary->health;
	summary->cut_off = subject->timeline->relay_killed && subject_is_window(subject) &&
			   subject->facts.protocol == PROTOCOL_WAYLAND && !subject->seen_to_close;
	if (summary->health > HEALTH_SMOOTH)
		return;
	summary->too_much_missing = summary->health_at_worst > HEALTH_SMOOTH ||
				    missing > MOST_MISSING_SHARE * (missing + subject->frames);
	if (summary->too_much_missing || summary->cut_off)
		summary->health = HEALTH_UNKNOWN;
}

static void summarise_pace(const struct motion *motion, struct summary *summary)
{
	/* A crawl is no motion, so it is counted already. */
	double off_pace_ns = motion->paces.slowdown.lost_ns - motion->paces.crawled_ns;
	struct paced *paced = &summary->paced;

	for (size_t i = 0; i < motion->second_count; i++) {
		paced->ns += motion->seconds[i].ns;
		paced->worth += motion->seconds[i].worth;
		off_pace_ns += motion->seconds[i].off_pace_ns;
	}
	off_pace_ns = fmin(off_pace_ns, paced->ns);
	paced->pace_ns = when(paced->worth > 0 && off_pace_ns < paced->ns,
			      (paced->ns - off_pace_ns) / paced->worth);
	summary->off_pace_ms_per_s =
		when(motion->all.frames, per_second(off_pace_ns / NS_PER_MS, paced->ns));
}

static void summarise_motion(struct motion *motion, struct summary *summary)
{
	const struct subject *subject = summary->subject;
	bool judged = motion->judged,
	     for_grabber = subject->main_display.clock == PRESENTSTAT_CLOCK_CONSUMER;
	bool blamed = motion->charges.frames || (judged && subject->latencies.count);
	const struct spread *frame_time = &summary->frame_time;

	summary->frame_time = samples_spread(&motion->frame_times);
	summary->fps = per_second(1, frame_time->mean * NS_PER_MS);
	summary->moving_fps = per_second(motion->moving_frames, motion->moving_ns);
	summary->overall_fps = per_second(motion->judged, motion->judged_ns);
	summary->unknown_s = motion->unknown_ns / NS_PER_S;
	summary->low_1_fps = per_second(1, frame_time->longest_1 * NS_PER_MS);
	summary->low_01_fps = per_second(1, frame_time->longest_01 * NS_PER_MS);
	summary->moving_s = when(!subject->unsupported, motion->moving_ns / NS_PER_S);
	summary->paused_s = when(judged, motion->paused_ns / NS_PER_S);
	summary->rests = when(judged, motion->rests.frames);
	summary->rested_s = when(judged, motion->rests.ns / NS_PER_S);
	summary->slowdown_s = when(judged, motion->paces.slowdown.ns / NS_PER_S);
	summary->judder_s = when(judged, motion->judder.ns / NS_PER_S);
	summary->judged_frames = motion->all.frames;
	summary->late_frames = motion->charges.frames;
	summary->hitches = when(judged, motion->hitches.count);
	summary->all_hitches = faults_total(&motion->faults, FAULTS_HITCHES);
	summary->worst_spell = faults_worst_spell(&motion->faults, FAULTS_BREAKS);
	summary->period_ns = faults_period_ns(&motion->faults, FAULTS_HITCHES, true);
	summary->hitch_ms_per_s =
		per_second(summary->all_hitches.lost_ns / NS_PER_MS, motion->all.ns);
	summary->skips = when(judged, faults_total(&motion->faults, FAULT_SKIP).count);
	summary->pauses = when(judged, motion->pauses.count);
	summary->out_of_step = when(judged, motion->out_of_step);
	for (enum link link = 0; link < LINK_COUNT; link++)
		summary->missed[link] = when(blamed, round(motion->charges.refreshes[link]));
	summary->missed[for_grabber ? LINK_DRIVER : LINK_GRABBER] = NAN;
	if (!subject->cpu_timed && !motion->charges.refreshes[LINK_CPU])
		summary->missed[LINK_CPU] = NAN;
	/* Without the module, the driver's part cannot be told from the compositor's. */
	if (subject_is_window(subject) && !subject->exact_frames && !subject->inferred_frames)
		summary->missed[LINK_DRIVER] = NAN;
	summary->missed_maybe_gpu = when(blamed && !for_grabber, round(motion->charges.maybe_gpu));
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
		.hidden_s = subject->off_ns / NS_PER_S,
		.frames = subject->frames,
		.dropped = subject->dropped,
		.unobserved = subject->unobserved,
		.async_frames = subject->async_frames,
		.vrr_frames = subject->vrr_frames,
		.exact_frames = subject->exact_frames,
		.inferred_frames = subject->inferred_frames,
		.direct_frames =
			when((subject->facts.protocol != PROTOCOL_X11 || subject->exact_frames) &&
				     (subject->facts.tells_direct || subject->direct_frames),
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
	summarise_pace(&subject->motion, summary);
	summarise_sent(&subject->sent, &summary->sent);
	judge_health(subject, summary);
}
