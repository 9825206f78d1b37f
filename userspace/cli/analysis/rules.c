// SPDX-License-Identifier: MIT
#include <math.h>
#include <sys/param.h>

#include "cli/analysis/rules.h"

/* What a thread that is idle may still run for, and how often. */
#define STRAY_NS (2.0 * NS_PER_MS)
#define STRAY_SHARE 0.05
#define STRAY_SLICES 3
/* An X11 frame's time is only good to a millisecond or two. */
#define LEAST_SEEN_NS (3.0 * NS_PER_MS)

enum role {
	ROLE_BYSTANDER,
	ROLE_HELPER,
	ROLE_PACED,
	ROLE_LEADER
};

/* What the threads that were looked at so far add up to. */
struct suspects {
	const struct thread_evidence *thread;
	struct finding finding;
	/* Another explanation fits too. */
	bool is_contested;
};

static bool is_on_side(const struct inquiry *inquiry, const struct thread_evidence *thread,
		       bool of_program)
{
	return (thread->pid == inquiry->head->pid) == of_program;
}

static double span_ns(const struct inquiry *inquiry, enum moment from, enum moment to)
{
	return fmax(gain(inquiry->head->times_ns, from, to), 1);
}

/* The part of the time before MOMENT_DUE that may belong to the delay. */
static double unseen_ns(const struct inquiry *inquiry)
{
	return (double)(inquiry->head->times_ns[MOMENT_DUE] - inquiry->from_ns);
}

/* The same after MOMENT_CAME, for the next delay. */
static double next_delay_ns(const struct inquiry *inquiry)
{
	double frames = gain(inquiry->head->frames, MOMENT_CAME, MOMENT_AFTER);

	return fmax(span_ns(inquiry, MOMENT_CAME, MOMENT_AFTER) -
			    (frames + 0.5) * (double)inquiry->head->usual_ns,
		    0);
}

/* It was idle until the delay began, and is again. */
static bool is_helper(const struct inquiry *inquiry, const struct thread_evidence *thread)
{
	double slices_in_delay = gain(thread->slices, MOMENT_DUE, MOMENT_CAME) /
				 span_ns(inquiry, MOMENT_DUE, MOMENT_CAME);
	double frames = (double)inquiry->head->frames[MOMENT_DUE];

	return (double)thread->ran_ns[MOMENT_DUE] <= unseen_ns(inquiry) + STRAY_NS &&
	       (double)thread->slices[MOMENT_DUE] <=
		       STRAY_SLICES + STRAY_SHARE * frames +
			       2 * slices_in_delay * unseen_ns(inquiry) &&
	       gain(thread->ran_ns, MOMENT_CAME, MOMENT_AFTER) <=
		       STRAY_NS + next_delay_ns(inquiry) &&
	       gain(thread->slices, MOMENT_CAME, MOMENT_AFTER) <=
		       STRAY_SLICES + 2 * slices_in_delay * next_delay_ns(inquiry);
}

/* Whatever it did beyond its usual began and ended with the delay. */
static bool keeps_to_delay(const struct inquiry *inquiry, const struct thread_evidence *thread)
{
	double before_ns = span_ns(inquiry, MOMENT_BASE, MOMENT_DUE);
	double after_ns = span_ns(inquiry, MOMENT_CAME, MOMENT_AFTER);
	double ran_before_ns = (double)thread->ran_ns[MOMENT_DUE];
	double ran_after_ns = gain(thread->ran_ns, MOMENT_CAME, MOMENT_AFTER);

	return ran_before_ns <=
		       2 * ran_after_ns / after_ns * before_ns + unseen_ns(inquiry) + STRAY_NS &&
	       ran_after_ns <=
		       2 * ran_before_ns / before_ns * after_ns + next_delay_ns(inquiry) + STRAY_NS;
}

