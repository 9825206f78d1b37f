// SPDX-License-Identifier: GPL-2.0
#include <linux/cred.h>
#include <linux/poll.h>
#include <linux/sched.h>

#include "compat.h"
#include "waitlist.h"

#define PS_PROMPT_OWNERS 16
#define PS_PROMPT_GUESTS 2
/* Of the owner's, in one interrupt. Each takes about 2,000 instructions. */
#define PS_PROMPT_WAKE_UPS 8
#define PS_LATE_NS (250 * NSEC_PER_USEC)

static_assert(PRESENTSTAT_MAX_FILE_POLLERS == BITS_PER_LONG);

void ps_queue_init(struct ps_queue *queue)
{
	unsigned int i;

	init_waitqueue_head(&queue->reader);
	for (i = 0; i < ARRAY_SIZE(queue->pollers); i++)
		init_waitqueue_head(&queue->pollers[i]);
}

/* A poller leaves without telling the driver, so this has to look. */
bool ps_queue_has_pollers(struct ps_queue *queue)
{
	unsigned long taken = queue->taken;
	unsigned int i;

	for_each_set_bit(i, &queue->taken, BITS_PER_LONG) {
		/* No lock is needed, since nobody can add a poller meanwhile. */
		if (!waitqueue_active(&queue->pollers[i]))
			__clear_bit(i, &taken);
	}
	WRITE_ONCE(queue->taken, taken);
	return taken;
}

/* Returns false if there is no room. With a @table that does not wait, it only asks. */
bool ps_queue_add_poller(struct ps_queue *queue, struct file *file, struct poll_table_struct *table)
{
	unsigned int i;

	if (ps_queue_has_pollers(queue) && queue->taken == ULONG_MAX)
		return false;

	i = ffz(queue->taken);
	poll_wait(file, &queue->pollers[i], table);
	WRITE_ONCE(queue->taken, queue->taken | BIT(i));
	/* Either ps_queue_taken() sees this poller, or the poller sees why it would be woken. */
	smp_mb();
	return true;
}

static unsigned long ps_queue_taken(const struct ps_queue *queue)
{
	/* Pairs with ps_queue_add_poller(). */
	smp_mb();
	return READ_ONCE(queue->taken);
}

void ps_queue_wake(struct ps_queue *queue)
{
	unsigned long taken = ps_queue_taken(queue);
	unsigned int i;

	wake_up_all(&queue->reader);
	for_each_set_bit(i, &taken, BITS_PER_LONG) {
		wake_up_all(&queue->pollers[i]);
		cond_resched();
	}
}

/* For an interrupt. Takes a wake-up for each sleeper from @budget, or wakes none. */
static bool ps_queue_try_wake(struct ps_queue *queue, unsigned int *budget)
{
	unsigned long taken = ps_queue_taken(queue);
	/* The reader's queue is only counted here; it is woken in any case. */
	unsigned int i, count = hweight_long(taken) + waitqueue_active(&queue->reader);

	if (count > *budget)
		return false;
	*budget -= count;
	wake_up_all(&queue->reader);
	for_each_set_bit(i, &taken, BITS_PER_LONG)
		wake_up_all(&queue->pollers[i]);
	return true;
}

static void ps_link(struct ps_waitlist *list, struct ps_sleeper *sleeper, enum ps_rank rank)
{
	sleeper->rank = rank;
	list_add_tail(&sleeper->link, rank == PS_RANK_LATE ? &list->late : &list->prompt);
	WRITE_ONCE(list->ranked[rank], list->ranked[rank] + 1);
	WRITE_ONCE(list->armed, list->armed + 1);
}

static void ps_unlink(struct ps_waitlist *list, struct ps_sleeper *sleeper)
{
	list_del_init(&sleeper->link);
	WRITE_ONCE(list->ranked[sleeper->rank], list->ranked[sleeper->rank] - 1);
	WRITE_ONCE(list->armed, list->armed - 1);
}

static bool ps_is_owner(const struct ps_waitlist *list, const struct ps_sleeper *sleeper)
{
	return uid_eq(sleeper->uid, READ_ONCE(*list->owner));
}

static bool ps_is_due(const struct ps_waitlist *list, const struct ps_sleeper *sleeper)
{
	return list->closed || sleeper->is_due(sleeper);
}

/* The owner's tasks and pollers share @budget. Guests are few already. */
static bool ps_try_wake(const struct ps_sleeper *sleeper, unsigned int *budget)
{
	if (!sleeper->task)
		return ps_queue_try_wake(sleeper->queue, budget);
	if (sleeper->rank == PS_RANK_OWNER) {
		if (!*budget)
			return false;
		--*budget;
	}
	wake_up_process(sleeper->task);
	return true;
}

