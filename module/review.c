// SPDX-License-Identifier: GPL-2.0
#include <linux/cred.h>
#include <linux/fs.h>
#include <linux/fsnotify_backend.h>
#include <linux/mount.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "account.h"
#include "review.h"

/**
 * struct ps_watch - an inode whose permissions some file's access depends on
 * @mark: fsnotify detaches it if the inode goes away
 * @link: in ps_watches
 * @inode: only compared, and only while @mark is attached
 * @needed: the running review has come across it
 */
struct ps_watch {
	struct fsnotify_mark mark;
	struct list_head link;
	const struct inode *inode;
	bool needed;
};

/* The lock guards both lists, and changes to a grant's denial. */
static LIST_HEAD(ps_revocable);
static LIST_HEAD(ps_watches);
static DEFINE_MUTEX(ps_review_lock);
static struct fsnotify_group *ps_watch_group;

static int ps_watch_inode(struct inode *inode)
{
	struct ps_watch *watch;
	int ret;

	list_for_each_entry(watch, &ps_watches, link) {
		if (watch->inode == inode &&
		    (READ_ONCE(watch->mark.flags) & FSNOTIFY_MARK_FLAG_ATTACHED)) {
			watch->needed = true;
			return 0;
		}
	}

	watch = kzalloc(sizeof(*watch), GFP_KERNEL);
	if (!watch)
		return -ENOMEM;
	watch->inode = inode;
	watch->needed = true;
	fsnotify_init_mark(&watch->mark, ps_watch_group);
	/* FS_ATTRIB covers the mode, the owner, ACLs, labels and the link count. */
	watch->mark.mask = FS_ATTRIB | FS_MOVE_SELF;
	ret = fsnotify_add_inode_mark(&watch->mark, inode, 0);
	if (ret)
		fsnotify_put_mark(&watch->mark);
	else
		list_add(&watch->link, &ps_watches);
	return ret;
}

/* The watch comes first, or a change between the two would be missed. */
static int ps_watch_and_check(const struct path *path, int mask)
{
	return ps_watch_inode(d_inode(path->dentry)) ?: path_permission(path, mask);
}

/*
 * Returns 0 if the opener could open the node again, from the root of its mount.
 * Whatever could change the answer is watched from then on.
 */
static int ps_check_access(const struct file *file)
{
	struct path path = { .mnt = file->f_path.mnt, .dentry = dget(file->f_path.dentry) };
	const struct cred *own = override_creds(file->f_cred);
	/* Not by f_mode, which is empty for a file that was opened for ioctls alone. */
	int ret = ps_watch_and_check(&path, ACC_MODE(file->f_flags));

	if (!ret && !file_inode(file)->i_nlink)
		ret = -ENOENT;
	while (!ret && path.dentry != path.mnt->mnt_root && !IS_ROOT(path.dentry)) {
		struct dentry *child = path.dentry;

		path.dentry = dget_parent(child);
		dput(child);
		ret = ps_watch_and_check(&path, MAY_EXEC);
		cond_resched();
	}
	revert_creds(own);
	dput(path.dentry);
	return ret;
}

static void ps_review(struct work_struct *work)
{
	struct ps_watch *watch, *next;
	struct ps_grant *grant;

	mutex_lock(&ps_review_lock);
	list_for_each_entry(watch, &ps_watches, link)
		watch->needed = false;

	list_for_each_entry(grant, &ps_revocable, link) {
		bool denied = ps_check_access(grant->file);

		if (denied != grant->denied)
			grant->set_denied(grant, denied);
		cond_resched();
	}

	list_for_each_entry_safe(watch, next, &ps_watches, link) {
		if (watch->needed)
			continue;
		list_del(&watch->link);
		fsnotify_destroy_mark(&watch->mark, ps_watch_group);
		fsnotify_put_mark(&watch->mark);
	}
	mutex_unlock(&ps_review_lock);
}

static DECLARE_WORK(ps_review_work, ps_review);

static void ps_review_and_wait(void)
{
	schedule_work(&ps_review_work);
	flush_work(&ps_review_work);
}

/*
 * Whoever changes the permissions waits for the review, so files have stopped
 * before the next user gets the display. It runs in a worker because the check
 * also asks the current task's device cgroup, and logind's refuses the node.
 */
static int ps_inode_changed(struct fsnotify_mark *mark, u32 mask, struct inode *inode,
			    struct inode *dir, const struct qstr *name, u32 cookie)
{
	ps_review_and_wait();
	return 0;
}

static void ps_free_watch(struct fsnotify_mark *mark)
{
	kfree(container_of(mark, struct ps_watch, mark));
}

static const struct fsnotify_ops ps_watch_ops = {
	.handle_inode_event = ps_inode_changed,
	.free_mark = ps_free_watch,
};

/* It checks again, since REOPEN has made no check, and open()'s came before the watches. */
int ps_review_add(struct ps_grant *grant)
{
	int ret;

	mutex_lock(&ps_review_lock);
	ret = ps_check_access(grant->file);
	if (!ret)
		list_add(&grant->link, &ps_revocable);
	mutex_unlock(&ps_review_lock);
	return ret;
}

/* After the last file, a review drops the watches. */
void ps_review_remove(struct ps_grant *grant)
{
	mutex_lock(&ps_review_lock);
	list_del(&grant->link);
	if (list_empty(&ps_revocable))
		schedule_work(&ps_review_work);
	mutex_unlock(&ps_review_lock);
}

int ps_review_init(void)
{
	ps_watch_group = fsnotify_alloc_group(&ps_watch_ops, 0);
	return PTR_ERR_OR_ZERO(ps_watch_group);
}

void ps_review_exit(void)
{
	/* No file is open, so this drops any watch that a refused open() has left. */
	ps_review_and_wait();
	/* A mark is freed only once no event is being handled for it. */
	fsnotify_wait_marks_destroyed();
	fsnotify_put_group(ps_watch_group);
}
