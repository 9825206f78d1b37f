/* SPDX-License-Identifier: MIT */
/* The words by which JSON and recordings name the interface's values. */
#ifndef CLI_EVENT_NAMES_H
#define CLI_EVENT_NAMES_H

#include "cli/util/names.h"

extern const struct name clock_names[];
extern const struct name sync_names[];
extern const struct name outcome_names[];
extern const struct name epoch_reason_names[];
extern const struct name lost_reason_names[];
extern const struct name end_reason_names[];
extern const struct name unseen_names[];
extern const struct name unmeasured_names[];
extern const struct name protocol_names[];
extern const struct name window_state_names[];
extern const struct name window_outcome_names[];
extern const struct name frame_status_names[];
/* A driver-defined step goes by the name of the first of its range. */
extern const struct name step_type_names[];

/* The values of these are bits. */
extern const struct name change_names[];
extern const struct name present_flag_names[];
extern const struct name window_frame_flag_names[];
extern const struct name report_flag_names[];
extern const struct name line_type_names[];

#endif
