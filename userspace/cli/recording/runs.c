// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/recording/runs.h"

#define PREFIX "run-"
#define MOST_DIGITS 18
#define NO_HOME "neither XDG_STATE_HOME nor HOME names a directory"
#define NOT_KEPT "the recording is not kept: "

static const char *const endings[RUN_KIND_COUNT] = {
	[RUN_WITH_FRAMES] = ".jsonl.zst",
	[RUN_WITHOUT_FRAMES] = "-no-frames.jsonl.zst",
	[RUN_DRAFT] = "-draft.jsonl.zst",
};

/* It leaves room in a path for any file's name. */
static char directory[PATH_MAX - NAME_MAX - 1];

static bool find_directory(void)
{
	const char *state = getenv("XDG_STATE_HOME") ?: "";
	const char *base = state[0] == '/' ? state : getenv("HOME") ?: "";

	return base[0] == '/' &&
	       (size_t)snprintf(directory, sizeof(directory), "%s%s/presentstat", base,
				base == state ? "" : "/.local/state") < sizeof(directory);
}

static void name_run(struct run_file *file, unsigned long long number, enum run_kind kind)
{
	file->number = number;
	file->kind = kind;
	snprintf(file->path, sizeof(file->path), "%s/" PREFIX "%llu%s", directory, number,
		 endings[kind]);
}

/* Returns false for any name that we would not have given. */
static bool parse_name(const char *name, struct run_file *file)
{
	const char *digits = name + strnlen(name, strlen(PREFIX));

	if (strspn(digits, "0123456789") > MOST_DIGITS || digits[0] == '-')
		return false;
	for (enum run_kind kind = 0; kind < RUN_KIND_COUNT; kind++) {
		name_run(file, strtoull(digits, NULL, 10), kind);
		if (!strcmp(file->path + strlen(directory) + 1, name))
			return true;
	}
	return false;
}

static int is_run(const struct dirent *entry)
{
	struct run_file file;

	return parse_name(entry->d_name, &file);
}

static int newest_first(const struct dirent **one, const struct dirent **other)
{
	return versionsort(other, one);
}

/* Newest first. Returns false with errno set if the directory cannot be read. */
static bool for_each_run(void (*visit)(const struct run_file *file, void *data), void *data)
{
	struct dirent **entries;
	int count = scandir(directory, &entries, is_run, newest_first);
	struct run_file file;

	if (count < 0)
		return false;
	for (int i = 0; i < count; i++) {
		if (parse_name(entries[i]->d_name, &file))
			visit(&file, data);
		free(entries[i]);
	}
	free(entries);
	return true;
}

/* Returns -1 for a link, a pipe and whatever else no run has made. */
static off_t size_of(const struct run_file *file)
{
	struct stat status;

	return !lstat(file->path, &status) && S_ISREG(status.st_mode) ? status.st_size : -1;
}

