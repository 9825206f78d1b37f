// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/socket.h>

#include "cli/sampler/program.h"
#include "cli/sampler/proc.h"
#include "cli/sampler/sampler.h"
#include "helpers/journal/greeting.h"

/* In files read. That is about a hundredth of a CPU, and a hitch takes a few hundred. */
#define WORK_PER_S 4000
#define MOST_SAVED_WORK 12000
/* So that a helper that never falls silent cannot keep us from the rest. */
#define MOST_MESSAGES 256

struct sampler {
	struct evidence_sink sink;
	int sockets[EAR_COUNT];
	bool has_begun;
	/* What it may still do, as of when. */
	int64_t allowance, allowance_ns;
	struct program programs[EAR_COUNT][BEAT_PROGRAMS];
};

struct sampler *sampler_new(event_sink *sink, void *data)
{
	struct sampler *sampler = must(calloc(1, sizeof(*sampler)));

	sampler->sink = (struct evidence_sink){ sink, data };
	for (enum sampler_ear ear = 0; ear < EAR_COUNT; ear++)
		sampler->sockets[ear] = -1;
	return sampler;
}

static bool can_afford_more(struct sampler *sampler, int64_t now_ns)
{
	int64_t earned = (now_ns - sampler->allowance_ns) / (NS_PER_S / WORK_PER_S);

	sampler->allowance = MIN(sampler->allowance - proc_work + earned, MOST_SAVED_WORK);
	sampler->allowance_ns += earned * (NS_PER_S / WORK_PER_S);
	proc_work = 0;
	return sampler->allowance > 0;
}

static void take_message(struct sampler *sampler, enum sampler_ear ear,
			 const struct beat_message *message)
{
	/* Not before the program has started, which would inherit these. */
	if (!sampler->has_begun) {
		helper_lift_file_limit();
		helper_ask_for_short_slices();
		sampler->has_begun = true;
	}
	program_hear(&sampler->programs[ear][message->place % BEAT_PROGRAMS], &sampler->sink,
		     message, can_afford_more(sampler, presentstat_now_ns()));
}

/* Returns false if the helper has gone. */
static bool hear(struct sampler *sampler, enum sampler_ear ear)
{
	struct beat_message message;

	for (int left = MOST_MESSAGES; left && sampler->sockets[ear] >= 0; left--) {
		ssize_t size = recv(sampler->sockets[ear], &message, sizeof(message), MSG_DONTWAIT);

		if (size != sizeof(message))
			return size > 0 || (size < 0 && errno == EAGAIN);
		take_message(sampler, ear, &message);
	}
	return true;
}

void sampler_listen(struct sampler *sampler, enum sampler_ear ear, int socket)
{
	if (!sampler)
		return;
	hear(sampler, ear);
	for (int i = 0; i < BEAT_PROGRAMS; i++)
		program_end(&sampler->programs[ear][i], &sampler->sink);
	sampler->sockets[ear] = socket;
}

void sampler_free(struct sampler *sampler)
{
	for (enum sampler_ear ear = 0; ear < EAR_COUNT; ear++)
		sampler_listen(sampler, ear, -1);
	free(sampler);
}

int64_t sampler_prepare(const struct sampler *sampler, struct pollfd fds[EAR_COUNT])
{
	int64_t due_ns = INT64_MAX;

	for (enum sampler_ear ear = 0; ear < EAR_COUNT; ear++) {
		fds[ear] = (struct pollfd){ .fd = sampler ? sampler->sockets[ear] : -1,
					    .events = POLLIN };
		for (int i = 0; sampler && i < BEAT_PROGRAMS; i++)
			due_ns = MIN(due_ns, sampler->programs[ear][i].next_ns ?: INT64_MAX);
	}
	return due_ns;
}

void sampler_serve(struct sampler *sampler, const struct pollfd fds[EAR_COUNT])
{
	for (enum sampler_ear ear = 0; sampler && ear < EAR_COUNT; ear++) {
		if ((!fds || fds[ear].revents) && !hear(sampler, ear))
			sampler_listen(sampler, ear, -1);
		for (int i = 0; i < BEAT_PROGRAMS; i++)
			program_go_on(&sampler->programs[ear][i], &sampler->sink);
	}
}

bool sampler_owes(const struct sampler *sampler, int64_t pid, int64_t time_ns)
{
	for (enum sampler_ear ear = 0; sampler && ear < EAR_COUNT; ear++) {
		for (int i = 0; i < BEAT_PROGRAMS; i++) {
			if (program_owes(&sampler->programs[ear][i], pid, time_ns))
				return true;
		}
	}
	return false;
}
