// SPDX-License-Identifier: MIT
#include <string.h>

#include "screen.h"

/* On vkms, a frame is known by its framebuffer and by when it was committed. */
static struct {
	uint32_t fb_id;
	int64_t commit_ns;
} commits[DESK_FRAMES];
static struct presentstat_present records[DESK_FRAMES];
static size_t record_count;

void screen_open(struct screen *screen)
{
	void *state;

	*screen = (struct screen){ 0 };
	if (getenv("COMPOSITOR_PID")) {
		assert_ok(desk_setup(&state));
		screen->desk = state;
		desk_start_neighbour(screen->desk);
		for (int flips = 0; screen->desk->neighbour && flips < 5; flips++)
			node_next_present(&screen->desk->node);
		screen->period_ns = desk_period_ns(screen->desk);
		return;
	}
	memset(commits, 0, sizeof(commits));
	record_count = 0;
	stage_setup(&state);
	screen->stage = state;
	start_display(screen->stage, "vkms", 60 * 1000 / 1001.0);
	screen->period_ns = (int64_t)rig_stats(screen->stage->rig).period_ns;
}

void screen_close(struct screen *screen)
{
	presentstat_pacer_destroy(screen->pacer);
	presentstat_queue_destroy(screen->queue);
	if (screen->desk)
		desk_teardown(&(void *){ screen->desk });
	else
		stage_teardown(&(void *){ screen->stage });
}

static int commit_in_window(const struct presentstat_frame *frame, int32_t *unused, void *data)
{
	struct desk *desk = data;

	(void)unused;
	wl_surface_attach(desk->window.surface, frame->data, 0, 0);
	wl_surface_damage(desk->window.surface, 0, 0, 1, 1);
	commits[frame->id].commit_ns = guest_now_ns();
	desk_commit(desk, frame->id);
	return 0;
}

void screen_make_queue(struct screen *screen, uint32_t length, uint32_t flags)
{
	struct presentstat_queue_config config = { .length = length, .flags = flags };

	if (screen->stage) {
		config.crtc_id = screen->stage->config.crtc_id;
		assert_ok(presentstat_queue_create(screen->stage->handle, &config, &screen->queue));
		return;
	}
	memset(commits, 0, sizeof(commits));
	config.commit = commit_in_window;
	config.data = screen->desk;
	assert_ok(
		presentstat_queue_create_window(screen->desk->statistics, &config, &screen->queue));
}

struct presentstat_frame screen_frame(struct screen *screen, uint64_t id)
{
	id += screen->base;
	assert_in_range(id, 1, DESK_FRAMES - 1);
	if (screen->desk)
		return (struct presentstat_frame){
			.id = id,
			.fb_id = id % WINDOW_BUFFERS + 1,
			.in_fence_fd = -1,
			.sync_interval = 1,
			.data = screen->desk->window.buffers[id % WINDOW_BUFFERS].buffer,
		};
	commits[id].fb_id = frame_of(screen->stage, id).fb_id;
	commits[id].commit_ns = guest_now_ns();
	return frame_of(screen->stage, id);
}

struct presentstat_present screen_record(struct screen *screen, uint64_t id)
{
	union node_record record;
	int64_t reused_ns;

	id += screen->base;
	if (screen->desk)
		return commits[id].commit_ns ? desk_record(screen->desk, id) :
					       (struct presentstat_present){ 0 };
	while (!node_try_next(&screen->stage->rig->node, &record, 0)) {
		if (record.header.type == PRESENTSTAT_RECORD_PRESENT)
			records[record_count++] = record.present;
	}
	reused_ns = commits[id + STAGE_BUFFERS].commit_ns ?: INT64_MAX;
	for (size_t i = 0; i < record_count; i++) {
		if (records[i].fb_id == commits[id].fb_id &&
		    records[i].submit_ns > commits[id].commit_ns &&
		    records[i].submit_ns < reused_ns)
			return records[i];
	}
	return (struct presentstat_present){ 0 };
}

void screen_switch(struct screen *screen, bool on)
{
	if (screen->stage)
		assert_ok(kms_set_active(screen->stage->kms, on));
	else if (desk_is_sway())
		assert_ok(
			guest_run("swaymsg", "-q", on ? "output * dpms on" : "output * dpms off"));
	else
		skip_because("only sway can be told to switch its display off");
}
