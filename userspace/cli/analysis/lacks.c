// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "cli/analysis/lacks.h"

void lacks_add(struct lacks *lacks, const struct unmeasured *unmeasured, int64_t until_ns)
{
	struct lack *lack = &lacks->of[unmeasured->reason];

	lack->from_ns = lack->any ? MIN(lack->from_ns, unmeasured->from_ns) : unmeasured->from_ns;
	lack->until_ns = lack->any ? MAX(lack->until_ns, until_ns) : until_ns;
	lack->any = true;
	lack->uncounted |= !is_known(unmeasured->frames) || !is_known(unmeasured->windows);
	lack->frames = MIN(lack->frames + MAX(unmeasured->frames, 0), EVENT_MAX_VALUE);
	lack->windows = MIN(lack->windows + MAX(unmeasured->windows, 0), EVENT_MAX_VALUE);
}
