/* SPDX-License-Identifier: GPL-2.0 */
/* Who sees what. Screen timing can betray typing, and a process name what somebody runs. */
#ifndef PS_ACCESS_H
#define PS_ACCESS_H

#include "delays.h"

struct pid_namespace;

/* The opener of a node: passing the file on passes these rights on, and no others. */
struct ps_viewer {
	kuid_t uid;
	bool privileged;
};

struct ps_viewer ps_viewer_current(void);
bool ps_viewer_sees_history(const struct ps_viewer *viewer, kuid_t owner);
bool ps_viewer_knows(const struct ps_viewer *viewer, kuid_t owner);
void ps_viewer_redact(const struct ps_viewer *viewer, struct pid_namespace *ns,
		      struct ps_entry *entry);
void ps_viewer_redact_report(const struct ps_viewer *viewer, struct pid_namespace *ns,
			     struct presentstat_report_record *record, kuid_t owner);
void ps_viewer_redact_probe(const struct ps_viewer *viewer, struct pid_namespace *ns,
			    struct ps_probe *probe);

#endif
