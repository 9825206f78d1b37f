// SPDX-License-Identifier: MIT
#include <string.h>

#include "form.h"

#define is_terminated(text) memchr(text, 0, sizeof(text))
#define is_known(present, field) !!((present)->valid & PRESENTSTAT_VALID_##field)

bool form_is_zero(const void *bytes, size_t size)
{
	while (size--)
		if (((const char *)bytes)[size])
			return false;
	return true;
}

void form_check_display(const struct presentstat_display *display)
{
	require(display->flags < 2 * PRESENTSTAT_DISPLAY_INTERLACED);
	require(display->clock && display->clock <= PRESENTSTAT_CLOCK_CONSUMER);
	require(is_terminated(display->connector));
	require(form_is_zero(display->padding, sizeof(display->padding)));
	if (display->flags & PRESENTSTAT_DISPLAY_MODE)
		require(display->width && display->height && display->rate_num &&
			display->blank_ns < display->period_ns);
}

void form_check_present(const struct presentstat_present *present)
{
	require(present->header.type == PRESENTSTAT_RECORD_PRESENT);
	require(present->header.size == sizeof(*present) ||
		present->header.size == sizeof(struct presentstat_present_record) ||
		present->header.size == sizeof(struct presentstat_probed_record));
	require(present->valid < 2 * PRESENTSTAT_VALID_COMPLETER);
	require(present->flags < 2 * PRESENTSTAT_PRESENT_SOFTWARE_TIME);
	require(present->changes && present->changes < 2 * PRESENTSTAT_CHANGE_SAME_FB);
	require(present->outcome && present->outcome <= PRESENTSTAT_OUTCOME_UNOBSERVED);
	require(present->epoch && !present->buffer && is_terminated(present->comm));
	require(!present->id == !(present->changes & PRESENTSTAT_CHANGE_FRAME));
	require(is_known(present, DISPLAY) == (present->outcome == PRESENTSTAT_OUTCOME_SHOWN));
	require(is_known(present, PROCESS) == !!present->pid);
	require(is_known(present, SUBMIT) == !!present->submit_ns);
	require(is_known(present, COMPLETED) == !!present->completed_ns);
	require(present->submit_ns <= present->header.time_ns);
	require(present->completed_ns <= present->header.time_ns);
}

static void check_lost(const struct presentstat_lost *lost)
{
	require(lost->header.size == sizeof(*lost) && lost->count && lost->types);
	require(lost->reason && lost->reason <= PRESENTSTAT_LOST_WITHHELD);
}

static void check_epoch(const struct presentstat_epoch *epoch)
{
	require(epoch->header.size == sizeof(*epoch) && epoch->epoch);
	require(epoch->reason && epoch->reason <= PRESENTSTAT_EPOCH_RESUME);
	form_check_display(&epoch->display);
}

static void check_report(const struct presentstat_report_record *record)
{
	const struct presentstat_frame_report *report = &record->report;

	require(report->step_count <= PRESENTSTAT_MAX_STEPS);
	require(report->size == PRESENTSTAT_REPORT_SIZE(report->step_count));
	require(record->header.size == offsetof(typeof(*record), report) + report->size);
	require(report->crtc_id == record->header.crtc_id && report->id);
	require(report->status && report->status <= PRESENTSTAT_FRAME_ERROR);
	require(report->flags <= PRESENTSTAT_REPORT_REDUCED_COLOR);
	require(report->slice < report->slices && report->send_start_ns <= report->send_stop_ns);
	require(is_terminated(record->comm) && !record->valid == !record->pid);
	require(form_is_zero(report->padding, sizeof(report->padding)));
	for (uint32_t i = 0; i < report->step_count; i++) {
		const struct presentstat_step *step = &report->steps[i];

		require(step->type && step->type <= PRESENTSTAT_STEP_DRIVER_END + 0xff);
		require(step->time_ns >= 0 && step->time_ns <= PRESENTSTAT_MAX_REPORT_NS);
		require(!step->padding);
	}
}

const union node_record *form_next(const void *buffer, size_t size, size_t *offset)
{
	const union node_record *record = (const void *)((const char *)buffer + *offset);
	const struct presentstat_record *header = &record->header;

	require(size - *offset >= sizeof(*header) && size - *offset >= header->size);
	require(header->crtc_id && header->time_ns > 0);
	switch (header->type) {
	case PRESENTSTAT_RECORD_LOST:
		check_lost(&record->lost);
		break;
	case PRESENTSTAT_RECORD_EPOCH:
		check_epoch(&record->epoch);
		break;
	case PRESENTSTAT_RECORD_FRAME_REPORT:
		check_report((const void *)record);
		break;
	default:
		form_check_present(&record->present);
	}
	*offset += header->size;
	return record;
}