/* A thread that reads all the time is found waiting for the disk at any moment. */
static bool reads_on(const struct inquiry *inquiry, const struct thread_evidence *thread)
{
	double in_delay = gain(thread->slices, MOMENT_DUE, MOMENT_CAME);
	double after = gain(thread->slices, MOMENT_CAME, MOMENT_AFTER);

	return thread->last_state[0] == 'D' ||
	       (share_of(inquiry, thread, DOING_DISK) > 0 && in_delay >= STRAY_SLICES &&
		after > STRAY_SLICES &&
		2 * after / span_ns(inquiry, MOMENT_CAME, MOMENT_AFTER) >
			in_delay / span_ns(inquiry, MOMENT_DUE, MOMENT_CAME));
}

static enum role role_of(const struct inquiry *inquiry, const struct thread_evidence *thread)
{
	if (thread == leader_of(inquiry, thread->pid))
		return ROLE_LEADER;
	if (never_rests(inquiry, thread) || reads_on(inquiry, thread))
		return ROLE_BYSTANDER;
	if (is_paced(inquiry, thread))
		return inquiry->head->is_slow || keeps_to_delay(inquiry, thread) ? ROLE_PACED :
										   ROLE_BYSTANDER;
	return !inquiry->head->is_slow && is_helper(inquiry, thread) ? ROLE_HELPER : ROLE_BYSTANDER;
}

/* A pool's threads may keep each other from the CPUs, so their work counts together. */
static double pool_ran_ns(const struct inquiry *inquiry, const struct thread_evidence *thread,
			  enum moment from)
{
	double ns = 0;

	FOR_EACH_THREAD (each, inquiry) {
		if (each == thread ||
		    (each->pid == thread->pid && !is_main(each) && !is_main(thread) &&
		     have_same_stem(each->name, thread->name) &&
		     role_of(inquiry, each) != ROLE_BYSTANDER))
			ns += gain(each->ran_ns, from, MOMENT_CAME);
	}
	return ns;
}

/* Swapping in from compressed memory is work for the thread that faults. */
static enum cause kind_of_work(const struct thread_evidence *thread)
{
	double faults_per_ms = (double)thread->major_faults * NS_PER_MS /
			       fmax(gain(thread->ran_ns, MOMENT_DUE, MOMENT_CAME), 1);

	return faults_per_ms >= PAGING_FAULTS_PER_MS ? CAUSE_PAGING :
	       faults_per_ms < 1		     ? CAUSE_BUSY :
						       CAUSE_UNKNOWN;
}

static enum cause kind_of_disk_wait(const struct thread_evidence *thread)
{
	return thread->major_faults && 4 * (double)thread->major_faults >=
					       gain(thread->slices, MOMENT_DUE, MOMENT_CAME) ?
		       CAUSE_PAGING :
		       CAUSE_DISK;
}

static bool has_ended(const struct thread_evidence *thread)
{
	return thread->last_state[0] == 'X';
}

/* Returns for how long it was seen to run, if that alone would have made the frame late; or 0. */
static double busy_ns(const struct inquiry *inquiry, const struct thread_evidence *thread,
		      enum role role)
{
	/* A frame's usual work may follow a helper's, and fill the time that was seen. */
	enum moment from = role == ROLE_HELPER ? MOMENT_BASE : MOMENT_DUE;
	double ran_ns = gain(thread->ran_ns, from, MOMENT_CAME);
	double whole_ns = role == ROLE_HELPER ? inquiry->lost_ns : inquiry->seen_ns;

	/* The counters of one that has ended stop at its last look. */
	if (has_ended(thread) && share_of(inquiry, thread, DOING_RUN) > 0.5)
		whole_ns = fmin(whole_ns, (double)(inquiry->head->looks_ns[inquiry->looks - 1] -
						   inquiry->head->times_ns[MOMENT_DUE]));
	if (wanted_ns(thread, from, MOMENT_CAME) <= BUSY_SHARE * whole_ns ||
	    share_of(inquiry, thread, DOING_RUN) <= (role == ROLE_HELPER ? 0 : 0.5) ||
	    pool_ran_ns(inquiry, thread, from) <= fmin(gain(thread->waited_ns, from, MOMENT_CAME),
						       (double)inquiry->head->usual_ns))
		return 0;
	if (role == ROLE_HELPER)
		return fmin(ran_ns, (double)(inquiry->until_ns - inquiry->from_ns));
	/* A short delay may be over when it is noticed, and leave only the usual work to be seen.
	 */
	ran_ns = fmin(ran_ns, inquiry->seen_ns);
	return ran_ns > MORE_THAN_USUAL * usual_work_ns(inquiry, thread) ? ran_ns : 0;
}

