/* SPDX-License-Identifier: MIT */
/* Takes one program through the moments of each late frame, and gives the evidence. */
#ifndef CLI_SAMPLER_PROGRAM_H
#define CLI_SAMPLER_PROGRAM_H

#include "cli/sampler/quota.h"
#include "cli/sampler/scan.h"
#include "cli/sampler/threads.h"
#include "common/units.h"
#include "helpers/beat.h"

struct evidence_sink {
	event_sink *take;
	void *data;
};

/* Zeroed, it follows nothing. */
struct program {
	/* The program's own first. */
	struct threads processes[1 + BEAT_SERVERS];
	struct quota quota;
	int64_t quota_found_ns;
	/* Only until then, after a wait for a CPU. */
	int64_t scans_until_ns;
	struct scan scans[MOMENT_COUNT];

	enum {
		STEP_NO_BASE,
		STEP_BASED,
		STEP_LOOKING,
		STEP_AFTERMATH
	} step;
	/* When program_go_on() has something to do, or 0. */
	int64_t next_ns;
	/* Its frames and its throttling are totals, until it is given. */
	struct evidence evidence;
	int looks;
	/* Of the latest message. */
	int64_t frames;
	/* Late frames since the last evidence that there was no allowance for. */
	int64_t skipped;
};

/* Unless it @may_work, it only finishes what it has begun. */
void program_hear(struct program *program, const struct evidence_sink *sink,
		  const struct beat_message *message, bool may_work);
void program_go_on(struct program *program, const struct evidence_sink *sink);
/* Gives what it has, and frees all. */
void program_end(struct program *program, const struct evidence_sink *sink);

static inline bool program_owes(const struct program *program, int64_t pid, int64_t time_ns)
{
	return program->step >= STEP_LOOKING && program->evidence.pid == pid &&
	       time_ns >= program->evidence.overdue_ns;
}

#endif
