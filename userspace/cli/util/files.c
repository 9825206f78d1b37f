// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

#include "cli/util/files.h"

struct value file_value(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct value value = {};
	ssize_t size;

	if (fd < 0)
		return (struct value){ .error = errno };
	size = read(fd, value.text, sizeof(value.text) - 1);
	if (size < 0)
		value.error = errno;
	else if (size && value.text[size - 1] == '\n')
		value.text[size - 1] = '\0';
	close(fd);
	return value;
}

bool file_exists(const char *path)
{
	return access(path, F_OK) == 0;
}

bool file_matches(const char *pattern)
{
	glob_t found = {};
	int error = glob(pattern, GLOB_BRACE, NULL, &found);

	globfree(&found);
	return !error;
}
