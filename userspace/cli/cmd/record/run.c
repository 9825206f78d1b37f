// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/cmd/child.h"
#include "cli/cmd/record/remarks.h"
#include "cli/cmd/record/run.h"
#include "cli/live/watch.h"
#include "cli/recording/write.h"
#include "cli/util/duration.h"
#include "cli/util/message.h"
#include "cli/util/output.h"
#include "cli/util/text.h"
#include "common/units.h"

/* Progress is drawn this seldom because on a desktop each update is itself a frame. */
#define TICK_NS NS_PER_S

struct run {
	const struct recording_request *request;
	int64_t start_ns;
	struct feed feed;
	struct remarks remarks;
	struct output output;
	struct watch *watch;
	struct child child;
};

static const char *take_event(void *data, const struct event *event)
{
	struct run *run = data;

	write_line(&run->output.text, event);
	remarks_add(&run->remarks, event);
	return NULL;
}

static void begin(struct run *run)
{
	const struct recording_request *request = run->request;
	struct feed *feed = &run->feed;

	run->start_ns = presentstat_now_ns();
	feed->from_ns = MAX(run->start_ns - request->since_ns, 0);
	feed->end_ns = request->duration_ns ? run->start_ns + request->duration_ns : INT64_MAX;
	feed->history_only = request->since_ns && !request->duration_ns && !request->command;
	if (feed->history_only)
		feed->end_ns = run->start_ns;
	feed_header(feed, watch_cards(run->watch), run->start_ns, request->since_ns, "");
	watch_dispatch(run->watch);
}

static void tick(struct run *run, int64_t now_ns)
{
	feed_sample(watch_cards(run->watch));
	if (!isatty(run->output.fd))
		progress("recording: %" PRId64 " s, %" PRId64 " frames, %" PRId64
			 " lost (Ctrl-C to stop)",
			 (now_ns - run->start_ns) / NS_PER_S, run->remarks.frames,
			 run->remarks.overrun);
}

static enum end_reason record_live(struct run *run)
{
	int64_t tick_ns = 0;

	for (;;) {
		int64_t now_ns = presentstat_now_ns();
		bool due = now_ns >= tick_ns;

		if (run->child.stop_signal)
			return END_SIGNAL;
		if (run->child.status >= 0)
			return END_COMMAND;
		if (now_ns >= run->feed.end_ns)
			return END_DURATION;
		if (watch_lost_access(run->watch))
			return END_ERROR;
		if (due) {
			tick(run, now_ns);
			tick_ns = now_ns + TICK_NS;
		}
		/* A few lines at a time would hardly compress. */
		if ((due || !run->output.compression) && !output_flush(&run->output))
			return END_ERROR;
		if (watch_wait(run->watch, run->child.signal_fd, MIN(tick_ns, run->feed.end_ns)))
			child_poll(&run->child);
		watch_dispatch(run->watch);
	}
}

static void summarise(const struct run *run, const char *name)
{
	int64_t frames = run->remarks.frames;

	if (run->request->since_ns)
		message("wrote %" PRId64 " frame%s to %s", frames, plural(frames), name);
	else
		message("wrote %" PRId64 " frame%s in %s to %s", frames, plural(frames),
			duration_format(run->feed.end_ns - run->start_ns).text, name);
}

static int finish(struct run *run, enum end_reason reason)
{
	int command_status = run->child.stop_signal ? -1 : run->child.status;
	const char *name = run->output.name;
	int64_t now_ns = presentstat_now_ns(), planned_end_ns = run->feed.end_ns;
	struct event end;
	bool written;

	run->feed.end_ns = MIN(planned_end_ns, now_ns);
	watch_dispatch(run->watch);
	watch_close(run->watch);
	event_init(&end, EVENT_END);
	end.time_ns = run->feed.end_ns;
	end.end = (struct ending){ reason, command_status, 0 };
	take_event(run, &end);
	written = output_close(&run->output);
	if (written)
		summarise(run, name);
	/* Our failure is none of the command's, which ends when it would have ended anyway. */
	if (reason == END_ERROR && run->child.pid) {
		message("the recording has ended, but the command (pid %d) goes on",
			run->child.pid);
		child_wait(&run->child, planned_end_ns);
	}
	child_stop(&run->child);
	if (!written || run->feed.failed)
		return EXIT_FAILURE;
	return command_status >= 0 ? command_status : EXIT_SUCCESS;
}

/* Returns 0, or the exit status if the recording cannot start. */
static int start(struct run *run)
{
	char **command = run->request->command;

	if (!child_init(&run->child))
		return EXIT_FAILURE;
	begin(run);
	return command ? child_start(&run->child, command, output_is_stdout(&run->output)) : 0;
}

int recording_run(const struct recording_request *request)
{
	struct run run = { .request = request, .feed = { .sink = take_event, .data = &run } };
	bool opened;
	int status;

	run.watch = watch_open(&request->selection, &(struct window_wish){}, &run.feed);
	if (!run.watch)
		return EXIT_FAILURE;
	opened = output_open(&run.output, request->path, request->force);
	status = opened ? start(&run) : EXIT_FAILURE;
	if (!status)
		return finish(&run, run.feed.history_only ? END_HISTORY : record_live(&run));
	watch_close(run.watch);
	if (opened)
		output_abandon(&run.output);
	free(run.remarks.displays);
	return status;
}
