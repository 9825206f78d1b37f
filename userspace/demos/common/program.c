// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

#include <presentstat.h>

#include "program.h"

#define SECOND_NS 1000000000

static volatile sig_atomic_t signalled;

uint32_t parse_number(const char *option, const char *text, uint32_t least, uint32_t most)
{
	char *end;
	unsigned long long number = strtoull(text, &end, 10);

	if (!isdigit((unsigned char)*text) || *end || number < least || number > most)
		errx(EXIT_USAGE, "--%s takes a number from %u to %u, not '%s'", option, least, most,
		     text);
	return (uint32_t)number;
}

static void note_signal(int number)
{
	signalled = number;
}

void catch_signals(void)
{
	signal(SIGINT, note_signal);
	signal(SIGTERM, note_signal);
	signal(SIGHUP, note_signal);
	signal(SIGPIPE, note_signal);
}

bool interrupted(void)
{
	return signalled;
}

bool keep_waiting(int result)
{
	return result == -ETIMEDOUT && !interrupted();
}

void sleep_until(int64_t time_ns)
{
	struct timespec time;

	time.tv_sec = time_ns / SECOND_NS;
	time.tv_nsec = time_ns % SECOND_NS;
	while (!interrupted() &&
	       clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL) == EINTR)
		;
}

int explain(int result)
{
	if (result >= 0 || (result == -ETIMEDOUT && interrupted()))
		return EXIT_SUCCESS;

	if (result == -EACCES)
		warnx("cannot present: no longer DRM master");
	else if (result == -ESTALE)
		warnx("cannot present: the display's mode was changed");
	else
		warnx("cannot present: %s", presentstat_strerror(result));
	return EXIT_FAILURE;
}
