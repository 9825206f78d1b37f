// SPDX-License-Identifier: MIT
#include "cli/event/keys.h"
#include "cli/live/records.h"
#include "cli/util/text.h"

#define STEP_NUMBER_MASK 0xff

static void take_display(struct display *to, const struct presentstat_display *from)
{
	text_copy(to->connector, sizeof(to->connector), from->connector);
	to->connector_id = from->connector_id;
	to->clock = from->clock;
	to->active = !!(from->flags & PRESENTSTAT_DISPLAY_ACTIVE);
	if (!(from->flags & PRESENTSTAT_DISPLAY_MODE))
		return;
	to->width = from->width;
	to->height = from->height;
	to->interlaced = !!(from->flags & PRESENTSTAT_DISPLAY_INTERLACED);
	if (!from->rate_num || !from->rate_den)
		return;
	to->rate_num = from->rate_num;
	to->rate_den = from->rate_den;
	to->period_ns = from->period_ns;
	to->blank_ns = from->blank_ns;
}

static void take_process(struct process *to, uint32_t valid, uint32_t pid, const char *comm)
{
	if (!(valid & PRESENTSTAT_VALID_PROCESS))
		return;
	to->pid = pid;
	text_copy(to->comm, sizeof(to->comm), comm);
}

static void take_cpu_times(struct present *to, const struct presentstat_present *from)
{
	const struct presentstat_present_record *record = (const void *)from;
	uint32_t valid = from->header.size >= sizeof(*record) ? record->cpu.valid : 0;

	to->ran_ns = to->waited_ns = to->worker_waited_ns = UNKNOWN;
	if (valid & PRESENTSTAT_CPU_SUBMITTER) {
		to->cpu_since_ns = record->cpu.since_ns;
		to->ran_ns = record->cpu.ran_ns;
		to->waited_ns = record->cpu.waited_ns;
	}
	if (valid & PRESENTSTAT_CPU_WORKER)
		to->worker_waited_ns = record->cpu.worker_waited_ns;
}

static void take_present(struct present *to, const struct presentstat_present *from)
{
#define IF_VALID(bit, member) \
	(from->valid & PRESENTSTAT_VALID_##bit ? (int64_t)from->member : UNKNOWN)
	*to = (struct present){
		.epoch = from->epoch,
		.id = from->id,
		.outcome = from->outcome,
		.period_ns = from->valid & PRESENTSTAT_VALID_PERIOD ? from->period_ns : 0,
		.changes = from->changes,
		.flags = from->flags,
		.refresh = IF_VALID(REFRESH, refresh),
		.fb = IF_VALID(FB, fb_id),
		.plane_mask = from->plane_mask,
		.damage_pixels = IF_VALID(DAMAGE, damage_pixels),
		.completer_tid = IF_VALID(COMPLETER, completer_tid),
		.submit_ns = IF_VALID(SUBMIT, submit_ns),
		.ready_ns = IF_VALID(READY, ready_ns),
		.programmed_ns = IF_VALID(PROGRAMMED, programmed_ns),
		.display_ns = IF_VALID(DISPLAY, display_ns),
		.completed_ns = IF_VALID(COMPLETED, completed_ns),
	};
#undef IF_VALID
	take_cpu_times(to, from);
	take_process(&to->process, from->valid, from->pid, from->comm);
}

static struct step step_of(const struct presentstat_step *step)
{
	bool numbered = step->type >= PRESENTSTAT_STEP_DRIVER_POINT;

	return (struct step){
		.type = numbered ? step->type & ~STEP_NUMBER_MASK : step->type,
		.number = numbered ? step->type & STEP_NUMBER_MASK : UNKNOWN,
		.time_ns = step->time_ns,
		.data = { step->data[0], step->data[1] },
	};
}

static void take_report(struct frame_report *to, const struct presentstat_report_record *record)
{
	const struct presentstat_frame_report *from = &record->report;

	*to = (struct frame_report){
		.id = from->id,
		.status = from->status,
		.flags = from->flags,
		.re_encode = from->re_encode,
		.slice = from->slice,
		.slices = from->slices,
		.pixels = from->pixels,
		.bytes = from->bytes,
		.acquire_ns = from->acquire_ns,
		.send_start_ns = from->send_start_ns,
		.send_stop_ns = from->send_stop_ns,
		.send_complete_ns = from->send_complete_ns,
		.step_count = from->step_count,
	};
	take_process(&to->process, record->valid, record->pid, record->comm);
	for (unsigned int i = 0; i < from->step_count; i++)
		to->steps[i] = step_of(&from->steps[i]);
}

static void init_epoch(struct event *event, const struct presentstat_card_info *card,
		       uint32_t epoch, const struct presentstat_display *display)
{
	event_init(event, EVENT_EPOCH);
	event->epoch.number = epoch;
	text_copy(event->epoch.driver, sizeof(event->epoch.driver), card->driver);
	if (display)
		take_display(&event->epoch.display, display);
}

bool event_from_record(struct event *event, const struct presentstat_card_info *card,
		       const struct presentstat_record *record)
{
	const struct presentstat_epoch *epoch = (const void *)record;
	const struct presentstat_lost *lost = (const void *)record;

	switch (record->type) {
	case PRESENTSTAT_RECORD_PRESENT:
		event->kind = EVENT_PRESENT;
		take_present(&event->present, (const void *)record);
		break;
	case PRESENTSTAT_RECORD_FRAME_REPORT:
		event->kind = EVENT_FRAME_REPORT;
		take_report(&event->report, (const void *)record);
		break;
	case PRESENTSTAT_RECORD_EPOCH:
		init_epoch(event, card, epoch->epoch, &epoch->display);
		event->epoch.reason = epoch->reason;
		break;
	case PRESENTSTAT_RECORD_LOST:
		event->kind = EVENT_LOST;
		event->lost = (struct loss){ lost->count, lost->reason, lost->types };
		break;
	default:
		return false;
	}
	event->subject = (struct subject_id){ SUBJECT_DISPLAY, card->card, record->crtc_id };
	event->sequence = record->sequence;
	event->time_ns = record->time_ns;
	return true;
}

void event_from_probe(struct event *event, uint32_t card, const struct presentstat_probe *probe)
{
	struct probe *to = &event->probe;

	event_init(event, EVENT_PROBE);
	event->subject.card = card;
	event->time_ns = probe->to_ns;
	to->from_ns = probe->from_ns;
	text_copy(to->connector, sizeof(to->connector), probe->connector);
	take_process(&to->process, probe->pid ? PRESENTSTAT_VALID_PROCESS : 0, probe->pid,
		     probe->comm);
	to->held_up = !!(probe->flags & PRESENTSTAT_PROBE_HELD_UP);
	to->by_submitter = !!(probe->flags & PRESENTSTAT_PROBE_BY_SUBMITTER);
}

void event_from_crtc(struct event *event, const struct presentstat_card_info *card,
		     const struct presentstat_crtc_info *crtc, uint32_t epoch)
{
	init_epoch(event, card, epoch, epoch && crtc->epoch == epoch ? &crtc->display : NULL);
	event->subject.card = card->card;
	event->subject.number = crtc->crtc_id;
}

struct display display_of(const struct presentstat_crtc_info *crtc)
{
	struct event event;

	event_from_crtc(&event, &(struct presentstat_card_info){}, crtc, crtc->epoch);
	return event.epoch.display;
}
