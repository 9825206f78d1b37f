// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli/util/duration.h"
#include "common/units.h"

/* About 31 years: adding it to any time in a recording cannot overflow. */
#define LONGEST_NS 1e18
#define DIGITS "0123456789"

double number_parse(const char **text, double most)
{
	const char *start = *text, *mark = start + strspn(start, DIGITS), *end = mark;
	char copy[32];
	double value;

	if (*mark == '.' || *mark == ',')
		end = mark + 1 + strspn(mark + 1, DIGITS);
	*text = end + strspn(end, " ");
	if (end - start <= (end > mark) || end - start >= (int)sizeof(copy))
		return NAN;
	snprintf(copy, sizeof(copy), "%.*s", (int)(end - start), start);
	if (end > mark)
		copy[mark - start] = '.';
	value = strtod(copy, NULL);
	return *mark == ',' && end - mark == 4 && value >= 1 && 1000 * value <= most ? NAN : value;
}

/* Moves *@text past the unit and any spaces. Gives 0 if it is none. */
static int64_t parse_unit(const char **text)
{
	static const struct {
		const char *names[5];
		int64_t ns;
	} units[] = {
		{ { "ms", "msec" }, NS_PER_MS },
		{ { "s", "sec", "secs", "second", "seconds" }, NS_PER_S },
		{ { "m", "min", "mins", "minute", "minutes" }, 60 * NS_PER_S },
		{ { "h", "hr", "hrs", "hour", "hours" }, 3600 * NS_PER_S },
	};
	const char *word = *text;
	size_t length = strcspn(word, DIGITS " ");

	*text += length + strspn(word + length, " ");
	for (size_t i = 0; i < COUNT_OF(units); i++) {
		for (size_t j = 0; j < COUNT_OF(units[i].names) && units[i].names[j]; j++) {
			if (strlen(units[i].names[j]) == length &&
			    !strncasecmp(word, units[i].names[j], length))
				return units[i].ns;
		}
	}
	return 0;
}

bool duration_parse(const char *text, int64_t *ns)
{
	int64_t larger_unit_ns = INT64_MAX;
	double total_ns = 0;

	do {
		double count = number_parse(&text, INFINITY);
		int64_t unit_ns =
			!*text && larger_unit_ns == INT64_MAX ? NS_PER_S : parse_unit(&text);

		if (isnan(count) || !unit_ns || unit_ns >= larger_unit_ns)
			return false;
		total_ns += count * unit_ns;
		larger_unit_ns = unit_ns;
	} while (*text);
	*ns = llround(fmin(total_ns, LONGEST_NS));
	return total_ns <= LONGEST_NS;
}

struct duration_text duration_format(int64_t ns)
{
	long long seconds = (ns + NS_PER_S / 2) / NS_PER_S;
	double ms = (double)ns / NS_PER_MS;
	struct duration_text out;

	if (ms < 999.5)
		snprintf(out.text, sizeof(out.text), "%.*f ms", ms < 9.95, ms);
	else if (seconds < 100)
		snprintf(out.text, sizeof(out.text), "%.1f s", ms / 1000);
	else if (seconds < 3600)
		snprintf(out.text, sizeof(out.text), "%lld min %lld s", seconds / 60, seconds % 60);
	else
		snprintf(out.text, sizeof(out.text), "%lld h %lld min", seconds / 3600,
			 seconds / 60 % 60);
	return out;
}

struct duration_text date_format(int64_t unix_ns)
{
	time_t seconds = unix_ns / NS_PER_S;
	struct duration_text out = {};
	struct tm local = {};

	localtime_r(&seconds, &local);
	strftime(out.text, sizeof(out.text), "%F %T", &local);
	return out;
}

struct duration_text clock_format(int64_t unix_ns, int decimals)
{
	time_t seconds = unix_ns / NS_PER_S;
	struct duration_text out;
	struct tm local = {};
	size_t length;

	localtime_r(&seconds, &local);
	length = strftime(out.text, sizeof(out.text), "%T", &local);
	snprintf(out.text + length, sizeof(out.text) - length, ".%09lld",
		 llabs(unix_ns % NS_PER_S));
	out.text[length + (decimals ? 1 + decimals : 0)] = '\0';
	return out;
}
