// SPDX-License-Identifier: MIT
/*
 * What record and top cost while they watch a display: the guest instructions that they add to
 * each frame, and how often they wake. The peer of record is the kernel's own trace of the flips,
 * and that of top is procps's at the same rate. The status is 1 if a figure misses its bound.
 */
#include <err.h>
#include <fcntl.h>
#include <math.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/kms.h"
#include "support/work.h"

#define RECORDING "/tmp/watchers.jsonl"
#define TRACE "/tmp/watchers.trace"
#define TRACING "/sys/kernel/tracing/"
#define ROUNDS 3
#define ROUND_SECONDS 2
#define IDLE_SECONDS 10
#define HITCH_US 50000
#define MOST_WAKEUPS 10
/* More than the ten seconds that top judges. */
#define HISTORY_SECONDS 12

struct watcher {
	const char *name;
	const char *const *argv;
	bool is_peer;
	/* Whether the picture has just had a hitch, or has long been steady. */
	bool hitched;

	pid_t pid;
	int terminal;
};

static struct kms kms;
static int missed;

static void flip(int count)
{
	while (count--)
		if (kms_flip(&kms, NULL))
			errx(2, "a flip failed");
}

/* A full terminal would hold the watcher up. Returns whether it has written anything. */
static bool drain(const struct watcher *watcher)
{
	bool written = false;
	char text[4096];

	while (read(watcher->terminal, text, sizeof(text)) > 0)
		written = true;
	return written;
}

/* On a terminal, as people run them. Returns once it has drawn something. */
static void start(struct watcher *watcher)
{
	watcher->pid = forkpty(&watcher->terminal, NULL, NULL,
			       &(struct winsize){ .ws_row = 24, .ws_col = 80 });
	if (!watcher->pid) {
		setenv("TERM", "xterm", 1);
		execvp(watcher->argv[0], (char *const *)watcher->argv);
		warn("%s", watcher->argv[0]);
		_exit(127);
	}
	if (watcher->pid < 0 || fcntl(watcher->terminal, F_SETFL, O_NONBLOCK))
		err(2, "cannot start %s", watcher->name);
	while (!drain(watcher))
		flip(1);
}

static void stop(struct watcher *watcher)
{
	int status;

	drain(watcher);
	if (kill(watcher->pid, SIGTERM) || waitpid(watcher->pid, &status, 0) < 0 ||
	    (status && !watcher->is_peer))
		errx(2, "%s failed", watcher->name);
	close(watcher->terminal);
}

static long wakeups(const struct watcher *watcher)
{
	static const char key[] = "voluntary_ctxt_switches:";
	char path[64], line[256];
	long count = -1;
	FILE *status;

	snprintf(path, sizeof(path), "/proc/%d/status", watcher->pid);
	status = fopen(path, "r");
	while (status && fgets(line, sizeof(line), status))
		if (!strncmp(line, key, strlen(key)))
			count = strtol(line + strlen(key), NULL, 10);
	if (count < 0 || fclose(status))
		errx(2, "cannot read %s", path);
	return count;
}

/* A bound of 0 is none. */
static void show(const char *name, const char *what, int decimals, double figure, double bound)
{
	printf("  %-12s %-32s %9.*f", name, what, decimals, figure);
	if (bound)
		printf("  %s %.0f", figure <= bound ? "within" : "OVER", bound);
	putchar('\n');
	missed |= bound && figure > bound;
}

/*
 * The middle one of three rounds. The kernel's housekeeping adds to some, and a watcher that waits
 * for one of the host's files does less in others. @watcher may be NULL.
 */
static double cost_of_frame(const struct watcher *watcher, int hz)
{
	double least = INFINITY, most = 0, sum = 0;

	for (int round = 0; round < ROUNDS; round++) {
		int64_t before = work_done();
		double cost;

		flip(ROUND_SECONDS * hz);
		cost = (double)(work_done() - before) / (ROUND_SECONDS * hz);
		least = fmin(least, cost);
		most = fmax(most, cost);
		sum += cost;
		if (watcher)
			drain(watcher);
	}
	return sum - least - most;
}

/* Returns the instructions that it adds to a frame. */
static double measure_busy(struct watcher *watcher, int hz, double bare, double bound)
{
	double cost;
	long before;

	start(watcher);
	for (int second = 0; second < HISTORY_SECONDS; second++) {
		if (watcher->hitched && second == HISTORY_SECONDS - 1)
			usleep(HITCH_US);
		flip(hz);
		drain(watcher);
	}
	before = wakeups(watcher);
	cost = cost_of_frame(watcher, hz) - bare;
	show(watcher->name, "instructions a frame", 0, cost, bound);
	show(watcher->name, "wake-ups a second", 1,
	     (double)(wakeups(watcher) - before) / (ROUNDS * ROUND_SECONDS),
	     watcher->is_peer ? 0 : MOST_WAKEUPS);
	stop(watcher);
	return cost;
}

static void measure_idle(struct watcher *watcher, double bound)
{
	long before;

	start(watcher);
	sleep(IDLE_SECONDS);
	before = wakeups(watcher);
	sleep(IDLE_SECONDS);
	show(watcher->name, "wake-ups a second", 1,
	     (double)(wakeups(watcher) - before) / IDLE_SECONDS, bound);
	stop(watcher);
}

/* Returns the cost of a frame that nobody watches. */
static double set_rate(int hz)
{
	printf("At %d Hz\n", hz);
	if (kms_modeset(&kms, kms_mode(KMS_WIDTH, KMS_HEIGHT, hz)))
		errx(2, "a modeset failed");
	flip(hz);
	return cost_of_frame(NULL, hz);
}

/* A recorder that left frames out would be cheap. */
static void check_recordings(void)
{
	if (system("jq -se 'map(select(.type == \"present\").id)"
		   " | length > 1600 and .[-1] - .[0] + 1 == length' " RECORDING " >/dev/null"
		   " && [ $(grep -c drm_vblank_event_delivered " TRACE ") -gt 1600 ]"))
		errx(2, "a recording lacks frames");
}

#define ARGV(...) ((const char *const[]){ __VA_ARGS__, NULL })

int main(void)
{
	static const char trace_flips[] =
		"cd " TRACING " && echo 1 >events/drm/drm_vblank_event_delivered/enable &&"
		" echo && exec cat trace_pipe >" TRACE;
	struct watcher trace = { "trace_pipe", ARGV("sh", "-c", trace_flips), .is_peer = true };
	struct watcher procps = { "procps top", ARGV("top", "-d", "0.5"), .is_peer = true };
	struct watcher record = { .name = "record",
				  .argv = ARGV("presentstat", "record", "-fo", RECORDING) };
	struct watcher top = { .name = "top", .argv = ARGV("presentstat", "top") };
	double bare, peer;

	setlinebuf(stdout);
	if (kms_start(&kms, kms_find_card("vkms"), 60))
		errx(2, "cannot drive vkms");
	/* These come first, since without the spinner idle time passes at once. */
	puts("On an idle display");
	measure_idle(&record, 2);
	measure_idle(&top, 2);

	work_start();
	bare = set_rate(60);
	peer = measure_busy(&procps, 60, bare, 0);
	measure_busy(&top, 60, bare, peer / 4);
	top.name = "top, a hitch";
	top.hitched = true;
	measure_busy(&top, 60, bare, peer * 0.6);
	bare = set_rate(240);
	peer = measure_busy(&trace, 240, bare, 0);
	if (system("echo 0 >" TRACING "events/enable"))
		errx(2, "cannot stop the trace");
	measure_busy(&record, 240, bare, peer / 2);
	check_recordings();
	return missed;
}
