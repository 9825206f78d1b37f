// SPDX-License-Identifier: GPL-2.0
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/fs.h>
#include <linux/mutex.h>
#include <linux/presentstat.h>
#include <linux/slab.h>
#include <linux/user_namespace.h>

#include "account.h"
#include "review.h"

/**
 * struct ps_account - a user who has files open
 * @link: in ps_accounts
 * @uid: the user
 * @files: how many; guarded by ps_accounts_lock
 * @waiters: how many tasks sleep in calls on them
 */
struct ps_account {
	struct list_head link;
	kuid_t uid;
	unsigned int files;
	atomic_t waiters;
};

static LIST_HEAD(ps_accounts);
static DEFINE_MUTEX(ps_accounts_lock);

/* A user namespace gives its maker many uids, but not many accounts. */
static kuid_t ps_payer(const struct cred *cred)
{
	const struct user_namespace *ns;
	kuid_t uid = cred->euid;

	for (ns = cred->user_ns; ns != &init_user_ns; ns = ns->parent)
		if (!uid_eq(ns->owner, GLOBAL_ROOT_UID))
			uid = ns->owner;
	return uid;
}

static struct ps_account *ps_find_account(kuid_t uid)
{
	struct ps_account *account;

	list_for_each_entry(account, &ps_accounts, link)
		if (uid_eq(account->uid, uid))
			return account;

	account = kzalloc(sizeof(*account), GFP_KERNEL);
	if (!account)
		return NULL;
	account->uid = uid;
	list_add(&account->link, &ps_accounts);
	return account;
}

static struct ps_account *ps_charge_file(kuid_t uid)
{
	struct ps_account *account;

	mutex_lock(&ps_accounts_lock);
	account = ps_find_account(uid);
	if (!account)
		account = ERR_PTR(-ENOMEM);
	else if (account->files == PRESENTSTAT_MAX_USER_FILES)
		account = ERR_PTR(-EDQUOT);
	else
		account->files++;
	mutex_unlock(&ps_accounts_lock);
	return account;
}

static void ps_uncharge_file(struct ps_account *account)
{
	mutex_lock(&ps_accounts_lock);
	if (!--account->files) {
		list_del(&account->link);
		kfree(account);
	}
	mutex_unlock(&ps_accounts_lock);
}

int ps_grant_open(struct ps_grant *grant, struct file *file,
		  void (*set_denied)(struct ps_grant *grant, bool denied))
{
	struct ps_account *account = ps_charge_file(ps_payer(file->f_cred));
	int ret;

	if (IS_ERR(account))
		return PTR_ERR(account);

	*grant = (struct ps_grant) {
		.account = account,
		.file = file,
		.revocable = !ns_capable_noaudit(&init_user_ns, CAP_DAC_OVERRIDE),
		.set_denied = set_denied,
	};
	ret = grant->revocable ? ps_review_add(grant) : 0;
	if (ret)
		ps_uncharge_file(account);
	return ret;
}

void ps_grant_close(struct ps_grant *grant)
{
	if (grant->revocable)
		ps_review_remove(grant);
	ps_uncharge_file(grant->account);
}

int ps_grant_add_waiter(struct ps_grant *grant)
{
	return atomic_add_unless(&grant->account->waiters, 1, PRESENTSTAT_MAX_USER_WAITERS) ?
		       0 : -EDQUOT;
}

void ps_grant_remove_waiter(struct ps_grant *grant)
{
	atomic_dec(&grant->account->waiters);
}
