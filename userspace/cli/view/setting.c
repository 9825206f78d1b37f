// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "cli/util/duration.h"
#include "cli/util/text.h"
#include "cli/view/setting.h"

struct sentence about_machine(const struct timeline *timeline)
{
	const struct header *header = &timeline->header;
	struct sentence out = {};

	if (!header->cpus || !is_known(header->start_unix_ns))
		return out;
	say(&out, "Recorded on %s, with Linux %s and %" PRId64 " CPU%s",
	    date_format(header->start_unix_ns).text, header->kernel, header->cpus,
	    plural(header->cpus));
	if (header->cpu[0])
		say(&out, " (%s)", header->cpu);
	if (header->clock_source[0])
		say(&out, ", by the clock source %s", header->clock_source);
	say(&out, ".");
	return out;
}

struct sentence about_window(const struct window_facts *facts)
{
	struct sentence out = {};

	if (facts->width && facts->height)
		say(&out, "%" PRId64 "x%" PRId64 " pixels", facts->width, facts->height);
	if (facts->compositor[0])
		say(&out, "%son %s", out.text[0] ? ", " : "", facts->compositor);
	return out;
}
