// SPDX-License-Identifier: GPL-2.0
#include <linux/cred.h>
#include <linux/nospec.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>
#include <linux/uaccess.h>

#include "reader.h"
#include "report.h"
#include "search.h"

/* Each byte is fetched once, so what is stored is what was checked. */
static int ps_copy_report(struct presentstat_frame_report *report,
			  const struct presentstat_frame_report __user *user)
{
	size_t count;
	int ret;

	if (copy_from_user(report, user, PRESENTSTAT_REPORT_SIZE(0)))
		return -EFAULT;
	ret = ps_report_check_size(report);
	if (ret)
		return ret;

	count = array_index_nospec(report->step_count, PRESENTSTAT_MAX_STEPS + 1);
	if (copy_from_user(report->steps, user->steps, count * sizeof(*report->steps)))
		return -EFAULT;
	return 0;
}

static bool ps_may_report(const struct ps_reader *reader, const struct ps_crtc *crtc,
			  kuid_t submitter)
{
	const struct ps_viewer *viewer = &reader->viewer;

	return !ps_reader_is_denied(reader) &&
	       (viewer->privileged || uid_eq(viewer->uid, submitter) ||
		uid_eq(viewer->uid, READ_ONCE(crtc->grabber)));
}

/*
 * Readers add up the reports of a frame, so all must come from one reporter: one
 * file, or one process. Another takes over only at a frame that is past all
 * reported ones, and that the last reporter cannot report.
 */
static int ps_become_reporter(struct ps_crtc *crtc, const struct ps_reader *reader, u64 id,
			      kuid_t submitter)
{
	struct ps_reporter *reporter = &crtc->reporter;
	pid_t pid = task_tgid_nr(current);

	if (reader != reporter->reader && pid != reporter->pid) {
		if (id <= reporter->highest_id ||
		    (reporter->reader && ps_may_report(reporter->reader, crtc, submitter)))
			return -EBUSY;
		reporter->taken_id = reporter->highest_id;
	}
	if (id <= reporter->taken_id)
		return -EBUSY;

	reporter->reader = reader;
	reporter->pid = pid;
	reporter->highest_id = max(reporter->highest_id, id);
	return 0;
}

void ps_report_resign(struct ps_reader *reader)
{
	struct ps_crtc *crtc;

	ps_for_each_crtc(reader->card, crtc) {
		mutex_lock(&crtc->report_lock);
		if (crtc->reporter.reader == reader)
			crtc->reporter.reader = NULL;
		mutex_unlock(&crtc->report_lock);
	}
}

static int ps_store_report(struct ps_reader *reader, struct presentstat_report_record *record)
{
	struct ps_crtc *crtc = ps_card_crtc(reader->card, record->report.crtc_id);
	int ret = ps_report_check(&record->report,
				  crtc ? READ_ONCE(crtc->tracker.stats.submitted_id) : 0);
	kuid_t submitter;

	if (ret || !crtc)
		return ret ?: -ENOENT;
	submitter = ps_search_submitter(crtc, record->report.id);
	if (!ps_may_report(reader, crtc, submitter))
		return -EPERM;

	record->header.type = PRESENTSTAT_RECORD_FRAME_REPORT;
	record->header.size = offsetof(typeof(*record), report) + record->report.size;
	record->header.crtc_id = record->report.crtc_id;
	record->pid = task_tgid_nr(current);
	get_task_comm(record->comm, current->group_leader);

	mutex_lock(&crtc->report_lock);
	record->header.time_ns = ktime_get_ns();
	ret = ps_become_reporter(crtc, reader, record->report.id, submitter) ?:
	      ps_report_ring_push(&crtc->reports, record, current_euid());
	mutex_unlock(&crtc->report_lock);
	if (!ret)
		ps_waitlist_changed(&crtc->waitlist);
	return ret;
}

int ps_report_frame(struct ps_reader *reader, const struct presentstat_frame_report __user *user)
{
	struct presentstat_report_record *record = kzalloc(sizeof(*record), GFP_KERNEL);
	int ret;

	if (!record)
		return -ENOMEM;
	ret = ps_copy_report(&record->report, user) ?: ps_store_report(reader, record);
	kfree(record);
	/* The copy can outlast the access, and another error would tell which ids exist. */
	return ret && ps_reader_is_denied(reader) ? -EACCES : ret;
}
