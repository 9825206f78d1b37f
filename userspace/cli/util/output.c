// SPDX-License-Identifier: MIT
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/util/output.h"
#include "cli/util/text.h"
#include "common/units.h"

/* Screen timing can betray typing, so our files are as private as the module's history. */
#define PRIVATE_MODE 0600
#define WRITE_FLAGS (O_WRONLY | O_CLOEXEC | O_NOCTTY)
#define SPILL_SIZE ((size_t)1 << 18)

/* Empty when there is no draft to remove. */
static char draft_path[PATH_MAX];

/* An older libarchive may refuse zstd's negative levels. */
const struct compression quickest_zstd = { ".zst", ARCHIVE_FILTER_ZSTD,
					   ARCHIVE_VERSION_NUMBER >= 3006002 ? "-1" : "1" };

const struct compression *compression_of(const char *path)
{
	/* The quickest levels, since the recorder runs beside what it measures. */
	static const struct compression all[] = {
		{ ".gz", ARCHIVE_FILTER_GZIP, "1" },
		{ ".zst", ARCHIVE_FILTER_ZSTD, "1" },
		{ ".xz", ARCHIVE_FILTER_XZ, "0" },
	};

	for (size_t i = 0; i < COUNT_OF(all); i++) {
		if (text_ends_with(path, all[i].ending))
			return &all[i];
	}
	return NULL;
}

static la_ssize_t collect(struct archive *archive, void *packed, const void *bytes, size_t size)
{
	(void)archive;
	buffer_add_bytes(packed, bytes, size);
	return size;
}

/* Complete streams can follow one another in a file, which is then valid after each of them. */
static void compress_whole(const struct compression *compression, struct buffer *text)
{
	struct archive_entry *entry = must(archive_entry_new());
	struct archive *archive = must(archive_write_new());
	struct buffer packed = {};

	archive_entry_set_filetype(entry, AE_IFREG);
	if (archive_write_set_format_raw(archive) ||
	    archive_write_add_filter(archive, compression->filter) ||
	    archive_write_set_filter_option(archive, NULL, "compression-level",
					    compression->level) ||
	    archive_write_set_bytes_per_block(archive, 0) ||
	    archive_write_open(archive, &packed, NULL, collect, NULL) ||
	    archive_write_header(archive, entry) ||
	    archive_write_data(archive, text->data, text->length) < 0 ||
	    archive_write_close(archive)) {
		message("cannot compress: %s", archive_error_string(archive));
		exit(EXIT_FAILURE);
	}
	archive_write_free(archive);
	archive_entry_free(entry);
	buffer_free(text);
	*text = packed;
}

static bool is_standard(const char *path)
{
	return !strcmp(path, "-");
}

/* Writing to these, /dev/null for one, overwrites nothing. */
static bool is_stream(const struct stat *status)
{
	return S_ISCHR(status->st_mode) || S_ISFIFO(status->st_mode);
}

static bool look_at(const char *path, int standard_fd, struct stat *status)
{
	return !(is_standard(path) ? fstat(standard_fd, status) : stat(path, status));
}

static bool is_same_file(const struct stat *status, const char *path, int standard_fd)
{
	struct stat other;

	return look_at(path, standard_fd, &other) && other.st_dev == status->st_dev &&
	       other.st_ino == status->st_ino;
}

bool output_is_stdout(const struct output *output)
{
	struct stat status;

	return !fstat(output->fd, &status) && is_same_file(&status, "-", STDOUT_FILENO);
}

/* For a file that somebody else made, such as the shell. */
static void make_private(int fd, const char *name)
{
	struct stat status;

	if (fstat(fd, &status) || !S_ISREG(status.st_mode) ||
	    !(status.st_mode & (S_IRWXG | S_IRWXO)))
		return;
	/* A refusal is no error: on FAT, for one, no file can be private. */
	if (fchmod(fd, status.st_mode & S_IRWXU))
		message("other users may be able to read %s: cannot change its mode: %s", name,
			strerror(errno));
}