/* For longer than it sleeps at a time when all is well. */
static bool oversleeps(const struct inquiry *inquiry, const struct thread_evidence *thread,
		       enum role role, enum doing doing)
{
	double usual_ns = (double)inquiry->head->usual_ns;
	double rhythm_ns = span_ns(inquiry, MOMENT_BASE, MOMENT_DUE) /
			   (double)(thread->slices[MOMENT_DUE] + 1);
	double asleep_ns =
		inquiry->seen_ns - fmin(wanted_ns(thread, MOMENT_DUE, MOMENT_CAME),
					MORE_THAN_USUAL * usual_work_ns(inquiry, thread));
	double observed_ns = one_sleep_ns(inquiry, thread, doing);

	if (role == ROLE_HELPER || share_of(inquiry, thread, doing) <= 0.5)
		return false;
	if (role == ROLE_PACED || !is_main(thread) || rhythm_ns > (1 + ALIKE) * usual_ns)
		return observed_ns > 1.5 * usual_ns;
	/* A frame limiter's sleep is shorter than a frame. */
	return 4 * observed_ns > inquiry->seen_ns &&
	       asleep_ns > usual_ns - usual_work_ns(inquiry, thread);
}

/* A look may fall between two reads. It stands for no more running than the counters allow. */
static bool waits_for_disk(const struct inquiry *inquiry, const struct thread_evidence *thread)
{
	double refuted = share_of(inquiry, thread, DOING_RUN) -
			 wanted_ns(thread, MOMENT_DUE, MOMENT_CAME) / inquiry->seen_ns;
	double share = share_of(inquiry, thread, DOING_DISK);

	return share > 0 && 2 * share > 1 - fmax(refuted, 0);
}

static enum cause cause_in(const struct inquiry *inquiry, const struct thread_evidence *thread,
			   enum role role, float *length_ns)
{
	*length_ns = (float)busy_ns(inquiry, thread, role);
	if (*length_ns)
		return kind_of_work(thread);
	if (waits_for_disk(inquiry, thread))
		return kind_of_disk_wait(thread);
	if (oversleeps(inquiry, thread, role, DOING_GPU))
		return CAUSE_GPU_WAIT;
	return oversleeps(inquiry, thread, role, DOING_TIMER) ? CAUSE_SLEEP : CAUSE_UNKNOWN;
}

static bool are_one_pool(const struct thread_evidence *a, const struct thread_evidence *b)
{
	return a->pid == b->pid && !is_main(a) && !is_main(b) && have_same_stem(a->name, b->name);
}

/*
 * A main thread that is blocked waits for no other, though one that runs may be spinning for
 * another's work. Main threads come first in the evidence.
 */
static bool is_no_rival(const struct finding *first, enum cause of_paced_thread)
{
	return first->cause && !first->doubt &&
	       (first->cause != CAUSE_BUSY || of_paced_thread == CAUSE_SLEEP);
}

static void add_suspect(struct suspects *all, const struct thread_evidence *thread, enum role role,
			struct finding finding)
{
	if (all->thread) {
		if (role == ROLE_PACED && is_no_rival(&all->finding, finding.cause))
			return;
		all->is_contested |=
			!are_one_pool(all->thread, thread) || finding.cause != all->finding.cause;
		all->finding.flags |= strcmp(all->thread->name, thread->name) ? FINDING_OF_POOL : 0;
		all->finding.length_ns = fmaxf(all->finding.length_ns, finding.length_ns);
		return;
	}
	all->thread = thread;
	all->finding = finding;
	all->finding.flags = is_main(thread) ? FINDING_OF_MAIN_THREAD : 0;
	/* A delay has begun before it is noticed, and only in a helper can that part be told. */
	all->finding.flags |= role == ROLE_HELPER && !has_ended(thread) ? FINDING_WHOLE_LENGTH : 0;
	all->finding.doubt = role == ROLE_HELPER		    ? DOUBT_HELPER :
			     role == ROLE_LEADER && is_main(thread) ? DOUBT_NONE :
								      DOUBT_PACED;
}

