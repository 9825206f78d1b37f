/* SPDX-License-Identifier: MIT */
/* A subject's faults in order, and the spells and patterns in them. Zeroed, it is empty. */
#ifndef CLI_ANALYSIS_FAULTS_H
#define CLI_ANALYSIS_FAULTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum fault_kind {
	FAULT_HITCH = 1 << 0,
	/* A pause that is a hitch; and any other, which may be a rest. */
	FAULT_FREEZE = 1 << 1,
	FAULT_PAUSE = 1 << 2,
	FAULT_SKIP = 1 << 3,
	/* A hitch or a skip in a regular pattern. */
	FAULT_JUDDER = 1 << 4,
	FAULT_OUT_OF_STEP = 1 << 5,
	/* What frames of unknown fate may hide. */
	FAULT_UNKNOWN = 1 << 6,
	/* A brief slowdown, for as many of its frames as could have been hitches. */
	FAULT_DIP = 1 << 7,
	/* A long and steady stream had nothing to draw. */
	FAULT_STARVED = 1 << 8,
	/* A rest as long as a pause is no fault, but it ends the motion as one does. */
	FAULT_LONG_REST = 1 << 9,

	FAULTS_HITCHES = FAULT_HITCH | FAULT_FREEZE,
	FAULTS_BREAKS = FAULTS_HITCHES | FAULT_SKIP | FAULT_JUDDER
};

struct fault {
	/* When it began: on the events' clock, and in the time that the picture has moved for. */
	int64_t time_ns;
	double moved_ns;
	float lost_ns;
	uint16_t kind;
	/* Two rates force it. */
	bool forced;
	/* It lies in sustained motion, and is long enough to make that stutter. */
	bool weighty;
};

struct faults {
	struct fault *at;
	size_t count, capacity;
	/* Once finished: the time in motion with its freezes, and the part that was sustained. */
	double motion_ns, sustained_ns;
};

/* Some of the faults. Its count is 0 if there are none. */
struct spell {
	int64_t from_ns;
	double count, ns, lost_ns, least_lost_ns, most_lost_ns;
};

/* Returns its index. */
size_t faults_add(struct faults *faults, struct fault fault);
/* Call it once, before any of the rest. With a target, all motion is sustained. */
void faults_finish(struct faults *faults, double moved_ns, bool targeted);
void faults_free(struct faults *faults);

/* All of those @kinds, over all the motion. */
struct spell faults_total(const struct faults *faults, unsigned int kinds);
/* The stretch of sustained motion in which they lie thickest, if that is far thicker than
 * elsewhere. */
struct spell faults_worst_spell(const struct faults *faults, unsigned int kinds);
/* Whether in some stretch, wherever it lies, they lose @least_ns at a stuttering rate. */
bool faults_stutter(const struct faults *faults, unsigned int kinds, double least_ns,
		    bool only_weighty);
/* The period of those that come like clockwork, or 0. */
int64_t faults_period_ns(const struct faults *faults, unsigned int kinds, bool with_forced);

#endif
