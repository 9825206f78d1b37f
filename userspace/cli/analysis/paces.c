// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/analysis/paces.h"
#include "cli/util/buffer.h"

struct pace_bin {
	int key;
	/* All its frames, which have a say in the main rate: how many, and their sums. */
	double frames, quick_frames, ns, usual_ns;
	/* Those that are no judder, and the sum of the shortest frame times that could be shown. */
	struct tally tally;
	double shortest_ns;
	int64_t grid_ns;
	/* What they would be charged as a slowdown, and for how much time. NULL if nothing. */
	struct charges *charges;
	double charged_ns;
	struct causes causes;
};

/* Eight bins to a doubling, from 0.13 ms. */
static struct pace_bin *bin_of(struct paces *paces, int64_t usual_ns)
{
	int top_bit = 63 - __builtin_clzll(usual_ns | 1 << 17);
	int key = top_bit * 8 + (usual_ns >> (top_bit - 3) & 7);
	size_t place = 0;

	if (paces->count && paces->bins[paces->latest].key == key)
		return &paces->bins[paces->latest];
	while (place < paces->count && paces->bins[place].key < key)
		place++;
	if (place == paces->count || paces->bins[place].key != key) {
		paces->bins = array_grow(paces->bins, paces->count, &paces->capacity,
					 sizeof(*paces->bins));
		memmove(paces->bins + place + 1, paces->bins + place,
			(paces->count++ - place) * sizeof(*paces->bins));
		paces->bins[place] = (struct pace_bin){ .key = key };
	}
	paces->latest = place;
	return &paces->bins[place];
}

static void charge_as_late(struct charges *charges, struct causes *causes,
			   const struct frame *frame, int64_t late_ns)
{
	struct frame late = *frame;
	struct cause_row row;

	blame_for(&late, late_ns);
	row = cause_of_frame(&late, late_ns);
	row.steady_ns = row.lost_ns;
	causes_add(causes, &row);
	charges_add(charges, &late);
}

/* If the quicker pace is still to come, the frame is measured against the display's. */
static void charge_bin(struct pace_bin *bin, const struct frame *frame, int64_t quickest_ns,
		       int64_t shortest_ns)
{
	const struct frame_time *time = &frame->time;
	int64_t due_ns = stands_out_on(time->grid_ns, time->usual_ns, quickest_ns) ?
				 quickest_ns :
			 shortest_ns ?:
				       time->usual_ns / 2;

	due_ns = MAX(due_ns, shortest_ns);
	if (!stands_out_on(time->grid_ns, time->usual_ns, due_ns) || time->seen_ns <= due_ns)
		return;
	bin->charges = bin->charges ?: must(calloc(1, sizeof(*bin->charges)));
	bin->charged_ns += time->seen_ns - due_ns;
	charge_as_late(bin->charges, &bin->causes, frame, time->seen_ns - due_ns);
}

/* It goes by the usual frame time of 15 to 30 frames ago, so that a quick fall is a step too. */
static void find_step(struct paces *paces, int64_t grid_ns, int64_t usual_ns)
{
	int64_t earlier_ns = paces->earlier_ns[0] ?: usual_ns;

	paces->stepped |=
		stands_out_on(grid_ns, MAX(usual_ns, earlier_ns), MIN(usual_ns, earlier_ns));
	if (paces->frames++ % JUDGE_AROUND)
		return;
	paces->earlier_ns[0] = paces->earlier_ns[1] ?: usual_ns;
	paces->earlier_ns[1] = usual_ns;
}

static void add_to_bin(struct paces *paces, const struct frame *frame, bool judders)
{
	const struct frame_time *time = &frame->time;
	int64_t usual_ns = judders ? time->mean_ns : time->usual_ns;
	int64_t shortest_ns = shortest_frame_ns(&frame->present);
	struct pace_bin *bin;

	find_step(paces, time->grid_ns, usual_ns);
	paces->quickest_ns = MIN(paces->quickest_ns ?: usual_ns, usual_ns);
	/* A quick frame among slow ones is not itself slow. */
	if (!judders && stands_out_on(time->grid_ns, usual_ns, time->seen_ns))
		return;
	bin = bin_of(paces, usual_ns);
	bin->frames++;
	bin->quick_frames += !time->slow;
	bin->ns += frame->interval_ns;
	bin->usual_ns += usual_ns;
	if (judders)
		return;
	tally_add(&bin->tally, tally_of(frame));
	bin->shortest_ns += shortest_ns;
	bin->grid_ns = time->grid_ns;
	if (usual_ns > shortest_ns)
		charge_bin(bin, frame, paces->quickest_ns, shortest_ns);
}

