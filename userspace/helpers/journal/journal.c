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
	window->description = *description;
	window->version++;
}

/* The oldest closed window gives way, since the others may still have entries. */
int journal_open_window(struct journal *journal, struct description *description)
{
	uint32_t newest = 0, oldest = UINT32_MAX;
	int chosen = -1;

	for (int slot = 0; slot < JOURNAL_WINDOWS; slot++) {
		const struct description *held = &journal->windows[slot].description;

		newest = held->number > newest ? held->number : newest;
		if ((!held->number || (held->flags & WINDOW_IS_CLOSED)) && held->number < oldest) {
			oldest = held->number;
			chosen = slot;
		}
	}
	if (chosen >= 0) {
		description->number = newest + 1;
		journal_describe(journal, chosen, description);
	}
	return chosen;
}

void journal_write(struct journal *journal, const struct entry *entry)
{
	uint64_t position = atomic_load_explicit(&journal->written, memory_order_relaxed);
	struct entry *place = &journal->entries[position % JOURNAL_ENTRIES];
	struct journal_window *window = &journal->windows[entry->slot];

	if (entry->kind == ENTRY_SHOWN)
		atomic_store_explicit(&journal->has_shown, true, memory_order_relaxed);
	/* A reader that sees any of this entry also sees that the old one is gone. */
	atomic_thread_fence(memory_order_release);
	*place = *entry;
	place->window = window->description.number;
	atomic_store_explicit(&journal->written, position + 1, memory_order_release);
	if (entry->kind == ENTRY_CLOSED) {
		struct description closed = window->description;

		closed.flags |= WINDOW_IS_CLOSED;
		journal_describe(journal, entry->slot, &closed);
		window->waiting_since_ns = 0;
	}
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
