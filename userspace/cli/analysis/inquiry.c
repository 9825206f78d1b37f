// SPDX-License-Identifier: MIT
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "cli/analysis/inquiry.h"
#include "cli/analysis/thresholds.h"

/* Parts of the names of the kernel's functions, which differ from release to release. */
static const struct {
	enum doing doing;
	const char *part;
} sleeps[] = {
	{ DOING_POLL, "poll_schedule_timeout" },
	{ DOING_POLL, "do_sys_poll" },
	{ DOING_POLL, "do_poll" },
	{ DOING_POLL, "do_select" },
	{ DOING_POLL, "core_sys_select" },
	{ DOING_POLL, "ep_poll" },
	{ DOING_POLL, "epoll_wait" },
	{ DOING_TIMER, "nanosleep" },
	/* A frozen control group, of version 2 and 1. */
	{ DOING_STOP, "get_signal" },
	{ DOING_STOP, "do_freezer_trap" },
	{ DOING_STOP, "__refrigerator" },
	{ DOING_GPU, "dma_fence" },
	{ DOING_GPU, "dma_resv_wait" },
	{ DOING_GPU, "drm_syncobj" },
	{ DOING_GPU, "i915_request_wait" },
	{ DOING_GPU, "xe_wait_user_fence" },
	{ DOING_DISK, "io_schedule" },
	{ DOING_DISK, "blk_" },
	{ DOING_DISK, "blkdev" },
	{ DOING_DISK, "bio_wait" },
	{ DOING_DISK, "_dio_" },
	{ DOING_DISK, "rq_qos_wait" },
	{ DOING_DISK, "folio_wait_bit" },
	{ DOING_DISK, "folio_wait_writeback" },
	{ DOING_DISK, "folio_lock" },
	{ DOING_DISK, "wait_on_buffer" },
	{ DOING_DISK, "balance_dirty_pages" },
	{ DOING_DISK, "wb_wait_for_completion" },
	{ DOING_DISK, "jbd2_log_wait" },
	{ DOING_DISK, "wait_transaction_locked" },
	{ DOING_DISK, "xlog_wait" },
	{ DOING_DISK, "btrfs_start_ordered_extent" },
	{ DOING_DISK, "swap_read" },
};

/* Each look stands for the time that is nearer to it than to another. */
static void weigh_looks(struct inquiry *inquiry)
{
	const int64_t *looks_ns = inquiry->head->looks_ns;
	double due_ns = (double)inquiry->head->times_ns[MOMENT_DUE], start_ns = 0;

	while (inquiry->looks < MAX_LOOKS && looks_ns[inquiry->looks] &&
	       looks_ns[inquiry->looks] < inquiry->until_ns && inquiry->seen_ns > 0)
		inquiry->looks++;
	for (int i = 0; i < inquiry->looks; i++) {
		double end_ns = i + 1 < inquiry->looks ?
					(double)(looks_ns[i] + looks_ns[i + 1]) / 2 - due_ns :
					inquiry->seen_ns;

		inquiry->weights[i] = inquiry->head->is_slow ?
					      1.0 / inquiry->looks :
					      (end_ns - start_ns) / inquiry->seen_ns;
		start_ns = end_ns;
	}
}

void inquiry_start(struct inquiry *inquiry, const struct evidence_set *set, int64_t from_ns,
		   int64_t until_ns)
{
	const struct evidence *head = &set->head;
	int64_t due_ns = head->times_ns[MOMENT_DUE];

	*inquiry = (struct inquiry){
		.set = set,
		.head = head,
		.from_ns = from_ns,
		.until_ns = MIN(until_ns, head->times_ns[MOMENT_CAME]),
		.lost_ns = (double)MAX(until_ns - from_ns - head->usual_ns, HITCH_LEAST_NS),
		.has_base = head->times_ns[MOMENT_BASE] <= head->from_ns + head->usual_ns,
	};
	inquiry->seen_ns = (double)(inquiry->until_ns - due_ns);
	inquiry->was_punctual =
		(double)(due_ns - head->overdue_ns) <= fmax(HITCH_LEAST_NS, inquiry->lost_ns / 4);
	weigh_looks(inquiry);
}

static const struct look *look_at(const struct thread_evidence *thread, int64_t look_ns)
{
	const struct look *found = NULL;

	for (int i = 0; i < thread->look_count && thread->looks[i].time_ns <= look_ns; i++)
		found = &thread->looks[i];
	return found;
}

