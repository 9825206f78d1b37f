// SPDX-License-Identifier: MIT
/*
 * meter COMMAND: prints the instructions that the whole guest spent, and those that a relay spent,
 * from COMMAND's line "ready" to its "done"; or from its start to its end if it has no such lines.
 * The relay is the one that runs at its line "found".
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "support/work.h"

static clockid_t find_relay(void)
{
	FILE *found = popen("pgrep -nx presentstat-rel", "r");
	clockid_t clock = 0;
	char line[32];

	if (fgets(line, sizeof(line), found))
		clock_getcpuclockid(strtol(line, NULL, 10), &clock);
	pclose(found);
	return clock;
}

static int64_t time_of(clockid_t clock)
{
	struct timespec now = {};

	if (clock && clock_gettime(clock, &now))
		errx(2, "the relay has gone");
	return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

int main(int argc, char **argv)
{
	int64_t work, relay_work = 0, end = 0;
	clockid_t relay = 0;
	FILE *command;
	char line[256];

	work_start();
	work = work_done();
	command = argc == 2 ? popen(argv[1], "r") : NULL;
	while (command && fgets(line, sizeof(line), command)) {
		if (!strcmp(line, "found\n")) {
			relay = find_relay();
		} else if (!strcmp(line, "ready\n")) {
			relay_work = time_of(relay);
			work = work_done();
		} else if (!strcmp(line, "done\n")) {
			end = work_done();
			relay_work = time_of(relay) - relay_work;
		}
	}
	if (!command || pclose(command))
		errx(2, "the command failed");
	printf("%" PRId64 " %" PRId64 "\n", (end ?: work_done()) - work, relay_work);
	return 0;
}
