// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/util/machine.h"

/* Of the first CPU only, since the kernel makes the text as it is read. The caller frees it. */
static char *cpu_field(const char *name)
{
	FILE *file = fopen("/proc/cpuinfo", "re");
	char *line = NULL, *value = NULL;
	size_t size = 0;

	while (file && !value && getline(&line, &size, file) > 1) {
		const char *colon = strstr(line, ": ");

		if (colon && !strncmp(line, name, strlen(name)) && line[strlen(name)] == '\t')
			value = strndup(colon + 2, strcspn(colon + 2, "\n"));
	}
	free(line);
	if (file)
		fclose(file);
	return value;
}

struct value machine_cpu(void)
{
	char *model = cpu_field("model name");
	struct value value = {};

	snprintf(value.text, sizeof(value.text), "%s", model ?: "");
	free(model);
	return value;
}

bool machine_cpu_has(const char *flag)
{
	char *flags = cpu_field("flags"), *rest = flags;
	const char *word;
	bool found;

	while ((word = strsep(&rest, " ")) && strcmp(word, flag) != 0)
		continue;
	found = word;
	free(flags);
	return found;
}

struct value machine_clock_source(void)
{
	return file_value("/sys/devices/system/clocksource/clocksource0/current_clocksource");
}