static void ps_wake_prompt(struct irq_work *work)
{
	struct ps_waitlist *list = container_of(work, struct ps_waitlist, wake_prompt);
	struct ps_sleeper *sleeper, *next;
	unsigned int budget = PS_PROMPT_WAKE_UPS;
	unsigned long flags;

	spin_lock_irqsave(&list->lock, flags);
	list_for_each_entry_safe(sleeper, next, &list->prompt, link) {
		if (sleeper->rank == PS_RANK_OWNER && !ps_is_owner(list, sleeper)) {
			ps_unlink(list, sleeper);
			ps_link(list, sleeper, PS_RANK_LATE);
		} else if (ps_is_due(list, sleeper)) {
			ps_unlink(list, sleeper);
			if (!ps_try_wake(sleeper, &budget))
				ps_link(list, sleeper, PS_RANK_LATE);
		}
	}
	if (list->ranked[PS_RANK_LATE] && !hrtimer_is_queued(&list->delay))
		hrtimer_start(&list->delay, PS_LATE_NS, HRTIMER_MODE_REL);
	spin_unlock_irqrestore(&list->lock, flags);
}

static enum hrtimer_restart ps_delay_ends(struct hrtimer *timer)
{
	schedule_work(&container_of(timer, struct ps_waitlist, delay)->wake_late);
	return HRTIMER_NORESTART;
}

/* Returns a file that is yet to be woken: an interrupt must not spin on the lock for that. */
static struct ps_sleeper *ps_turn_late(struct ps_waitlist *list)
{
	struct ps_sleeper *sleeper, *file = NULL;

	spin_lock_irq(&list->lock);
	sleeper = list_first_entry_or_null(&list->late, struct ps_sleeper, link);
	if (sleeper && ps_is_due(list, sleeper)) {
		ps_unlink(list, sleeper);
		if (sleeper->task)
			wake_up_process(sleeper->task);
		else
			file = sleeper;
	} else if (sleeper) {
		list_move_tail(&sleeper->link, &list->late);
	}
	spin_unlock_irq(&list->lock);
	return file;
}

/* It turns the list once round, so that the lock can be dropped after each sleeper. */
static void ps_wake_late(struct work_struct *work)
{
	struct ps_waitlist *list = container_of(work, struct ps_waitlist, wake_late);
	unsigned int left;

	for (left = READ_ONCE(list->ranked[PS_RANK_LATE]); left; left--) {
		struct ps_sleeper *file;

		mutex_lock(&list->waking);
		file = ps_turn_late(list);
		if (file)
			ps_queue_wake(file->queue);
		mutex_unlock(&list->waking);
		cond_resched();
	}
}

void ps_waitlist_init(struct ps_waitlist *list, const kuid_t *owner)
{
	spin_lock_init(&list->lock);
	mutex_init(&list->waking);
	INIT_LIST_HEAD(&list->prompt);
	INIT_LIST_HEAD(&list->late);
	list->owner = owner;
	init_irq_work(&list->wake_prompt, ps_wake_prompt);
	hrtimer_setup(&list->delay, ps_delay_ends, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	INIT_WORK(&list->wake_late, ps_wake_late);
}

/* Wakes everybody. Whoever comes later must find out by looking. */
void ps_waitlist_close(struct ps_waitlist *list)
{
	spin_lock_irq(&list->lock);
	list->closed = true;
	spin_unlock_irq(&list->lock);
	ps_waitlist_kick(list);
}

void ps_waitlist_fini(struct ps_waitlist *list)
{
	irq_work_sync(&list->wake_prompt);
	hrtimer_cancel(&list->delay);
	cancel_work_sync(&list->wake_late);
}

/* Waking a file has no bound, since epolls nest, so another user's is always late. */
static enum ps_rank ps_choose_rank(const struct ps_waitlist *list, const struct ps_sleeper *sleeper)
{
	if (ps_is_owner(list, sleeper) && list->ranked[PS_RANK_OWNER] < PS_PROMPT_OWNERS)
		return PS_RANK_OWNER;
	if (sleeper->task && list->ranked[PS_RANK_GUEST] < PS_PROMPT_GUESTS)
		return PS_RANK_GUEST;
	return PS_RANK_LATE;
}

void ps_waitlist_arm(struct ps_waitlist *list, struct ps_sleeper *sleeper)
{
	spin_lock_irq(&list->lock);
	if (list_empty(&sleeper->link)) {
		sleeper->uid = current_euid();
		ps_link(list, sleeper, ps_choose_rank(list, sleeper));
	}
	spin_unlock_irq(&list->lock);
}

/* Once this returns, nothing touches the sleeper. */
void ps_waitlist_disarm(struct ps_waitlist *list, struct ps_sleeper *sleeper)
{
	if (!sleeper->task)
		mutex_lock(&list->waking);
	spin_lock_irq(&list->lock);
	if (!list_empty(&sleeper->link))
		ps_unlink(list, sleeper);
	spin_unlock_irq(&list->lock);
	if (!sleeper->task)
		mutex_unlock(&list->waking);
}
