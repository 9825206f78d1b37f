// SPDX-License-Identifier: MIT
/* A picture with no id is sent all the same: with no frame begun, the reporter ignores marks. */
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "../common/program.h"
#include "pipeline.h"

#define ZSTD_LEVEL 1

void pipeline_init(struct pipeline *pipeline, const struct options *options, struct source *source,
		   int socket)
{
	memset(pipeline, 0, sizeof(*pipeline));
	pipeline->options = options;
	pipeline->source = source;
	pipeline->reporter = source->display->reporter;
	pipeline->socket = socket;
	pipeline->zstd = ZSTD_createCCtx();
	if (!pipeline->zstd)
		errx(EXIT_FAILURE, "out of memory");
}

void pipeline_destroy(struct pipeline *pipeline)
{
	ZSTD_freeCCtx(pipeline->zstd);
	free(pipeline->converted);
	free(pipeline->packet);
}

/* A display must not go dark for want of its statistics, so this only warns. */
static void check_report(int result)
{
	if (result < 0)
		warnx("cannot report a frame: %s", presentstat_strerror(result));
}

static void begin(struct pipeline *pipeline, uint64_t id, int64_t acquire_ns)
{
	if (!id)
		return;
	check_report(presentstat_reporter_begin(pipeline->reporter, id));
	presentstat_reporter_set_acquire_time(pipeline->reporter, acquire_ns);
}

static void finish(struct pipeline *pipeline, uint64_t id, enum presentstat_frame_status status,
		   uint32_t pixels)
{
	if (id)
		check_report(presentstat_reporter_finish(pipeline->reporter, status, pixels));
}

void pipeline_pass_over(struct pipeline *pipeline, uint64_t id, int64_t acquire_ns,
			enum presentstat_frame_status status)
{
	begin(pipeline, id, acquire_ns);
	finish(pipeline, id, status, 0);
}

static void convert(struct pipeline *pipeline, enum wire_format format)
{
	const struct picture *picture = &pipeline->source->picture;
	size_t size = (size_t)picture->width * picture->height * format;

	presentstat_reporter_step(pipeline->reporter, PRESENTSTAT_STEP_CONVERT_START);
	pipeline->converted = (uint8_t *)resize(pipeline->converted, size);
	picture_convert(picture, format, pipeline->converted);
	presentstat_reporter_step(pipeline->reporter, PRESENTSTAT_STEP_CONVERT_END);
}

/* Fills the packet, and returns its size. */
static size_t encode(struct pipeline *pipeline, struct wire_slice *slice)
{
	size_t row_size = (size_t)slice->width * slice->format;
	size_t capacity = ZSTD_compressBound(slice->rows * row_size);
	int64_t delay_ns = pipeline->options->encode_delay_us * INT64_C(1000);
	size_t size;

	presentstat_reporter_step(pipeline->reporter, PRESENTSTAT_STEP_ENCODE_START);
	pipeline->packet = (uint8_t *)resize(pipeline->packet, sizeof(*slice) + capacity);
	size = ZSTD_compressCCtx(pipeline->zstd, pipeline->packet + sizeof(*slice), capacity,
				 pipeline->converted + slice->first_row * row_size,
				 slice->rows * row_size, ZSTD_LEVEL);
	if (ZSTD_isError(size))
		errx(EXIT_FAILURE, "cannot compress: %s", ZSTD_getErrorName(size));
	slice->size = (uint32_t)size;
	memcpy(pipeline->packet, slice, sizeof(*slice));
	if (delay_ns && !slice->first_row)
		sleep_until(presentstat_now_ns() + delay_ns);
	presentstat_reporter_step(pipeline->reporter, PRESENTSTAT_STEP_ENCODE_END);
	return sizeof(*slice) + size;
}

/* Never twice in a row, or a sender that is always behind would send nothing. */
static bool should_drop(struct pipeline *pipeline)
{
	const struct source *source = pipeline->source;
	struct presentstat_stats stats = display_stats(source->display);

	pipeline->dropped_last =
		!pipeline->dropped_last && (stats.flags & PRESENTSTAT_STATS_ACTIVE) &&
		stats.submitted_id > source->picture.id &&
		stats.now_ns - source->picture.acquire_ns > (int64_t)stats.period_ns;
	return pipeline->dropped_last;
}

static bool send_packet(struct pipeline *pipeline, size_t size)
{
	size_t sent;

	presentstat_reporter_send_start(pipeline->reporter);
	sent = wire_write(pipeline->socket, pipeline->packet, size);
	if (sent < size)
		pipeline->socket_error = errno;
	presentstat_reporter_slice_sent(pipeline->reporter, sent);
	return sent == size;
}

/* With one frame in flight, a slow receiver makes frames wait at the source, not in the socket. */
static bool await_answer(struct pipeline *pipeline, uint32_t last_slice)
{
	char answer;

	if (!wire_read(pipeline->socket, &answer, sizeof(answer))) {
		pipeline->socket_error = errno;
		return false;
	}
	presentstat_reporter_send_complete(pipeline->reporter, last_slice, presentstat_now_ns());
	return true;
}

static enum presentstat_frame_status send_slices(struct pipeline *pipeline, enum wire_format format)
{
	const struct picture *picture = &pipeline->source->picture;
	uint32_t count = MIN(pipeline->options->slices, picture->height);
	struct wire_slice slice;

	memset(&slice, 0, sizeof(slice));
	slice.magic = WIRE_MAGIC;
	slice.format = format;
	slice.id = picture->id;
	slice.width = picture->width;
	slice.height = picture->height;
	for (uint32_t i = 0; i < count; i++) {
		size_t size;

		slice.first_row += slice.rows;
		slice.rows = picture->height * (i + 1) / count - slice.first_row;
		size = encode(pipeline, &slice);
		if (!i && should_drop(pipeline))
			return PRESENTSTAT_FRAME_DROPPED;
		if (!send_packet(pipeline, size))
			return PRESENTSTAT_FRAME_ERROR;
	}
	return await_answer(pipeline, count - 1) ? PRESENTSTAT_FRAME_COMPLETED :
						   PRESENTSTAT_FRAME_ERROR;
}

enum presentstat_frame_status pipeline_send(struct pipeline *pipeline, enum wire_format format)
{
	const struct picture *picture = &pipeline->source->picture;
	enum presentstat_frame_status status;

	begin(pipeline, picture->id, picture->acquire_ns);
	if (format == WIRE_RGB565)
		presentstat_reporter_set_flags(pipeline->reporter,
					       PRESENTSTAT_REPORT_REDUCED_COLOR);
	convert(pipeline, format);
	status = send_slices(pipeline, format);
	finish(pipeline, picture->id, status, picture->width * picture->height);
	return status;
}
