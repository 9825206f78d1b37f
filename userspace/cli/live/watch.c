// SPDX-License-Identifier: MIT
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/live/watch.h"
#include "cli/util/message.h"
#include "cli/util/sleep.h"
#include "common/units.h"

/* A new node is root's alone until udev gets to it, so a refusal at first is no news. */
#define PERMISSION_PATIENCE_NS (2 * NS_PER_S)

struct watch {
	struct cards cards;
	struct windows windows;
	struct feed *feed;
	int inotify_fd;
	/* A program that is being run is measured with or without cards, and with no complaint. */
	bool quiet;
	bool lost_access;
};

/* The directory exists only while it has nodes; the watch on /dev tells when it is back. */
static bool watch_node_directory(struct watch *watch)
{
	return inotify_add_watch(watch->inotify_fd, NODE_DIRECTORY,
				 IN_CREATE | IN_MOVED_TO | IN_ATTRIB | IN_DELETE) >= 0 ||
	       errno == ENOENT;
}

static void report_watch_failure(void)
{
	int error = errno;

	message("cannot watch " NODE_DIRECTORY " for new cards: %s", strerror(error));
	if (error == EMFILE || error == ENOSPC)
		remedy("Raise the sysctl fs.inotify.max_user_%s.",
		       error == EMFILE ? "instances" : "watches");
}

static bool watch_nodes(struct watch *watch)
{
	watch->inotify_fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
	if (watch->inotify_fd >= 0 &&
	    inotify_add_watch(watch->inotify_fd, "/dev", IN_CREATE | IN_MOVED_TO) >= 0 &&
	    watch_node_directory(watch)) {
		/* A relay sets its socket's mode once it listens. */
		inotify_add_watch(watch->inotify_fd, getenv("XDG_RUNTIME_DIR") ?: "", IN_ATTRIB);
		return true;
	}
	report_watch_failure();
	return false;
}

/* Any event leads to a whole rescan, so an overflow of the queue hides nothing that stays. */
static bool nodes_changed(struct watch *watch)
{
	_Alignas(struct inotify_event) char events[sizeof(struct inotify_event) + NAME_MAX + 1];
	const struct inotify_event *event;
	bool changed = false;
	ssize_t length;

	while ((length = read(watch->inotify_fd, events, sizeof(events))) > 0) {
		changed = true;
		for (char *at = events; at < events + length; at += sizeof(*event) + event->len) {
			event = (const void *)at;
			if (event->len && (event->mask & IN_ATTRIB))
				windows_expect(&watch->windows, event->name);
		}
	}
	if (changed && !watch_node_directory(watch))
		report_watch_failure();
	return changed;
}

static void remove_card(struct watch *watch, struct card *card, int error)
{
	if (card->fed)
		feed_remove_card(card, error);
	cards_remove(&watch->cards, card);
}

static int serve_card(struct watch *watch, struct card *card)
{
	if (!card->fed) {
		watch->lost_access = false;
		feed_add_card(watch->feed, card);
	}
	return feed_read_card(card);
}

static void report_read_failure(unsigned int card, int error)
{
	if (error == -EACCES)
		message("lost access to " NODE_DIRECTORY
			"/card%u, by a logout, a switch of user or a change of its mode",
			card);
	else
		message("cannot read card %u: %s", card, presentstat_strerror(error));
}

/* Returns whether a card was unplugged. */
static bool serve_cards(struct watch *watch)
{
	bool unplugged = false;

	for (struct card *card = watch->cards.first, *next; card; card = next) {
		int error = serve_card(watch, card);

		next = card->next;
		if (!error)
			continue;
		if (error == -ENODEV)
			unplugged = true;
		else
			report_read_failure(card->info->card, error);
		watch->lost_access |= error == -EACCES;
		remove_card(watch, card, error);
	}
	return unplugged;
}

void watch_dispatch(struct watch *watch)
{
	int64_t now_ns = presentstat_now_ns();
	bool changed = nodes_changed(watch);

	if (changed)
		windows_rescan(&watch->windows);
	/* A rescan skips numbers that are open, so every unplug calls for another. */
	while (serve_cards(watch) || changed) {
		cards_rescan(&watch->cards);
		changed = false;
	}
	if (!watch->quiet)
		cards_report_refusals(&watch->cards, PERMISSION_PATIENCE_NS);
	windows_read(&watch->windows, now_ns, watch->cards.first);
}

static bool open_cards(struct watch *watch, const struct selection *selection)
{
	if (watch->quiet) {
		cards_rescan(&watch->cards);
		return true;
	}
	if (cards_open(&watch->cards, selection))
		return true;
	if (selection_names_displays(selection) || !windows_have_source(&watch->windows))
		return false;
	message("going on with windows alone, at the times that their compositor reports");
	return true;
}

struct watch *watch_open(const struct selection *selection, const struct window_wish *wish,
			 struct feed *feed)
{
	struct watch *watch = must(calloc(1, sizeof(*watch)));
	bool watching;

	watch->feed = feed;
	watch->quiet = wish->of_command;
	feed->windows_only = !selection_takes_displays(selection);
	/* In this order no card or relay can slip in between. */
	watching = watch_nodes(watch) || watch->quiet;
	windows_open(&watch->windows, selection, wish, feed);
	if (watching && open_cards(watch, selection))
		return watch;
	watch_close(watch);
	return NULL;
}

void watch_close(struct watch *watch)
{
	windows_close(&watch->windows);
	if (!watch->quiet)
		cards_report_refusals(&watch->cards, 0);
	while (watch->cards.first)
		remove_card(watch, watch->cards.first, 0);
	if (watch->inotify_fd >= 0)
		close(watch->inotify_fd);
	flips_free(&watch->feed->flips);
	free(watch);
}

/* The sampler wakes in the midst of a hitch, where nothing else of ours should run. */
static void sleep_and_sample(struct sampler *sampler, struct pollfd *fds, nfds_t count,
			     int64_t until_ns)
{
	struct pollfd *ears = fds + count;
	int ready;

	do {
		int64_t due_ns = sampler_prepare(sampler, ears);

		ready = poll_until(fds, count + EAR_COUNT, MIN(until_ns, due_ns));
		sampler_serve(sampler, ears);
		for (enum sampler_ear ear = 0; ear < EAR_COUNT; ear++)
			ready -= !!ears[ear].revents;
	} while (sampler && !ready && presentstat_now_ns() < until_ns);
}

short watch_wait(const struct watch *watch, int fd, int64_t until_ns)
{
	struct pollfd fds[2 + CARDS_MAX + EAR_COUNT];
	nfds_t count = 0;

	fds[count++] = (struct pollfd){ .fd = fd, .events = POLLIN };
	fds[count++] = (struct pollfd){ .fd = watch->inotify_fd, .events = POLLIN };
	for (const struct card *card = watch->cards.first; card; card = card->next) {
		if (card->schedule.due_ns)
			until_ns = MIN(until_ns, card->schedule.due_ns);
		else
			fds[count++] = (struct pollfd){ .fd = presentstat_get_fd(card->handle),
							.events = POLLIN };
	}
	sleep_and_sample(watch->windows.reading.sampler, fds, count,
			 MIN(until_ns, watch->windows.due_ns));
	return fds[0].revents;
}

bool watch_lost_access(const struct watch *watch)
{
	return watch->lost_access;
}

struct windows *watch_windows(struct watch *watch)
{
	return &watch->windows;
}

struct card *watch_cards(const struct watch *watch)
{
	return watch->cards.first;
}