static struct finding finding_of(const struct inquiry *inquiry,
				 const struct thread_evidence *thread, struct finding finding,
				 struct store *store)
{
	const struct thread_evidence *main_thread = main_thread_of(inquiry, thread->pid);

	finding.process = main_thread ? store_name(store, main_thread->name) : NULL;
	/* These can be of any link, so only the process's name tells whose they are. */
	if (finding.cause == CAUSE_CPU || finding.cause == CAUSE_QUOTA)
		return finding.process ? finding : (struct finding){};
	finding.who = store_name(store, thread->name);
	return finding.who ? finding : (struct finding){};
}

/* A main thread that always spins is no busier when it is another that holds the frame up. */
static bool may_only_spin(const struct inquiry *inquiry, const struct thread_evidence *thread)
{
	if (!never_rests(inquiry, thread))
		return false;
	FOR_EACH_THREAD (each, inquiry) {
		if (each != thread && each->pid == thread->pid && is_paced(inquiry, each) &&
		    share_of(inquiry, each, DOING_RUN) < 0.5 &&
		    gain(each->slices, MOMENT_DUE, MOMENT_CAME) <= STRAY_SLICES)
			return true;
	}
	return false;
}

/* Too little to be named, but enough to doubt that another is the cause. */
static bool has_a_part(const struct inquiry *inquiry, const struct thread_evidence *thread)
{
	return share_of(inquiry, thread, DOING_DISK | DOING_BLOCK) > 0 ||
	       (share_of(inquiry, thread, DOING_RUN) > 0 &&
		gain(thread->ran_ns, MOMENT_DUE, MOMENT_CAME) >
			fmax(inquiry->seen_ns / 4, 2 * usual_work_ns(inquiry, thread)));
}

static struct suspects find_suspects(const struct inquiry *inquiry, bool of_program)
{
	struct suspects all = {};

	FOR_EACH_THREAD (each, inquiry) {
		enum role role = is_on_side(inquiry, each, of_program) ? role_of(inquiry, each) : 0;
		struct finding finding = {};

		if (role == ROLE_BYSTANDER)
			continue;
		finding.cause = cause_in(inquiry, each, role, &finding.length_ns);
		if (finding.cause || finding.length_ns ||
		    (role != ROLE_LEADER && has_a_part(inquiry, each)))
			add_suspect(&all, each, role, finding);
		all.is_contested |= finding.cause == CAUSE_BUSY && may_only_spin(inquiry, each);
	}
	return all;
}

/* Returns for how long it waited for a CPU, if that and not its own work was the delay; or 0. */
static double starved_ns(const struct inquiry *inquiry, const struct thread_evidence *thread)
{
	double waited_ns = gain(thread->waited_ns, MOMENT_DUE, MOMENT_CAME);
	double ran_ns = gain(thread->ran_ns, MOMENT_DUE, MOMENT_CAME);
	double least_ns = STARVED_SHARE * inquiry->lost_ns;

	/* A wait is counted when it ends, so the sampler may have slept through that. */
	if (!inquiry->was_punctual) {
		waited_ns = beyond_usual_ns(inquiry->head, (double)thread->waited_ns[MOMENT_CAME],
					    gain(thread->waited_ns, MOMENT_CAME, MOMENT_AFTER));
	} else if (waited_ns > STARVED_SHARE * inquiry->seen_ns) {
		least_ns = fmin(least_ns, fmax(inquiry->lost_ns / 3, LEAST_SEEN_NS));
	}
	return waited_ns >= least_ns &&
			       ran_ns <= fmax(STARVED_SHARE * (double)inquiry->head->usual_ns,
					      MORE_THAN_USUAL * usual_work_ns(inquiry, thread)) ?
		       fmin(waited_ns, inquiry->lost_ns) :
		       0;
}