/* Returns whether @error is 0, and else says what it means. */
static bool check(const struct output *output, int error)
{
	if (error == EEXIST) {
		message("%s already exists", output->name);
		remedy("Choose another name, or overwrite it with --force.");
	} else if (error) {
		message("cannot write to %s: %s", output->name, strerror(error));
	}
	return !error;
}

static void init(struct output *output, const char *path, bool force)
{
	*output = (struct output){ .path = path,
				   .name = is_standard(path) ? "standard output" : path,
				   .compression = compression_of(path),
				   .force = force };
}

/* Here and below, an int that is returned is 0 or an errno. */
static int open_in_place(struct output *output)
{
	struct stat status;

	if (is_standard(output->path)) {
		output->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
		return output->fd < 0 ? errno : 0;
	}
	output->fd = open(output->path, WRITE_FLAGS | O_CREAT | O_EXCL, PRIVATE_MODE);
	output->created = output->fd >= 0;
	if (output->created)
		return 0;
	if (errno != EEXIST || stat(output->path, &status))
		return errno;
	if (S_ISDIR(status.st_mode))
		return EISDIR;
	if (!output->force && !is_stream(&status))
		return EEXIST;
	output->holds_old_content = S_ISREG(status.st_mode);
	/* O_CREAT keeps the kernel's guard against another user's file in a sticky directory. */
	output->fd = open(output->path, WRITE_FLAGS | O_CREAT, PRIVATE_MODE);
	return output->fd < 0 ? errno : 0;
}

bool output_open(struct output *output, const char *path, bool force)
{
	init(output, path, force);
	return check(output, open_in_place(output));
}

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

/* In the directory of @neighbour. mkostemp() gives it PRIVATE_MODE. */
static int create_draft(struct output *output, const char *neighbour)
{
	static const int fatal[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXFSZ };

	atexit(remove_draft);
	for (size_t i = 0; i < COUNT_OF(fatal); i++) {
		if (signal(fatal[i], remove_draft_and_die) == SIG_IGN)
			signal(fatal[i], SIG_IGN);
	}
	snprintf(draft_path, sizeof(draft_path), "%.*s.presentstat-XXXXXX",
		 (int)(basename(neighbour) - neighbour), neighbour);
	output->fd = mkostemp(draft_path, O_CLOEXEC);
	if (output->fd >= 0)
		return 0;
	draft_path[0] = '\0';
	return errno;
}

/* Beside the file, so that a rename publishes it. */
static bool open_file_draft(struct output *output, bool exists)
{
	/* Replace the file that a symbolic link leads to, not the link. */
	output->target = exists ? realpath(output->path, NULL) : strdup(output->path);
	if (check(output, output->target ? create_draft(output, output->target) : errno))
		return true;
	free(output->target);
	return false;
}

static bool open_stream_draft(struct output *output)
{
	int error = create_draft(output, P_tmpdir "/");

	remove_draft();
	if (error)
		message("cannot make a temporary file in " P_tmpdir ": %s", strerror(error));
	return !error;
}

bool output_open_draft(struct output *output, const char *path, bool force, char *const *inputs)
{
	struct stat status;

	init(output, path, force);
	output->is_draft = true;
	if (!look_at(path, STDOUT_FILENO, &status))
		return errno == ENOENT ? open_file_draft(output, false) : check(output, errno);
	for (; *inputs; inputs++) {
		if (S_ISREG(status.st_mode) && is_same_file(&status, *inputs, STDIN_FILENO)) {
			message("the output is the recording itself, which export never overwrites");
			return false;
		}
	}
	if (is_standard(path) || is_stream(&status))
		return open_stream_draft(output);
	if (!S_ISREG(status.st_mode))
		return check(output, S_ISDIR(status.st_mode) ? EISDIR : ENOTSUP);
	return force ? open_file_draft(output, true) : check(output, EEXIST);
}

