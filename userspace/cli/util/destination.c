// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/util/destination.h"
#include "cli/util/message.h"
#include "cli/util/private.h"
#include "common/units.h"

#define SPILL_SIZE ((size_t)1 << 18)

/* Empty when there is no draft to remove. */
static char draft_path[PATH_MAX];

static void remove_draft(void)
{
	if (draft_path[0])
		unlink(draft_path);
	draft_path[0] = '\0';
}

static void remove_draft_and_die(int number)
{
	remove_draft();
	signal(number, SIG_DFL);
	raise(number);
}

static void remove_draft_at_any_end(void)
{
	static const int fatal[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXFSZ };

	atexit(remove_draft);
	for (size_t i = 0; i < COUNT_OF(fatal); i++) {
		if (signal(fatal[i], remove_draft_and_die) == SIG_IGN)
			signal(fatal[i], SIG_IGN);
	}
}

static bool is_standard(const char *name)
{
	return !strcmp(name, "-");
}

static bool fail(const struct destination *destination, int error)
{
	const char *name = is_standard(destination->name) ? "standard output" : destination->name;

	if (error == EEXIST) {
		message("%s already exists", name);
		remedy("Choose another name, or overwrite it with --force.");
	} else {
		message("cannot write to %s: %s", name, strerror(error));
	}
	return false;
}

static bool look_at(const char *name, int standard_fd, struct stat *status)
{
	return !(is_standard(name) ? fstat(standard_fd, status) : stat(name, status));
}

static bool is_input(const struct stat *output, const char *input)
{
	struct stat status;

	return S_ISREG(output->st_mode) && look_at(input, STDIN_FILENO, &status) &&
	       status.st_dev == output->st_dev && status.st_ino == output->st_ino;
}

/* Beside the file, so that a rename publishes it. mkostemp() makes it 0600, like a recording. */
static bool open_file_draft(struct destination *destination, bool exists)
{
	const char *slash;
	int length, fd;

	/* Replace the file that a symbolic link leads to, not the link. */
	destination->path = exists ? realpath(destination->name, NULL) : strdup(destination->name);
	if (!destination->path)
		return fail(destination, errno);
	slash = strrchr(destination->path, '/');
	length = slash ? slash + 1 - destination->path : 0;
	remove_draft_at_any_end();
	snprintf(draft_path, sizeof(draft_path), "%.*s.presentstat-XXXXXX", length,
		 destination->path);
	fd = mkostemp(draft_path, O_CLOEXEC);
	if (fd < 0) {
		draft_path[0] = '\0';
		fail(destination, errno);
		free(destination->path);
		return false;
	}
	destination->draft = must(fdopen(fd, "w"));
	return true;
}

static bool open_stream_draft(struct destination *destination)
{
	destination->draft = tmpfile();
	if (!destination->draft)
		message("cannot make a temporary file in " P_tmpdir ": %s", strerror(errno));
	return destination->draft;
}

bool destination_open(struct destination *destination, const char *name, char *const *inputs,
		      bool force)
{
	struct stat status;
	bool exists = look_at(name, STDOUT_FILENO, &status);

	*destination = (struct destination){ .name = name,
					     .force = force,
					     .compression = compression_of(name) };
	if (!exists && errno != ENOENT)
		return fail(destination, errno);
	if (!exists)
		return open_file_draft(destination, false);
	for (; *inputs; inputs++) {
		if (is_input(&status, *inputs)) {
			message("the output is the recording itself, which export never overwrites");
			return false;
		}
	}
	if (is_standard(name) || S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode))
		return open_stream_draft(destination);
	if (!S_ISREG(status.st_mode))
		return fail(destination, S_ISDIR(status.st_mode) ? EISDIR : ENOTSUP);
	return force ? open_file_draft(destination, true) : fail(destination, EEXIST);
}

/* These return 0 or an errno. */

static int copy_draft(FILE *draft, int fd)
{
	char block[1 << 16];
	size_t length;

	if (fseek(draft, 0, SEEK_SET))
		return errno;
	do {
		length = fread(block, 1, sizeof(block), draft);
		for (size_t written = 0; written < length;) {
			ssize_t count = write(fd, block + written, length - written);

			if (count < 0)
				return errno;
			written += count;
		}
	} while (length == sizeof(block));
	return ferror(draft) ? EIO : 0;
}

static int publish_stream(struct destination *destination)
{
	int fd, error;

	if (is_standard(destination->name)) {
		make_private(STDOUT_FILENO, "standard output");
		return copy_draft(destination->draft, STDOUT_FILENO);
	}
	fd = open(destination->name, O_WRONLY | O_CLOEXEC | O_NOCTTY);
	if (fd < 0)
		return errno;
	error = copy_draft(destination->draft, fd);
	close(fd);
	return error;
}

static int publish_file(struct destination *destination)
{
	int error;

	if (fsync(fileno(destination->draft)))
		return errno;
	/* The name may have been taken since. Not every file system has RENAME_NOREPLACE. */
	if (!destination->force) {
		int fd = open(destination->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
			      PRIVATE_MODE);

		if (fd < 0)
			return errno;
		close(fd);
	}
	error = rename(draft_path, destination->path) ? errno : 0;
	if (!error)
		draft_path[0] = '\0';
	else if (!destination->force)
		unlink(destination->path);
	return error;
}

static void write_text(struct destination *destination)
{
	struct buffer *text = &destination->text;

	if (destination->compression)
		compress_whole(destination->compression, text);
	if (!destination->error &&
	    (fwrite(buffer_string(text), 1, text->length, destination->draft) < text->length ||
	     fflush(destination->draft)))
		destination->error = errno;
	text->length = 0;
}

void destination_restart(struct destination *destination)
{
	destination->text.length = 0;
	if (fseek(destination->draft, 0, SEEK_SET) || ftruncate(fileno(destination->draft), 0))
		destination->error = destination->error ?: errno;
}

void destination_spill(struct destination *destination)
{
	if (destination->text.length >= SPILL_SIZE)
		write_text(destination);
}

bool destination_publish(struct destination *destination)
{
	int error;

	write_text(destination);
	error = destination->error;
	if (error && !destination->path) {
		message("cannot write a temporary file in " P_tmpdir ": %s", strerror(error));
		return false;
	}
	if (!error)
		error = destination->path ? publish_file(destination) : publish_stream(destination);
	return !error || fail(destination, error);
}

void destination_close(struct destination *destination)
{
	fclose(destination->draft);
	remove_draft();
	buffer_free(&destination->text);
	free(destination->path);
}
