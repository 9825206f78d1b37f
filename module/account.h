/* SPDX-License-Identifier: GPL-2.0 */
/* What each user holds, on all cards together. */
#ifndef PS_ACCOUNT_H
#define PS_ACCOUNT_H

#include <linux/list.h>

struct file;
struct ps_account;

/**
 * struct ps_grant - an open file, as its opener's account knows it
 * @account: the opener's
 * @link: in the list of those that are revocable
 * @file: the file
 * @revocable: a change to the node's permissions can take its access away
 * @denied: its opener could not open the node now
 * @set_denied: changes @denied. It must not wait for anything that a user can hold up.
 */
struct ps_grant {
	struct ps_account *account;
	struct list_head link;
	struct file *file;
	bool revocable;
	bool denied;
	void (*set_denied)(struct ps_grant *grant, bool denied);
};

/* Both give -EDQUOT at the user's limit. */
int ps_grant_open(struct ps_grant *grant, struct file *file,
		  void (*set_denied)(struct ps_grant *grant, bool denied));
int ps_grant_add_waiter(struct ps_grant *grant);

void ps_grant_remove_waiter(struct ps_grant *grant);
void ps_grant_close(struct ps_grant *grant);

#endif