/* The one name whose processes ran enough, beyond their usual, to fill the CPUs meanwhile. */
static const char *rival_of(const struct inquiry *inquiry, double waited_ns, struct store *store)
{
	const struct process_evidence *found = NULL;

	/* With no time after the delay, what they usually run for is unknown. */
	if (!inquiry->head->is_slow &&
	    2 * span_ns(inquiry, MOMENT_CAME, MOMENT_AFTER) < (double)inquiry->head->usual_ns)
		return NULL;
	for (int i = 0; i < inquiry->head->rivals; i++) {
		const struct process_evidence *each = &inquiry->set->rivals[i];

		if (beyond_usual_ns(inquiry->head, (double)each->ran_ns, (double)each->after_ns) <=
		    STARVED_SHARE * waited_ns * (double)inquiry->head->cpus)
			continue;
		if (found)
			return NULL;
		found = each;
	}
	return found ? store_name(store, found->comm) : NULL;
}

static struct finding starvation_of(const struct inquiry *inquiry,
				    const struct thread_evidence *thread, double waited_ns,
				    struct store *store)
{
	struct finding finding = { .cause = CAUSE_CPU, .length_ns = (float)waited_ns };

	/* Any thread of low priority waits for a CPU now and then. */
	if (thread != leader_of(inquiry, thread->pid)) {
		finding.doubt = DOUBT_PACED;
	} else {
		finding.who = rival_of(inquiry, waited_ns, store);
		finding.doubt = finding.who ? DOUBT_NAME : DOUBT_NONE;
	}
	return finding_of(inquiry, thread, finding, store);
}

/* A leader, or else the paced thread that waited longest. Returns NULL if none was starved. */
static const struct thread_evidence *find_starved(const struct inquiry *inquiry, bool of_program,
						  bool only_leaders)
{
	const struct thread_evidence *found = NULL;

	FOR_EACH_THREAD (each, inquiry) {
		if (!is_on_side(inquiry, each, of_program) || !starved_ns(inquiry, each))
			continue;
		if (each == leader_of(inquiry, each->pid))
			return each;
		/* One with a clock of its own, such as a sound card's, does not draw. */
		if (!only_leaders && role_of(inquiry, each) == ROLE_PACED &&
		    each->slices[MOMENT_DUE] <= 3 * inquiry->head->frames[MOMENT_DUE] &&
		    (!found || starved_ns(inquiry, each) > starved_ns(inquiry, found)))
			found = each;
	}
	return found;
}

/* Whatever the link: it holds the relay and the sampler back too, if they are in its cgroup. */
static struct finding find_quota(const struct inquiry *inquiry, struct store *store)
{
	const struct thread_evidence *main_thread = main_thread_of(inquiry, inquiry->head->pid);
	const struct thread_evidence *leader = leader_of(inquiry, inquiry->head->pid);
	double throttled_ns = gain(inquiry->head->throttled_ns,
				   inquiry->was_punctual ? MOMENT_DUE : MOMENT_BASE, MOMENT_CAME);

	if (!main_thread || throttled_ns < inquiry->lost_ns / 2)
		return (struct finding){};
	/* Throttling is summed over the CPUs, so it may be far longer than any thread was held. */
	if (leader && gain(leader->ran_ns, MOMENT_DUE, MOMENT_CAME) >
			      BUSY_SHARE * inquiry->lost_ns + usual_work_ns(inquiry, leader))
		return (struct finding){};
	return finding_of(inquiry, main_thread, (struct finding){ .cause = CAUSE_QUOTA }, store);
}

static struct finding find_stop(const struct inquiry *inquiry, bool of_program, struct store *store)
{
	FOR_EACH_THREAD (each, inquiry) {
		if (is_main(each) && is_on_side(inquiry, each, of_program) &&
		    share_of(inquiry, each, DOING_STOP) > 0.5)
			return finding_of(inquiry, each, (struct finding){ .cause = CAUSE_STOPPED },
					  store);
	}
	return (struct finding){};
}

struct finding rules_find(const struct inquiry *inquiry, bool of_program, struct store *store)
{
	struct finding finding = find_quota(inquiry, store);
	struct suspects all = {};
	const struct thread_evidence *starved;

