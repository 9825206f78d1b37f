// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <stdlib.h>
#include <sys/param.h>

#include "cli/sampler/proc.h"
#include "cli/sampler/scan.h"
#include "cli/util/buffer.h"
#include "cli/util/text.h"
#include "common/units.h"

#define MAX_PROCESSES 4096
/* Only those that ran for so long get their names read, and only so many of them. */
#define NAMED_NS NS_PER_MS
#define MAX_NAMED 256

struct scanned {
	pid_t pid;
	int64_t ran_ns;
};

void scan_take(struct scan *scan)
{
	DIR *directory = opendir("/proc");
	const struct dirent *entry;

	scan->count = 0;
	while (directory && scan->count <= MAX_PROCESSES && (entry = readdir(directory))) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);

		scan->at = array_grow(scan->at, scan->count, &scan->capacity, sizeof(*scan->at));
		if (pid > 0)
			scan->at[scan->count++] = (struct scanned){ pid, process_ran_ns(pid) };
	}
	proc_work += (int64_t)scan->count;
	if (scan->count > MAX_PROCESSES)
		scan->count = 0;
	if (directory)
		closedir(directory);
}

void scan_free(struct scan *scan)
{
	free(scan->at);
	*scan = (struct scan){};
}

static int by_pid(const void *one, const void *other)
{
	return ((const struct scanned *)one)->pid - ((const struct scanned *)other)->pid;
}

/* /proc lists them in order. */
static int64_t ran_by(const struct scan *scan, const struct scanned *process, int64_t otherwise_ns)
{
	const struct scanned *found =
		scan->count ? bsearch(process, scan->at, scan->count, sizeof(*found), by_pid) :
			      NULL;

	return found && found->ran_ns >= 0 ? found->ran_ns : otherwise_ns;
}

static struct process_evidence *namesake_of(pid_t pid, struct process_evidence *all, int *count)
{
	const char *text = proc_read_once(proc_open("/proc/%d/comm", pid));
	struct process_evidence *found = all;
	char name[NAME_SIZE];

	text_copy(name, sizeof(name), strndupa(text, MAX(strlen(text), 1) - 1));
	while (found < all + *count && strcmp(found->comm, name) != 0)
		found++;
	if (found == all + *count) {
		*found = (struct process_evidence){};
		memcpy(found->comm, name, sizeof(name));
		++*count;
	}
	return found;
}

int scan_find_rivals(const struct scan scans[MOMENT_COUNT], const struct evidence *evidence,
		     double least_ns, struct process_evidence rivals[MAX_RIVALS])
{
	const struct scan *came = &scans[MOMENT_CAME];
	struct process_evidence all[MAX_NAMED];
	int named = 0, names = 0, count = 0;

	for (size_t i = 0; i < came->count && scans[MOMENT_BASE].count; i++) {
		const struct scanned *each = &came->at[i];
		int64_t ran_ns = each->ran_ns - ran_by(&scans[MOMENT_BASE], each, 0);
		struct process_evidence *sum;

		if (ran_ns < NAMED_NS)
			continue;
		if (++named > MAX_NAMED)
			return 0;
		sum = namesake_of(each->pid, all, &names);
		sum->ran_ns += ran_ns;
		sum->after_ns += MAX(ran_by(&scans[MOMENT_AFTER], each, 0) - each->ran_ns, 0);
	}
	for (int i = 0; i < names && count < MAX_RIVALS; i++) {
		if (all[i].comm[0] && beyond_usual_ns(evidence, (double)all[i].ran_ns,
						      (double)all[i].after_ns) >= least_ns)
			rivals[count++] = all[i];
	}
	return count;
}
