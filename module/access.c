// SPDX-License-Identifier: GPL-2.0
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/pid.h>
#include <linux/pid_namespace.h>
#include <linux/sched.h>
#include <linux/string.h>
#include <linux/user_namespace.h>

#include "access.h"

struct ps_viewer ps_viewer_current(void)
{
	/* As perfmon_capable(), but an ordinary open is no denial worth auditing. */
	return (struct ps_viewer) {
		.uid = current_euid(),
		.privileged = ns_capable_noaudit(&init_user_ns, CAP_PERFMON) ||
			      ns_capable_noaudit(&init_user_ns, CAP_SYS_ADMIN),
	};
}

/* @owner is invalid for a record that is nobody's. */
bool ps_viewer_sees_history(const struct ps_viewer *viewer, kuid_t owner)
{
	return viewer->privileged || !uid_valid(owner) || uid_eq(viewer->uid, owner);
}

/* Whether @viewer may know of @owner's processes, and of what they do between their commits. */
bool ps_viewer_knows(const struct ps_viewer *viewer, kuid_t owner)
{
	return viewer->privileged || uid_eq(owner, viewer->uid) || uid_eq(owner, GLOBAL_ROOT_UID);
}

/*
 * Returns what @viewer, in @ns, calls the task that had the global pid @nr at
 * @time_ns, or 0 if that is not for it to know.
 */
static u32 ps_viewer_pid(const struct ps_viewer *viewer, struct pid_namespace *ns, u32 nr,
			 kuid_t owner, s64 time_ns)
{
	struct task_struct *task;
	struct pid *pid;

	if (!ps_viewer_knows(viewer, owner))
		return 0;
	if (ns == &init_pid_ns)
		return nr;

	rcu_read_lock();
	pid = find_pid_ns(nr, &init_pid_ns);
	task = pid_task(pid, PIDTYPE_PID);
	/* A task that started later has only inherited the number. */
	nr = task && task->start_time <= time_ns ? pid_nr_ns(pid, ns) : 0;
	rcu_read_unlock();
	return nr;
}

/* Turns a copy of an entry into the record that @viewer gets when it reads from within @ns. */
void ps_viewer_redact(const struct ps_viewer *viewer, struct pid_namespace *ns,
		      struct ps_entry *entry)
{
	struct presentstat_present *present = &entry->present;
	s64 submitted = present->valid & PRESENTSTAT_VALID_SUBMIT ? present->submit_ns :
								    entry->header.time_ns;

	if (entry->header.type != PRESENTSTAT_RECORD_PRESENT)
		return;

	if (present->valid & PRESENTSTAT_VALID_PROCESS)
		present->pid = ps_viewer_pid(viewer, ns, present->pid, entry->uid, submitted);
	if (!present->pid) {
		present->valid &= ~PRESENTSTAT_VALID_PROCESS;
		memset(present->comm, 0, sizeof(present->comm));
		memset(&entry->cpu, 0, sizeof(entry->cpu));
	}

	if (present->valid & PRESENTSTAT_VALID_COMPLETER)
		present->completer_tid = ps_viewer_pid(viewer, ns, present->completer_tid,
						       entry->completer_uid, present->completed_ns);
	if (!present->completer_tid)
		present->valid &= ~PRESENTSTAT_VALID_COMPLETER;
}

void ps_viewer_redact_report(const struct ps_viewer *viewer, struct pid_namespace *ns,
			     struct presentstat_report_record *record, kuid_t owner)
{
	record->pid = ps_viewer_pid(viewer, ns, record->pid, owner, record->header.time_ns);
	record->valid = record->pid ? PRESENTSTAT_VALID_PROCESS : 0;
	if (!record->pid)
		memset(record->comm, 0, sizeof(record->comm));
}

void ps_viewer_redact_probe(const struct ps_viewer *viewer, struct pid_namespace *ns,
			    struct ps_probe *probe)
{
	struct presentstat_probe *facts = &probe->facts;

	facts->pid = ps_viewer_pid(viewer, ns, facts->pid, probe->uid, facts->from_ns);
	if (!facts->pid)
		memset(facts->comm, 0, sizeof(facts->comm));
	/* That leaves the wait, which the submitter could have timed for itself. */
	if (!ps_viewer_knows(viewer, probe->uid))
		facts->from_ns = facts->to_ns - facts->held_ns;
}
