// SPDX-License-Identifier: GPL-2.0
/* The pure parts of the module, compiled again so that the module need export nothing. */
#include <linux/module.h>

#include "../module/access.c"
#include "../module/delays.c"
#include "../module/report_check.c"
#include "../module/report_ring.c"
#include "../module/ring.c"
#include "../module/tracker.c"

MODULE_DESCRIPTION("KUnit tests of presentstat");
MODULE_LICENSE("GPL");