enum doing doing_at(const struct thread_evidence *thread, int64_t look_ns)
{
	const struct look *look = look_at(thread, look_ns);

	if (!look)
		return 0;
	if (look->state[0] == 'R')
		return DOING_RUN;
	if (look->state[0] == 'T' || look->state[0] == 't')
		return DOING_STOP;
	for (size_t i = 0; i < COUNT_OF(sleeps) && !strstr(look->wchan, "futex"); i++) {
		if (strstr(look->wchan, sleeps[i].part) &&
		    (sleeps[i].doing != DOING_DISK || look->state[0] == 'D'))
			return sleeps[i].doing;
	}
	return look->state[0] == 'D' ? DOING_BLOCK : DOING_OTHER;
}

double share_of(const struct inquiry *inquiry, const struct thread_evidence *thread,
		unsigned int doing)
{
	double share = 0;

	for (int i = 0; i < inquiry->looks; i++)
		share += doing_at(thread, inquiry->head->looks_ns[i]) & doing ?
				 inquiry->weights[i] :
				 0;
	return share;
}

double one_sleep_ns(const struct inquiry *inquiry, const struct thread_evidence *thread,
		    enum doing doing)
{
	const int64_t *looks_ns = inquiry->head->looks_ns;
	int last = 0;

	if (!inquiry->looks || doing_at(thread, looks_ns[0]) != doing)
		return 0;
	while (last + 1 < inquiry->looks &&
	       look_at(thread, looks_ns[last + 1]) == look_at(thread, looks_ns[0]))
		last++;
	return (double)(looks_ns[last] - looks_ns[0]);
}

double usual_work_ns(const struct inquiry *inquiry, const struct thread_evidence *thread)
{
	const int64_t *frames = inquiry->head->frames;
	double after = gain(frames, MOMENT_CAME, MOMENT_AFTER);

	/* Those after it are nearer, and none of the delay is in them. */
	if (after >= 3)
		return gain(thread->ran_ns, MOMENT_CAME, MOMENT_AFTER) / after;
	return (double)thread->ran_ns[MOMENT_DUE] / (double)(frames[MOMENT_DUE] + 1);
}

bool is_paced(const struct inquiry *inquiry, const struct thread_evidence *thread)
{
	const int64_t *frames = inquiry->head->frames;
	enum moment first = inquiry->head->is_slow ? MOMENT_CAME : MOMENT_DUE;
	double before = (double)frames[first], after = gain(frames, MOMENT_CAME, MOMENT_AFTER);

	return (double)thread->slices[first] >= PACED_SHARE * before &&
	       gain(thread->slices, MOMENT_CAME, MOMENT_AFTER) >= floor(PACED_SHARE * after) &&
	       (is_main(thread) || before + after >= 3);
}

bool never_rests(const struct inquiry *inquiry, const struct thread_evidence *thread)
{
	const struct evidence *head = inquiry->head;
	enum moment from = head->is_slow ? MOMENT_DUE :
			   head->frames[MOMENT_DUE] >= head->frames[MOMENT_AFTER] / 2 ?
					   MOMENT_BASE :
					   MOMENT_CAME;
	double span_ns = gain(head->times_ns, from, from + 1);

	return span_ns > 2 * (double)head->usual_ns &&
	       wanted_ns(thread, from, from + 1) > RESTLESS_SHARE * span_ns;
}

const struct thread_evidence *main_thread_of(const struct inquiry *inquiry, int64_t pid)
{
	FOR_EACH_THREAD (each, inquiry) {
		if (each->pid == pid && is_main(each))
			return each;
	}
	return NULL;
}

const struct thread_evidence *leader_of(const struct inquiry *inquiry, int64_t pid)
{
	const struct thread_evidence *leader = main_thread_of(inquiry, pid);

	if (leader && (is_paced(inquiry, leader) || never_rests(inquiry, leader)))
		return leader;
	leader = NULL;
	FOR_EACH_THREAD (each, inquiry) {
		if (each->pid == pid && is_paced(inquiry, each) && !never_rests(inquiry, each) &&
		    (!leader || usual_work_ns(inquiry, each) > usual_work_ns(inquiry, leader)))
			leader = each;
	}
	return leader;
}
