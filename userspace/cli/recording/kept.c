// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "cli/recording/kept.h"
#include "cli/recording/write.h"

/* A piece is smaller than its text, so with room for this much text the limit always holds. */
#define PIECES_IN_LIMIT 32

static off_t size_of(const struct kept *kept)
{
	return lseek(kept->output.fd, 0, SEEK_CUR);
}

bool kept_open(struct kept *kept, const char *header_line, off_t most_bytes)
{
	*kept = (struct kept){ .header_line = header_line, .most_bytes = most_bytes };
	if (!runs_create(&kept->file, &kept->output))
		return false;
	buffer_add(&kept->output.text, header_line);
	return true;
}

/* Returns false with errno set. */
static bool copy_newer_half(const struct kept *kept, int to)
{
	int from = open(kept->file.path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW), error = 0;
	off_t at = kept->middle, end = size_of(kept);

	if (from < 0)
		return false;
	while (!error && at < end) {
		ssize_t count = sendfile(to, from, &at, end - at);

		error = count > 0 ? 0 : count ? errno : ENODATA;
	}
	close(from);
	errno = error;
	return !error;
}

/* Each piece is a compressed stream of its own, so the newer ones are copied as they are. */
static bool fill_draft(struct kept *kept, struct run_file *file, struct output *draft)
{
	buffer_add(&draft->text, kept->header_line);
	buffer_add(&draft->text, buffer_string(&kept->lines_for_middle));
	if (!output_flush(draft))
		return false;
	/* A hung GPU often ends in a reset, which must not find the name on an empty file. */
	if (copy_newer_half(kept, draft->fd) && !fdatasync(draft->fd) &&
	    runs_rename(file, kept->file.kind))
		return true;
	message("cannot shorten %s, so it stops here: %s", kept->file.path, strerror(errno));
	return false;
}

static bool cut(struct kept *kept)
{
	struct run_file file;
	struct output draft;

	if (!runs_create_draft(&file, &kept->file, &draft))
		return false;
	if (!fill_draft(kept, &file, &draft)) {
		output_abandon(&draft);
		return false;
	}
	output_close(&kept->output);
	kept->output = draft;
	kept->output.path = kept->output.name = kept->file.path;
	kept->middle = 0;
	kept->was_cut = true;
	return true;
}

static bool write_piece(struct kept *kept)
{
	off_t size;

	if (!output_flush(&kept->output))
		return false;
	if (!kept->was_written)
		runs_prune();
	kept->was_written = true;
	size = size_of(kept);
	if (kept->middle && size + kept->most_bytes / PIECES_IN_LIMIT > kept->most_bytes)
		return cut(kept);
	if (!kept->middle && size >= kept->most_bytes / 2) {
		kept->middle = size;
		kept->lines_for_middle.length = 0;
		opening_write(&kept->opening, &kept->lines_for_middle);
	}
	return true;
}

/* Numbers are most of the cost of writing, so those that a reader has from elsewhere go too. */
static void trim(struct event *event)
{
	struct present *present = &event->present;

	if (event->kind == EVENT_WINDOW) {
		event->window.title[0] = '\0';
	} else if (event->kind == EVENT_PRESENT && present_is_shown(present)) {
		event->sequence = event->time_ns = UNKNOWN;
	} else if (event->kind == EVENT_WINDOW_FRAME && present->route.exact > 0) {
		present->programmed_ns = present->ran_ns = UNKNOWN;
		present->waited_ns = present->worker_waited_ns = UNKNOWN;
		present->cpu_since_ns = 0;
	}
}

void kept_add(struct kept *kept, struct event *event)
{
	if (kept->failed)
		return;
	trim(event);
	opening_note(&kept->opening, event);
	write_line(&kept->output.text, event);
	if ((off_t)kept->output.text.length >= kept->most_bytes / PIECES_IN_LIMIT)
		kept->failed = !write_piece(kept);
}

bool kept_flush(struct kept *kept, bool program_drew)
{
	kept->failed = kept->failed || !write_piece(kept);
	if (!kept->failed && program_drew && kept->file.kind == RUN_WITHOUT_FRAMES &&
	    runs_rename(&kept->file, RUN_WITH_FRAMES))
		runs_prune();
	return !kept->failed;
}

bool kept_close(struct kept *kept)
{
	opening_free(&kept->opening);
	buffer_free(&kept->lines_for_middle);
	if (!kept->was_written) {
		output_abandon(&kept->output);
		return false;
	}
	kept->output.text.length = 0;
	runs_make_last(&kept->file);
	runs_prune();
	kept->failed |= !output_close(&kept->output);
	message("%s is kept in %s",
		kept->failed  ? "part of the recording" :
		kept->was_cut ? "the newest part of the recording" :
				"the recording",
		kept->file.path);
	return true;
}
