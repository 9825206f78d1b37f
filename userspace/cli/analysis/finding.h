/* SPDX-License-Identifier: MIT */
/* Why a link was late with one frame, as far as that frame's own evidence tells. */
#ifndef CLI_ANALYSIS_FINDING_H
#define CLI_ANALYSIS_FINDING_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum cause {
#define CAUSE(name, ...) CAUSE_##name,
#include "cli/causes.def"
	CAUSE_COUNT
};

/* What may be chance, and so has to recur before it is said. */
enum doubt {
	DOUBT_NONE,
	/* Only who had the CPUs. */
	DOUBT_NAME,
	/* A thread that was idle before and after; and one that runs in every frame. */
	DOUBT_HELPER,
	DOUBT_PACED
};

enum finding_flag {
	FINDING_OF_MAIN_THREAD = 1 << 0,
	/* Several threads, whose names differ in a number. */
	FINDING_OF_POOL = 1 << 1,
	/* It is of slow frames, and not of a late one. */
	FINDING_STEADY = 1 << 2,
	/* It rests on the module's times alone, which the link's own words tell. */
	FINDING_OF_LINK = 1 << 3,
	/* A quota has run out lately, and that looks like a wait for a CPU. */
	FINDING_MAY_BE_QUOTA = 1 << 4,
	/* Otherwise its length is only the part that was seen. */
	FINDING_WHOLE_LENGTH = 1 << 5
};

/* Zeroed, it says nothing. */
struct finding {
	/* The names are NULL if unknown, and last as long as the analysis. */
	const char *who, *process;
	/* The time of the evidence that was examined, or 0. */
	int64_t evidence_ns;
	/* For how long it was seen, where that was measured; or 0. */
	float length_ns;
	uint8_t cause, doubt, flags;
};

/* Without the number that tells the threads of a pool apart. */
static inline size_t stem_length(const char *name)
{
	size_t length = strlen(name);

	while (length > 1 && name[length - 1] >= '0' && name[length - 1] <= '9')
		length--;
	return length;
}

static inline bool have_same_stem(const char *a, const char *b)
{
	return stem_length(a) == stem_length(b) && !strncmp(a, b, stem_length(a));
}

#endif
