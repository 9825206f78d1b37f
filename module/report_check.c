// SPDX-License-Identifier: GPL-2.0
#include <linux/errno.h>
#include <linux/sched.h>
#include <linux/string.h>

#include "report.h"

#define PS_DRIVER_STEPS 0x100

int ps_report_check_size(const struct presentstat_frame_report *report)
{
	if (report->step_count > PRESENTSTAT_MAX_STEPS)
		return -E2BIG;
	return report->size == PRESENTSTAT_REPORT_SIZE(report->step_count) ? 0 : -EINVAL;
}

static bool ps_is_time(s64 time_ns)
{
	return time_ns >= 0 && time_ns <= PRESENTSTAT_MAX_REPORT_NS;
}

static bool ps_is_driver_step(u32 type, u32 first)
{
	return type - first < PS_DRIVER_STEPS;
}

/* Returns the start type of the pair that @type belongs to, or 0. */
static u32 ps_start_of(u32 type)
{
	if (type >= PRESENTSTAT_STEP_CONVERT_START && type <= PRESENTSTAT_STEP_MUX_END)
		return (type - 1) | 1;
	if (ps_is_driver_step(type, PRESENTSTAT_STEP_DRIVER_START))
		return type;
	if (ps_is_driver_step(type, PRESENTSTAT_STEP_DRIVER_END))
		return type - PS_DRIVER_STEPS;
	return 0;
}

/* Of the pair that begins with @start, how many are under way just after @time_ns. */
static int ps_under_way(const struct presentstat_frame_report *report, u32 start, s64 time_ns)
{
	const struct presentstat_step *step;
	int count = 0;

	for (step = report->steps; step < report->steps + report->step_count; step++)
		if (step->time_ns <= time_ns && ps_start_of(step->type) == start)
			count += step->type == start ? 1 : -1;
	return count;
}

static bool ps_step_is_valid(const struct presentstat_frame_report *report,
			     const struct presentstat_step *step)
{
	u32 start = ps_start_of(step->type);

	if (step->padding || !ps_is_time(step->time_ns))
		return false;
	if (!start)
		return ps_is_driver_step(step->type, PRESENTSTAT_STEP_DRIVER_POINT);
	return ps_under_way(report, start, step->time_ns) >= 0 &&
	       !ps_under_way(report, start, S64_MAX);
}

static bool ps_times_are_valid(const struct presentstat_frame_report *report)
{
	return ps_is_time(report->acquire_ns) && ps_is_time(report->send_start_ns) &&
	       ps_is_time(report->send_stop_ns) && ps_is_time(report->send_complete_ns) &&
	       !report->send_start_ns == !report->send_stop_ns &&
	       report->send_stop_ns >= report->send_start_ns &&
	       (!report->send_complete_ns || report->send_complete_ns >= report->send_start_ns);
}

/* For a report whose size has passed. */
int ps_report_check(const struct presentstat_frame_report *report, u64 submitted_id)
{
	unsigned int i;

	if (report->status < PRESENTSTAT_FRAME_COMPLETED ||
	    report->status > PRESENTSTAT_FRAME_ERROR ||
	    (report->flags & ~PRESENTSTAT_REPORT_REDUCED_COLOR) ||
	    report->slice >= report->slices || !ps_times_are_valid(report) ||
	    memchr_inv(report->padding, 0, sizeof(report->padding)))
		return -EINVAL;
	for (i = 0; i < report->step_count; i++) {
		if (!ps_step_is_valid(report, &report->steps[i]))
			return -EINVAL;
		/* Each step is held against all the others. */
		cond_resched();
	}
	return report->id && report->id <= submitted_id ? 0 : -ENOENT;
}
