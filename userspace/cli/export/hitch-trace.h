/* SPDX-License-Identifier: MIT */
/* Hitches as trace events, with their causes, their chains and the threads that were sampled. */
#ifndef CLI_EXPORT_HITCH_TRACE_H
#define CLI_EXPORT_HITCH_TRACE_H

#include "cli/export/trace.h"

/* For a frame that lost time. It moves the subject's process, so earlier tracks are void. */
void trace_hitch(struct export_job *job, struct subject *subject, const struct frame *frame);
/* For any judged frame: the evidence of its program that is not in the trace yet. */
void trace_threads(struct export_job *job, struct subject *subject, const struct frame *frame);
/* Once finished, when causes can be named. */
void trace_causes(struct export_job *job, struct subject *subject, const struct summary *summary);

#endif
