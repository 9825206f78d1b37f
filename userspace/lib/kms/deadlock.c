// SPDX-License-Identifier: MIT
#include <sys/param.h>
#include <sys/stat.h>

#include "kms/deadlock.h"

/* A render thread may compile shaders for seconds before its first present. */
#define PATIENCE_NS INT64_C(10000000000)

void ps_presenters_add(struct ps_presenters *presenters, int64_t now_ns)
{
	if (presenters->called_ns && !pthread_equal(presenters->thread, pthread_self()))
		presenters->several = true;
	presenters->thread = pthread_self();
	presenters->called_ns = now_ns;
}

/* The directory has two links, and one for each thread. Without /proc, assume company. */
static bool is_only_thread(bool threaded)
{
	struct stat tasks;

	return !stat("/proc/self/task", &tasks) && tasks.st_nlink == 3u + threaded;
}

bool ps_is_deadlock(enum ps_need need, const struct ps_presenters *presenters, bool threaded,
		    int64_t since_ns, int64_t now_ns)
{
	bool another_presents =
		presenters->several || !pthread_equal(presenters->thread, pthread_self());

	if (is_only_thread(threaded))
		return true;
	if (another_presents && need != PS_NEED_RETRY)
		return false;
	/* The other threads may be a GPU driver's, which know nothing of the queue. */
	return now_ns - MAX(since_ns, presenters->called_ns) >= PATIENCE_NS;
}
