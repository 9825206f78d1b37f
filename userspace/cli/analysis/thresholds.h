/* SPDX-License-Identifier: MIT */
/*
 * Every threshold of the judge, the blame and a comparison. docs/reference/verdict.md has them in
 * words, and 'scripts/test thresholds' checks that a test fails when one is moved either way.
 */
#ifndef CLI_ANALYSIS_THRESHOLDS_H
#define CLI_ANALYSIS_THRESHOLDS_H

#include "common/units.h"

/* What is motion. */
#define START_UP_FRAMES 2
#define MOTION_FRAMES 12
/* The frame times of 20 and of 8 fps. */
#define QUICK_NS (50 * NS_PER_MS)
#define SLOW_NS (125 * NS_PER_MS)
#define SLOW_MOTION_NS (2 * NS_PER_S)
/* By how much a steady frame time may differ from the next, and how much may be unsteady. */
#define STEADY_SHARE 0.33
/* A little under 250 ms, which 15 refreshes at 60 Hz are but for rounding. */
#define PAUSE_NS (249900 * NS_PER_US)
#define FINAL_PAUSE_NS NS_PER_S
/* For so long a compositor must answer, and show nothing, before a window counts as hidden. */
#define HIDING_NS (500 * NS_PER_MS)
/* Shorter motion may be an animation that is meant to look so, and sets no pace. */
#define SUSTAINED_NS (3 * NS_PER_S)
/* Brief animations between rests add up to that, if hitches took this much of all the motion. */
#define BROKEN_SHARE 0.1

/* What is a fault. So many frames on each side say what is usual. */
#define JUDGE_AROUND 15
/* Just over a half, since 3 refreshes among 2s is what a steady source gives. */
#define HITCH_EXCESS 0.55
#define HITCH_LEAST_NS (4 * NS_PER_MS)
#define OUT_OF_STEP_SHARE 0.2
#define JUDDER_CYCLES 16
#define JUDDER_LONGEST_CYCLE 12
/* Off the grid, a rate that only drifts is no slowdown while its frames are quicker than this. */
#define DRIFT_LONGEST_NS (30 * NS_PER_MS)
/* Two lengths, or two rates, are alike if they differ by less than this share. */
#define ALIKE 0.1
/* Two seconds, and a refresh to be shown in. */
#define FREEZE_LONGEST_NS (2050 * NS_PER_MS)
#define AMID_MOTION 4
#define AGAIN_AND_AGAIN 3
#define CLOCKWORK_HITCHES 5
#define CLOCKWORK_SHARE 0.6
/* Training a link and powering a panel take a sound driver well over a pause. */
#define MODESET_STALL_NS (5 * NS_PER_S)

/* What is a rest. One that ends a longer stream of frames may be a starved video. */
#define STREAM_NS (1100 * NS_PER_MS)
/* So many frames before and after a rest may be late for want of anything to draw, unseen. */
#define ON_DEMAND_BEFORE 30
#define ON_DEMAND_AFTER 90

/* What the faults add up to. The first is the share of the time that is lost. */
#define STUTTERING_SHARE 0.01
#define STUTTERING_NS (60 * NS_PER_S)
#define UNEVEN_SHARE 0.005
#define UNEVEN_LOST_NS (99 * NS_PER_MS)
/* One hitch is plain to see if it loses this much, or if its frame takes this long. */
#define PLAIN_HITCH_LOST_NS (45 * NS_PER_MS)
#define PLAIN_HITCH_FRAME_NS (77 * NS_PER_MS)
#define SMOOTH_NS NS_PER_S
#define MOST_MISSING_SHARE 0.1
/* A longer latency is felt, however even the frames are. */
#define LAG_REFRESHES 3

/* Who is blamed. The least blanking that CVT's reduced blanking allows. */
#define USUAL_BLANK_NS (460 * NS_PER_US)
/* A driver has checks to make and a worker to wake, and i915 defers what comes just in time. */
#define DRIVER_MARGIN_NS NS_PER_MS
/* A panel enters self refresh after some idle refreshes, and takes a few to leave it. */
#define SELF_REFRESH_IDLE 6
#define SELF_REFRESH_EXIT 3
/* A grabber that takes every second refresh lets frames wait for two; that is no hold-up. */
#define HELD_PERIODS 3

/* What the cause is. The shares are of the frames, the healthy time and the time lost. */
#define PACED_SHARE 0.7
#define RESTLESS_SHARE 0.93
#define BUSY_SHARE 0.7
#define STARVED_SHARE 0.6
#define MORE_THAN_USUAL 1.25
#define PAGING_FAULTS_PER_MS 10
/* How often a doubtful name must come up; and a helper's, among the hitches with no other. */
#define RECURRING 2
#define HELPER_SHARE 0.25

/* Which is better. Two runs of one program differ this much in pace, however steady each is. */
#define SAME_PACE 0.05
/* Or by so many times as much as their paces wander. */
#define WANDER 1.5
/* A fault so many times as long as the other recording's longest is no noise. */
#define OUTLIER 4
#define LEAST_DIFFERENCE 0.001
/* In standard errors. */
#define CLEAR_DIFFERENCE 2.5

#endif
