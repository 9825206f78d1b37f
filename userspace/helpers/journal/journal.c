// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "helpers/journal/journal.h"

#define SEALS (F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_FUTURE_WRITE | F_SEAL_SEAL)
#define READ_TRIES 100
/* There is one writer, so nothing needs a locked instruction. */
#define PUBLISH(member, value) atomic_store_explicit(&(member), value, memory_order_release)

struct journal *journal_create(enum journal_source source, int x_display, int *fd)
{
	struct journal *journal;

	*fd = memfd_create("presentstat", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (*fd < 0 || ftruncate(*fd, sizeof(*journal)))
		return NULL;
	journal = mmap(NULL, sizeof(*journal), PROT_READ | PROT_WRITE, MAP_SHARED, *fd, 0);
	if (journal == MAP_FAILED || fcntl(*fd, F_ADD_SEALS, SEALS))
		return NULL;
	journal->version = JOURNAL_VERSION;
	journal->source = source;
	journal->x_display = x_display;
	return journal;
}

void journal_describe(struct journal *journal, int slot, const struct description *description)
{
	struct journal_window *window = &journal->windows[slot];

	window->version++;
	atomic_thread_fence(memory_order_release);
	if (window->description.number != description->number)
		window->frames = window->marks = 0;
	window->description = *description;
	window->version++;
}

/* The window that closed first gives way, since a reader may still need the others' names. */
int journal_open_window(struct journal *journal, struct description *description)
{
	uint64_t oldest = UINT64_MAX;
	int chosen = -1;

	for (int slot = 0; slot < JOURNAL_WINDOWS && oldest; slot++) {
		const struct journal_window *held = &journal->windows[slot];

		if ((!held->description.number || (held->description.flags & WINDOW_IS_CLOSED)) &&
		    held->end < oldest) {
			oldest = held->end;
			chosen = slot;
		}
	}
	if (chosen >= 0) {
		description->number = ++journal->newest_window;
		journal->open_windows++;
		journal_describe(journal, chosen, description);
	}
	return chosen;
}

static void close_window(struct journal *journal, int slot)
{
	struct journal_window *window = &journal->windows[slot];
	struct description closed = window->description;

	closed.flags |= WINDOW_IS_CLOSED;
	journal_describe(journal, slot, &closed);
	window->waiting_since_ns = 0;
	journal->open_windows--;
}

void journal_write(struct journal *journal, const struct entry *entry)
{
	uint64_t position = atomic_load_explicit(&journal->written, memory_order_relaxed);
	struct entry *place = &journal->entries[position % JOURNAL_ENTRIES];
	struct journal_window *window = &journal->windows[entry->slot];
	bool is_frame = entry_is_frame(entry);

	if (entry->kind == ENTRY_SHOWN)
		atomic_store_explicit(&journal->has_shown, true, memory_order_relaxed);
	if (!position)
		PUBLISH(journal->first_ns, entry->time_ns);
	/* A reader that sees any of this entry also sees that the old one is gone. */
	atomic_thread_fence(memory_order_release);
	*place = *entry;
	place->window = window->description.number;
	place->frames = window->frames;
	place->id = is_frame ? place->frames + 1 : 0;
	place->marks = window->marks;
	place->before = journal->total;
	place->newest_window = journal->newest_window;
	journal->total.frames += is_frame;
	journal->total.windows += place->id == 1;
	/* The end comes first, so that a reader never takes this entry for one that it missed. */
	PUBLISH(window->end, position + 1);
	PUBLISH(window->frames, place->frames + is_frame);
	PUBLISH(window->marks, place->marks + (!is_frame && entry->kind != ENTRY_CLOSED));
	PUBLISH(window->time_ns, entry->time_ns);
	PUBLISH(journal->written, position + 1);
	if (entry->kind == ENTRY_CLOSED)
		close_window(journal, entry->slot);
}

void journal_leave_out(struct journal *journal, enum journal_limit limit, bool *counted,
		       int64_t now_ns)
{
	struct left_out *left_out = &journal->left_out[limit];

	PUBLISH(left_out->first_ns, left_out->first_ns ?: now_ns);
	PUBLISH(left_out->last_ns, now_ns);
	PUBLISH(left_out->windows, left_out->windows + (counted && !*counted));
	PUBLISH(left_out->frames, left_out->frames + 1);
	if (counted)
		*counted = true;
}

void journal_end_left_out(struct journal *journal, enum journal_limit limit, bool *counted)
{
	if (*counted)
		journal->left_out[limit].ended++;
	*counted = false;
}

void describe_process(struct description *description, uint32_t pid)
{
	ssize_t length;
	char path[32];
	int fd;

	snprintf(path, sizeof(path), "/proc/%u/comm", pid);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	length = fd < 0 ? 0 : read(fd, description->comm, sizeof(description->comm));
	description->comm[length > 0 ? length - 1 : 0] = '\0';
	description->pid = pid;
	if (fd >= 0)
		close(fd);
}

const struct journal *journal_map(int fd)
{
	int seals = fcntl(fd, F_GET_SEALS);
	const struct journal *journal;
	struct stat status;

	/* Reading past the end of a file that had shrunk would be fatal. */
	if (seals < 0 || (seals & SEALS) != SEALS || fstat(fd, &status) ||
	    status.st_size != sizeof(*journal))
		return NULL;
	journal = mmap(NULL, sizeof(*journal), PROT_READ, MAP_SHARED, fd, 0);
	if (journal == MAP_FAILED)
		return NULL;
	if (journal->version == JOURNAL_VERSION)
		return journal;
	journal_unmap(journal);
	return NULL;
}

void journal_unmap(const struct journal *journal)
{
	munmap((void *)journal, sizeof(*journal));
}

uint64_t journal_oldest(const struct journal *journal)
{
	uint64_t written = journal->written;

	return written < JOURNAL_ENTRIES ? 0 : written - JOURNAL_ENTRIES + 1;
}

bool journal_read(const struct journal *journal, uint64_t position, struct entry *entry)
{
	if (position >= journal->written)
		return false;
	*entry = journal->entries[position % JOURNAL_ENTRIES];
	atomic_thread_fence(memory_order_acquire);
	return position >= journal_oldest(journal);
}

bool journal_read_window(const struct journal *journal, uint32_t slot, struct description *out)
{
	const struct journal_window *window = &journal->windows[slot % JOURNAL_WINDOWS];

	for (int tries = READ_TRIES; tries--;) {
		uint32_t version = window->version;

		*out = window->description;
		atomic_thread_fence(memory_order_acquire);
		if (version % 2 || version != window->version)
			continue;
		out->comm[sizeof(out->comm) - 1] = out->title[sizeof(out->title) - 1] = '\0';
		return out->number;
	}
	return false;
}

bool journal_read_progress(const struct journal *journal, uint32_t slot, struct progress *out)
{
	const struct journal_window *window = &journal->windows[slot % JOURNAL_WINDOWS];
	uint32_t version = window->version;

	out->number = window->description.number;
	out->is_closed = window->description.flags & WINDOW_IS_CLOSED;
	out->frames = window->frames;
	out->marks = window->marks;
	out->time_ns = window->time_ns;
	atomic_thread_fence(memory_order_acquire);
	out->end = window->end;
	return out->number && !(version % 2) && version == window->version;
}