	if (!finding.cause)
		finding = find_stop(inquiry, of_program, store);
	if (finding.cause || !inquiry->has_base)
		return finding;
	if (inquiry->was_punctual && inquiry->seen_ns >= LEAST_SEEN_NS)
		all = find_suspects(inquiry, of_program);
	starved = find_starved(inquiry, of_program, all.thread);
	if (starved && !all.thread)
		return starvation_of(inquiry, starved, starved_ns(inquiry, starved), store);
	if (!all.finding.cause || all.is_contested || inquiry->head->lacks_threads ||
	    (starved && starved != all.thread))
		return finding;
	return finding_of(inquiry, all.thread, all.finding, store);
}

/* For how long each frame must be kept, for them to come no sooner than every @each_ns. */
static double needed_for_pace_ns(double each_ns, double period_ns)
{
	double refreshes = round(each_ns / period_ns);

	/* A program that waits for the display loses a whole refresh by being a little late. */
	if (refreshes >= 2 && fabs(each_ns - refreshes * period_ns) < ALIKE * period_ns)
		return (refreshes - 1 - ALIKE) * period_ns;
	return (1 - 2 * ALIKE) * each_ns;
}

static enum cause steady_cause_in(const struct inquiry *inquiry,
				  const struct thread_evidence *thread, double needed_ns)
{
	double frames = gain(inquiry->head->frames, MOMENT_DUE, MOMENT_CAME);
	double ran_ns = gain(thread->ran_ns, MOMENT_DUE, MOMENT_CAME) / frames;
	double waited_ns = gain(thread->waited_ns, MOMENT_DUE, MOMENT_CAME) / frames;
	bool is_leader = thread == leader_of(inquiry, thread->pid);
	double least_share = fmax(needed_ns * frames / inquiry->seen_ns, 0.5);

	if (ran_ns >= needed_ns)
		return kind_of_work(thread);
	if (!is_leader || inquiry->looks < MAX_LOOKS / 2)
		return CAUSE_UNKNOWN;
	if (ran_ns + waited_ns >= needed_ns && 2 * waited_ns > ran_ns)
		return CAUSE_CPU;
	if (share_of(inquiry, thread, DOING_DISK) >= least_share)
		return kind_of_disk_wait(thread);
	if (share_of(inquiry, thread, DOING_GPU) >= least_share)
		return CAUSE_GPU_WAIT;
	return share_of(inquiry, thread, DOING_TIMER) >= least_share ? CAUSE_SLEEP : CAUSE_UNKNOWN;
}

struct finding rules_find_steady(const struct inquiry *inquiry, bool of_program, int64_t period_ns,
				 struct store *store)
{
	const struct thread_evidence *main_thread = main_thread_of(inquiry, inquiry->head->pid);
	double frames = gain(inquiry->head->frames, MOMENT_DUE, MOMENT_CAME);
	double throttled_ns = gain(inquiry->head->throttled_ns, MOMENT_DUE, MOMENT_CAME);
	struct suspects all = {};
	double needed_ns;

	if (frames < 1 || !inquiry->was_punctual || inquiry->head->lacks_threads || !main_thread)
		return all.finding;
	needed_ns = needed_for_pace_ns(inquiry->seen_ns / frames, (double)period_ns);
	if (throttled_ns >= needed_ns * frames / 2)
		return finding_of(inquiry, main_thread, (struct finding){ .cause = CAUSE_QUOTA },
				  store);
	FOR_EACH_THREAD (each, inquiry) {
		enum role role = is_on_side(inquiry, each, of_program) ? role_of(inquiry, each) : 0;
		enum cause cause = role ? steady_cause_in(inquiry, each, needed_ns) : CAUSE_UNKNOWN;

		if (cause)
			add_suspect(&all, each, role, (struct finding){ .cause = cause });
	}
	if (!all.thread || all.is_contested)
		return (struct finding){};
	if (all.finding.cause != CAUSE_CPU)
		return finding_of(inquiry, all.thread, all.finding, store);
	all.finding = starvation_of(inquiry, all.thread,
				    gain(all.thread->waited_ns, MOMENT_DUE, MOMENT_CAME), store);
	all.finding.length_ns = 0;
	return all.finding;
}

