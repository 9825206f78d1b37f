/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Who waits for one CRTC. The compositor's event is sent in the same interrupt,
 * so only a few sleepers are woken there. The rest are woken by a work item, once
 * the compositor has had its turn.
 */
#ifndef PS_WAITLIST_H
#define PS_WAITLIST_H

#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/mutex.h>
#include <linux/presentstat.h>
#include <linux/spinlock.h>
#include <linux/uidgid.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

struct file;
struct poll_table_struct;

enum ps_rank {
	PS_RANK_OWNER,	/* of the user who drives the display */
	PS_RANK_GUEST,	/* a task of another user */
	PS_RANK_LATE,
	PS_RANKS
};

/**
 * struct ps_queue - who waits on one file
 * @taken: the entries of @pollers that may be in use
 * @reader: the one blocked read() whose turn it is
 * @pollers: one poll or epoll each. A wait queue is woken whole with interrupts
 *	off, so a crowd on one would hold up every task on that CPU.
 */
struct ps_queue {
	unsigned long taken;
	wait_queue_head_t reader;
	wait_queue_head_t pollers[PRESENTSTAT_MAX_FILE_POLLERS];
};

/**
 * struct ps_sleeper - a task or a polled file; each arming wakes it once at most
 * @link: in a list while it is armed, else empty
 * @task: whom to wake; NULL to wake @queue
 * @queue: a file's pollers and readers
 * @is_due: whether what it waits for may have come. Runs in interrupts.
 * @uid: who armed it
 * @rank: how soon it is woken
 */
struct ps_sleeper {
	struct list_head link;
	struct task_struct *task;
	struct ps_queue *queue;
	bool (*is_due)(const struct ps_sleeper *sleeper);
	kuid_t uid;
	enum ps_rank rank;
};

/**
 * struct ps_waitlist - the sleepers of one CRTC
 * @lock: guards the lists, the counts and @closed
 * @prompt: those that are woken in the interrupt
 * @late: all others
 * @armed: how many there are in all
 * @ranked: and of each rank
 * @closed: everybody is due
 * @owner: where to read who drives the display
 * @wake_prompt: leaves the hook, in which nobody may be woken
 * @delay: from then until @wake_late
 * @wake_late: goes through @late
 * @waking: keeps a file from closing while @wake_late wakes it, without @lock
 */
struct ps_waitlist {
	spinlock_t lock;
	struct list_head prompt;
	struct list_head late;
	unsigned int armed;
	unsigned int ranked[PS_RANKS];
	bool closed;
	const kuid_t *owner;
	struct irq_work wake_prompt;
	struct hrtimer delay;
	struct work_struct wake_late;
	struct mutex waking;
};

void ps_queue_init(struct ps_queue *queue);
/* The caller serialises these two. */
bool ps_queue_add_poller(struct ps_queue *queue, struct file *file,
			 struct poll_table_struct *table);
bool ps_queue_has_pollers(struct ps_queue *queue);
/* May sleep. */
void ps_queue_wake(struct ps_queue *queue);

void ps_waitlist_init(struct ps_waitlist *list, const kuid_t *owner);
void ps_waitlist_close(struct ps_waitlist *list);
void ps_waitlist_fini(struct ps_waitlist *list);
void ps_waitlist_arm(struct ps_waitlist *list, struct ps_sleeper *sleeper);
void ps_waitlist_disarm(struct ps_waitlist *list, struct ps_sleeper *sleeper);

/* Safe in a hook, where wake_up() is not. */
static inline void ps_waitlist_kick(struct ps_waitlist *list)
{
	irq_work_queue(&list->wake_prompt);
}

/* For a change under a lock that sleepers take, to look, after they are armed. */
static inline void ps_waitlist_changed(struct ps_waitlist *list)
{
	if (READ_ONCE(list->armed))
		ps_waitlist_kick(list);
}

#endif
