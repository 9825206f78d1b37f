/* SPDX-License-Identifier: MIT */
/* Looks at the small files of /sys, /proc and the like. */
#ifndef CLI_UTIL_FILES_H
#define CLI_UTIL_FILES_H

#include <stdbool.h>

struct value {
	/* 0, or the errno that kept the file from being read. */
	int error;
	/* The start of the file, without a final newline. Empty after an error. */
	char text[64];
};

struct value file_value(const char *path);
bool file_exists(const char *path);
/* Whether any file matches @pattern, which may have wildcards and braces. */
bool file_matches(const char *pattern);

#endif