static int write_all(int fd, const char *bytes, size_t size, size_t *written)
{
	for (*written = 0; *written < size;) {
		ssize_t count = write(fd, bytes + *written, size - *written);

		if (count < 0)
			return errno;
		*written += count;
	}
	return 0;
}

/* Takes back the part of a line, or of a compressed stream, that ends the @written bytes. */
static void cut_partial_line(struct output *output, size_t written)
{
	const char *start = output->text.data;
	const char *newline = output->compression ? NULL : memrchr(start, '\n', written);
	off_t partial = start + written - (newline ? newline + 1 : start);
	off_t end = lseek(output->fd, 0, SEEK_CUR);
	struct stat status;

	if (fstat(output->fd, &status) || !S_ISREG(status.st_mode) || status.st_size != end)
		return;
	if (ftruncate(output->fd, end - partial))
		remedy("Its last line is cut short.");
	else if (end > partial)
		remedy("The recording stops there; the lines that it has are whole.");
}

/* Until now, output_abandon() could leave an existing file as it was. */
static int take_over(struct output *output)
{
	output->begun = true;
	make_private(output->fd, output->name);
	return output->holds_old_content && ftruncate(output->fd, 0) ? errno : 0;
}

bool output_flush(struct output *output)
{
	struct buffer *text = &output->text;
	size_t written;

	if (!output->begun && !output->is_draft) {
		output->error = take_over(output);
		check(output, output->error);
	}
	if (!output->error && text->length) {
		if (output->compression)
			compress_whole(output->compression, text);
		output->error = write_all(output->fd, text->data, text->length, &written);
		if (!output->is_draft && !check(output, output->error))
			cut_partial_line(output, written);
	}
	text->length = 0;
	return !output->error;
}

void output_spill(struct output *output)
{
	if (output->text.length >= SPILL_SIZE)
		output_flush(output);
}

void output_restart(struct output *output)
{
	output->text.length = 0;
	if (lseek(output->fd, 0, SEEK_SET) || ftruncate(output->fd, 0))
		output->error = output->error ?: errno;
}

static int publish_stream(struct output *output)
{
	bool standard = is_standard(output->path);
	int fd = standard ? STDOUT_FILENO : open(output->path, WRITE_FLAGS), error = 0;
	char block[1 << 16];
	size_t written;
	ssize_t size;

	if (fd < 0)
		return errno;
	make_private(fd, output->name);
	for (off_t at = 0; !error && (size = pread(output->fd, block, sizeof(block), at));
	     at += size)
		error = size < 0 ? errno : write_all(fd, block, size, &written);
	if (!standard)
		close(fd);
	return error;
}

static int publish_file(struct output *output)
{
	int error;

	if (fsync(output->fd))
		return errno;
	/* The name may have been taken since. Not every file system has RENAME_NOREPLACE. */
	if (!output->force) {
		int fd = open(output->target, WRITE_FLAGS | O_CREAT | O_EXCL, PRIVATE_MODE);

		if (fd < 0)
			return errno;
		close(fd);
	}
	error = rename(draft_path, output->target) ? errno : 0;
	if (!error)
		draft_path[0] = '\0';
	else if (!output->force)
		unlink(output->target);
	return error;
}

static bool publish(struct output *output)
{
	if (output->target)
		return check(output, output->error ?: publish_file(output));
	if (!output->error)
		return check(output, publish_stream(output));
	message("cannot write a temporary file in " P_tmpdir ": %s", strerror(output->error));
	return false;
}

static int release(struct output *output)
{
	remove_draft();
	buffer_free(&output->text);
	free(output->target);
	return close(output->fd) ? errno : 0;
}

bool output_close(struct output *output)
{
	bool complete = output_flush(output);
	int error;

	if (output->is_draft)
		complete = publish(output);
	error = release(output);
	return complete && (output->is_draft || check(output, error));
}

void output_abandon(struct output *output)
{
	if (output->created)
		unlink(output->path);
	release(output);
}