void paces_add(struct paces *paces, const struct frame *frame, bool judders,
	       struct charges *charges)
{
	const struct frame_time *time = &frame->time;
	struct tally *crawl = &paces->crawl, slow;

	if (time->kind == TIME_AT_REST && !time->on_demand) {
		tally_add(crawl, tally_of(frame));
		return;
	}
	/* Slow frames that lead straight into motion, for long, were no rest. */
	if (time->kind == TIME_IN_MOTION && crawl->ns >= SUSTAINED_NS) {
		crawl->lost_ns = crawl->ns - crawl->frames * MIN(time->seen_ns, time->usual_ns);
		tally_add(&paces->slowdown, *crawl);
		paces->crawled_ns += crawl->lost_ns;
	}
	if (crawl->frames)
		*crawl = (struct tally){};
	if (time->kind != TIME_IN_MOTION || (time->lost_ns && !judders) || keeps_no_pace(frame))
		return;
	if (!time->target_ns) {
		add_to_bin(paces, frame, judders);
	} else if (time->slow) {
		slow = tally_of(frame);
		slow.lost_ns = time->seen_ns - time->target_ns;
		tally_add(&paces->slowdown, slow);
		charge_as_late(charges, &paces->causes, frame, time->seen_ns - time->target_ns);
	}
}

/* A window that has moved to a slower display has not slowed down. */
static bool add_slowdown(struct paces *paces, struct pace_bin *bin, double main_ns,
			 struct charges *charges)
{
	int64_t usual_ns = llround(bin->usual_ns / bin->frames);
	struct tally *tally = &bin->tally;

	main_ns = fmax(main_ns, bin->shortest_ns / tally->frames);
	if (!stands_out_on(bin->grid_ns, usual_ns, llround(main_ns)) ||
	    (!paces->stepped && !bin->grid_ns && usual_ns < DRIFT_LONGEST_NS))
		return false;
	tally->lost_ns = fmax(tally->ns - tally->frames * main_ns, 0);
	tally_add(&paces->slowdown, *tally);
	if (bin->charges) {
		double share = fmin(tally->lost_ns / bin->charged_ns, 1);

		charges_merge(charges, bin->charges, share);
		causes_merge(&paces->causes, &bin->causes, share);
	}
	return true;
}

/*
 * The stream's main rate is known only now. It is the median, of frames quick enough for motion.
 * But where the rate has jumped, it is the best that was held for a while, however long the rest.
 */
void paces_end_stream(struct paces *paces, struct charges *charges)
{
	double frames_left = 0, main_ns = 0, ns_left = paces->stepped ? SUSTAINED_NS : INFINITY;

	for (size_t i = 0; i < paces->count; i++)
		frames_left += paces->bins[i].quick_frames * (paces->stepped ? ALIKE : 0.5);
	for (size_t i = 0; i < paces->count; i++) {
		struct pace_bin *bin = &paces->bins[i];
		bool slowed = false;

		if (frames_left > 0 && ns_left > 0) {
			frames_left -= bin->quick_frames;
			ns_left -= bin->ns;
			main_ns = bin->usual_ns / bin->frames;
		} else if (main_ns && bin->tally.frames) {
			slowed = add_slowdown(paces, bin, main_ns, charges);
		}
		if (!slowed && 2 * bin->quick_frames < bin->frames)
			tally_add(&paces->slow_motion, bin->tally);
		free(bin->charges);
		causes_free(&bin->causes);
	}
	free(paces->bins);
	*paces = (struct paces){ .slowdown = paces->slowdown,
				 .slow_motion = paces->slow_motion,
				 .crawled_ns = paces->crawled_ns,
				 .causes = paces->causes };
}
