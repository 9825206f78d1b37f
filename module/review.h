/* SPDX-License-Identifier: GPL-2.0 */
/* Stops an open file while its opener could not open the node again. */
#ifndef PS_REVIEW_H
#define PS_REVIEW_H

struct ps_grant;

int ps_review_init(void);
void ps_review_exit(void);

int ps_review_add(struct ps_grant *grant);
void ps_review_remove(struct ps_grant *grant);

#endif
