/* SPDX-License-Identifier: MIT */
/* The page's list of hitches, in which each opens into its chain and its threads. */
#ifndef CLI_VIEW_DETAIL_H
#define CLI_VIEW_DETAIL_H

#include "cli/util/buffer.h"
#include "cli/view/hitch.h"

/* The id of a hitch in the page, from the number of its list and its place there. */
#define DETAIL_ID "hitch-%d-%d"

/* @hitches have been settled, and there are some. */
void detail_write(struct buffer *out, const struct summary *summary, const struct hitches *hitches);

#endif
