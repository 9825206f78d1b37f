/* SPDX-License-Identifier: MIT */
/* Beside presentstat_now_ns(), which the helpers also have from here. */
#ifndef COMMON_CLOCK_H
#define COMMON_CLOCK_H

#include "common/units.h"

int64_t ps_deadline(int64_t now_ns, int64_t timeout_ns);
void ps_sleep_until(int64_t time_ns);

#endif