static bool is_being_written(const struct run_file *file)
{
	int fd = open(file->path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
	bool is_locked = flock(fd, LOCK_SH | LOCK_NB) && errno == EWOULDBLOCK;

	close(fd);
	return is_locked;
}

/* Against other runs, until the result is closed. Where there are no locks, we do without. */
static int lock_directory(void)
{
	int fd = open(directory, O_RDONLY | O_CLOEXEC | O_DIRECTORY);

	flock(fd, LOCK_EX);
	return fd;
}

/* sudo can leave HOME as the user's, who must own all in it. Root's may be shared, as /tmp is. */
static bool is_foreign(const struct stat *status)
{
	return status->st_uid != geteuid() && status->st_uid;
}

static bool make_directory(const char *path)
{
	struct stat link, target;

	if (lstat(path, &link) && errno == ENOENT) {
		if (!make_directory(dirname(strdupa(path))))
			return false;
		if (mkdir(path, S_IRWXU) && errno != EEXIST) {
			message(NOT_KEPT "cannot make %s: %s", path, strerror(errno));
			return false;
		}
	}
	if (lstat(path, &link) || stat(path, &target))
		message(NOT_KEPT "cannot use %s: %s", path, strerror(errno));
	else if (is_foreign(&link) || is_foreign(&target))
		message(NOT_KEPT "%s belongs to another user", path);
	else
		return true;
	return false;
}

static bool create(const struct run_file *file, struct output *output)
{
	struct stat status;

	/* Or a pipe of that name would be taken for the place to write to. */
	if (!lstat(file->path, &status)) {
		message(NOT_KEPT "%s is in the way", file->path);
		return false;
	}
	if (!output_open(output, file->path, false))
		return false;
	output->compression = &quickest_zstd;
	flock(output->fd, LOCK_EX);
	return true;
}

static void note_highest(const struct run_file *file, void *data)
{
	unsigned long long *highest = data;

	*highest = *highest ?: file->number;
}

bool runs_create(struct run_file *file, struct output *output)
{
	unsigned long long highest = 0;
	bool created = false;
	int lock;

	if (!find_directory()) {
		message(NOT_KEPT NO_HOME);
		return false;
	}
	if (!make_directory(directory))
		return false;
	lock = lock_directory();
	if (for_each_run(note_highest, &highest)) {
		name_run(file, highest + 1, RUN_WITHOUT_FRAMES);
		created = create(file, output);
	} else {
		message(NOT_KEPT "cannot use %s: %s", directory, strerror(errno));
	}
	close(lock);
	return created;
}

bool runs_create_draft(struct run_file *draft, const struct run_file *of, struct output *output)
{
	int lock = lock_directory();
	bool created;

	name_run(draft, of->number, RUN_DRAFT);
	created = create(draft, output);
	close(lock);
	return created;
}

/* Returns 0 or an errno. */
static int move(struct run_file *file, unsigned long long number, enum run_kind kind)
{
	struct run_file moved;

	name_run(&moved, number, kind);
	if (rename(file->path, moved.path))
		return errno;
	*file = moved;
	return 0;
}

bool runs_rename(struct run_file *file, enum run_kind kind)
{
	int lock = lock_directory(), error = move(file, file->number, kind);

	close(lock);
	errno = error;
	return !error;
}

void runs_make_last(struct run_file *file)
{
	unsigned long long highest = 0;
	int lock = lock_directory();

	if (for_each_run(note_highest, &highest) && highest > file->number)
		move(file, highest + 1, file->kind);
	close(lock);
}

static void remove_if_surplus(const struct run_file *file, void *data)
{
	int *room = data;
	off_t size = size_of(file);

	if (size >= 0 && (!size || room[file->kind]-- <= 0) && !is_being_written(file))
		unlink(file->path);
}

void runs_prune(void)
{
	int room[RUN_KIND_COUNT] = { [RUN_WITH_FRAMES] = RUNS_KEPT, [RUN_WITHOUT_FRAMES] = 1 };
	int lock = lock_directory();

	for_each_run(remove_if_surplus, room);
	close(lock);
}

static void note_last(const struct run_file *file, void *data)
{
	struct last_run *last = data;

	if (last->with_frames.path[0] || file->kind == RUN_DRAFT || size_of(file) <= 0)
		return;
	if (!last->file.path[0])
		last->file = *file;
	if (file->kind == RUN_WITH_FRAMES)
		last->with_frames = *file;
}

bool runs_find_last(struct last_run *last)
{
	*last = (struct last_run){};
	if (!find_directory())
		message("cannot find the last run: " NO_HOME);
	else if (!for_each_run(note_last, last) && errno != ENOENT)
		message("cannot read %s: %s", directory, strerror(errno));
	else if (!last->file.path[0])
		message("no run is kept in %s", directory);
	last->goes_on = last->file.path[0] && is_being_written(&last->file);
	return last->file.path[0];
}
