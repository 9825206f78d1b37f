/* SPDX-License-Identifier: MIT */
/* Numbers and lengths of time as people write and read them. */
#ifndef CLI_UTIL_DURATION_H
#define CLI_UTIL_DURATION_H

#include <stdbool.h>
#include <stdint.h>

struct duration_text {
	char text[32];
};

/*
 * Reads digits with a decimal point or comma, and moves *@text past them and any spaces. Gives NAN
 * if there are none, or if the comma could also mark the thousands of a number up to @most.
 */
double number_parse(const char **text, double most);
/* Takes "1.5s", "500ms", "1min" or "1m30s"; a number alone is seconds. */
bool duration_parse(const char *text, int64_t *ns);
struct duration_text duration_format(int64_t ns);
/* The local date and time, to the second. */
struct duration_text date_format(int64_t unix_ns);
/* The local time of day, with @decimals digits of the second. */
struct duration_text clock_format(int64_t unix_ns, int decimals);

#endif
