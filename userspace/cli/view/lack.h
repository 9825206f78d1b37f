/* SPDX-License-Identifier: MIT */
/* Says what was not measured, and why. */
#ifndef CLI_VIEW_LACK_H
#define CLI_VIEW_LACK_H

#include "cli/analysis/lacks.h"
#include "cli/view/sentence.h"

/* Empty if nothing is lacking for that reason. Times count from @origin_ns, if that is known. */
struct sentence about_lack(const struct lacks *lacks, enum unmeasured_reason reason,
			   int64_t origin_ns);

#endif