/* Wine's Sleep() is a select(), so an event loop cannot be told from a game that sleeps. */
static bool sleeps_in_select(const struct evidence *head)
{
	return !strncmp(head->exe, "wine", strlen("wine"));
}

/* A program waits for a busy X server in its event loop, just as it waits for something to draw. */
static bool is_busy_server(const struct inquiry *inquiry, const struct thread_evidence *thread)
{
	double share = gain(thread->ran_ns, MOMENT_DUE, MOMENT_CAME) /
		       span_ns(inquiry, MOMENT_DUE, MOMENT_CAME);
	double usual_share =
		(double)thread->ran_ns[MOMENT_DUE] / span_ns(inquiry, MOMENT_BASE, MOMENT_DUE);

	return is_main(thread) && inquiry->seen_ns > (double)inquiry->head->usual_ns &&
	       share > fmax(BUSY_SHARE, 2 * usual_share);
}

static bool is_anything_at_work(const struct inquiry *inquiry, double frame_work_ns)
{
	double most_ns = fmax(inquiry->seen_ns / 2, 2 * frame_work_ns + STRAY_NS), ran_ns = 0;

	FOR_EACH_THREAD (each, inquiry) {
		if (share_of(inquiry, each, DOING_STOP | DOING_DISK | DOING_BLOCK | DOING_GPU) >
		    0.5)
			return true;
		if (each->pid != inquiry->head->pid) {
			if (is_busy_server(inquiry, each))
				return true;
			continue;
		}
		/* Threads may share the work, and one may have work but no CPU. */
		ran_ns += gain(each->ran_ns, MOMENT_DUE, MOMENT_CAME);
		if ((share_of(inquiry, each, DOING_RUN) > 0.5 &&
		     wanted_ns(each, MOMENT_DUE, MOMENT_CAME) > most_ns) ||
		    (is_paced(inquiry, each) && oversleeps(inquiry, each, ROLE_PACED, DOING_TIMER)))
			return true;
	}
	return ran_ns > most_ns;
}

enum idleness rules_find_rest(const struct inquiry *inquiry, int64_t period_ns)
{
	const struct thread_evidence *leader = leader_of(inquiry, inquiry->head->pid);
	double work_ns = 0, drawing_ns;

	if (sleeps_in_select(inquiry->head))
		return IDLENESS_HELD;
	if (!leader || !inquiry->looks || inquiry->head->lacks_threads)
		return IDLENESS_UNKNOWN;
	FOR_EACH_THREAD (each, inquiry) {
		if (each->pid == leader->pid && !never_rests(inquiry, each))
			work_ns += usual_work_ns(inquiry, each);
	}
	if (is_anything_at_work(inquiry, work_ns))
		return IDLENESS_HELD;
	/* What it had waited for may have come just before the first look. */
	drawing_ns = fmax(2 * work_ns, LEAST_SEEN_NS);
	if (doing_at(leader, inquiry->head->looks_ns[0]) != DOING_POLL)
		return inquiry->seen_ns <= drawing_ns ? IDLENESS_UNKNOWN : IDLENESS_HELD;
	if ((1 - share_of(inquiry, leader, DOING_POLL | DOING_RUN)) * inquiry->seen_ns >
	    fmax(inquiry->seen_ns * 3 / 4, drawing_ns))
		return IDLENESS_HELD;
	/* If the frame came while it slept on, then it is not the thread that draws. */
	if (is_known(inquiry->head->to_ns) && !gain(leader->slices, MOMENT_DUE, MOMENT_CAME))
		return IDLENESS_HELD;
	if (!inquiry->was_punctual &&
	    beyond_usual_ns(inquiry->head, wanted_ns(leader, MOMENT_BASE, MOMENT_CAME),
			    wanted_ns(leader, MOMENT_CAME, MOMENT_AFTER)) > inquiry->lost_ns / 2)
		return IDLENESS_HELD;
	return 2 * work_ns < (double)period_ns ? IDLENESS_AT_EASE : IDLENESS_IDLE;
}
