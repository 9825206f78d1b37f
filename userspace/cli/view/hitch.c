// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "cli/view/cause.h"
#include "cli/view/hitch.h"

struct hitch hitch_of(const struct subject *subject, const struct frame *frame)
{
	const struct faults *faults = &subject->motion.faults;
	struct hitch hitch = { .from_ns = frame->present.display_ns - frame->interval_ns,
			       .to_ns = frame->present.display_ns,
			       .lost_ns = frame->time.lost_ns,
			       .id = frame->present.id ?: UNKNOWN,
			       .fault = faults->count,
			       .unconfirmed = cause_of_frame(frame, frame->time.lost_ns) };

	/* It is among the last few. If it is missing, this ends beyond every place. */
	while (hitch.fault-- && (faults->at[hitch.fault].time_ns != hitch.from_ns ||
				 !(faults->at[hitch.fault].kind & (FAULTS_HITCHES | FAULT_JUDDER))))
		;
	return hitch;
}

bool hitch_is_judder(const struct subject *subject, const struct hitch *hitch)
{
	const struct faults *faults = &subject->motion.faults;

	return hitch->fault < faults->count && faults->at[hitch->fault].kind == FAULT_JUDDER;
}

struct cause_row hitch_cause(const struct subject *subject, const struct hitch *hitch)
{
	struct cause_row row = hitch->unconfirmed;

	row.finding = causes_confirm(&subject->motion.found, &row);
	row.hitches = 1;
	row.steady_ns = row.finding.flags & FINDING_STEADY ? row.lost_ns : 0;
	return row;
}

struct sentence hitch_in_words(const struct summary *summary, const struct hitch *hitch)
{
	struct cause_row row = hitch_cause(summary->subject, hitch);

	return is_news(&row.finding) ? cause_in_words(summary, &row) : (struct sentence){};
}

const struct look *look_of(const struct thread_evidence *thread, int64_t look_ns)
{
	const struct look *found = NULL;

	for (int i = 0; i < thread->look_count && thread->looks[i].time_ns <= look_ns; i++)
		found = &thread->looks[i];
	return found;
}

bool looks_are_alike(const struct look *a, const struct look *b)
{
	return a && b ? !strcmp(a->state, b->state) && !strcmp(a->wchan, b->wchan) : a == b;
}

struct sentence look_in_words(const struct look *look)
{
	/* The kernel's R does not tell whether it has a CPU. */
	static const char *const states[UINT8_MAX + 1] = {
		['R'] = "running or ready", ['S'] = "asleep", ['D'] = "blocked", ['T'] = "stopped",
		['t'] = "stopped",	    ['X'] = "gone",   ['Z'] = "gone",
	};
	const char *state = states[(uint8_t)look->state[0]];
	struct sentence out = {};

	if (state)
		say(&out, "%s", state);
	else
		say(&out, "state %s", look->state[0] ? look->state : "unknown");
	if (look->wchan[0])
		say(&out, " in %s", look->wchan);
	return out;
}

/* That of the late link, or else any that was taken while the frame was awaited. */
static struct evidence_set *copy_evidence(const struct subject *subject,
					  const struct kept_hitch *kept)
{
	const struct finding *findings = kept->frame.findings;
	int64_t from_ns = kept->hitch.unconfirmed.finding.evidence_ns;
	const struct evidence_set *set;

	for (enum party party = 0; party < PARTY_COUNT && !from_ns; party++)
		from_ns = findings[party].evidence_ns;
	for (uint64_t age = 0; from_ns && (set = store_set(subject->stream.store, age)); age++) {
		size_t size = evidence_set_size(set->head.threads);

		if (set->head.from_ns == from_ns &&
		    set->head.pid == kept->frame.present.process.pid)
			return memcpy(must(malloc(size)), set, size);
	}
	return NULL;
}

static void drop(struct kept_hitch *kept)
{
	free(kept->evidence);
	free(kept);
}

void hitches_add(struct hitches *hitches, const struct subject *subject, const struct frame *frame)
{
	int place = hitches->count;
	struct kept_hitch *kept;

	while (place && frame->interval_ns > hitches->at[place - 1]->frame.interval_ns)
		place--;
	if (place == HITCHES_KEPT)
		return;
	if (hitches->count == HITCHES_KEPT)
		drop(hitches->at[--hitches->count]);
	for (int i = hitches->count++; i > place; i--)
		hitches->at[i] = hitches->at[i - 1];
	kept = hitches->at[place] = must(malloc(sizeof(*kept)));
	*kept = (struct kept_hitch){ hitch_of(subject, frame), *frame, NULL };
	kept->evidence = copy_evidence(subject, kept);
}

void hitches_settle(struct hitches *hitches, const struct subject *subject, int most)
{
	int count = 0;

	for (int i = 0; i < hitches->count; i++) {
		if (count == most || hitch_is_judder(subject, &hitches->at[i]->hitch))
			drop(hitches->at[i]);
		else
			hitches->at[count++] = hitches->at[i];
	}
	hitches->count = count;
}

int hitches_find(const struct hitches *hitches, int64_t to_ns)
{
	for (int i = 0; hitches && i < hitches->count; i++) {
		if (hitches->at[i]->hitch.to_ns == to_ns)
			return i;
	}
	return -1;
}

void hitches_free(struct hitches *hitches)
{
	while (hitches) {
		struct hitches *next = hitches->next;

		for (int i = 0; i < hitches->count; i++)
			drop(hitches->at[i]);
		free(hitches);
		hitches = next;
	}
}
