/* SPDX-License-Identifier: MIT */
/*
 * libpresentstat: what reached the screen, and when.
 *
 * A call that can fail returns a negative errno and leaves its results alone.
 * Calls on a handle give -ENODEV once its card is gone, and -ENOENT for a CRTC
 * that the card does not have. Times are CLOCK_MONOTONIC nanoseconds.
 *
 * A timeout is relative. With 0 the call returns at once, with PRESENTSTAT_FOREVER
 * it never times out, and a negative one is -EINVAL. Signals neither end nor
 * lengthen a wait.
 *
 * Structs keep their size in every release, and grow into their padding. Zero it
 * in what you pass in. Ignore it, and the flags and values that you do not
 * know, in what you get back.
 *
 * Threads may share a handle, except that they must take turns to sample one
 * CRTC, and none may be inside a call when the handle is closed.
 */
#ifndef PRESENTSTAT_H
#define PRESENTSTAT_H

#include <stddef.h>
#include <stdint.h>

#include <linux/presentstat.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An open card. */
struct presentstat;

/**
 * presentstat_list_cards() - find the cards that the module observes
 * @cards: gets the lowest card numbers, in order; may be NULL if @capacity is 0
 * @capacity: how many fit there
 *
 * Needs no permission on the cards.
 *
 * Return: the number of cards, which may exceed @capacity; -ENOPKG if the
 * module is not loaded.
 */
int presentstat_list_cards(unsigned int *cards, size_t capacity);

/**
 * presentstat_open_card() - observe a card, without opening the card itself
 * @card: N of /dev/dri/cardN
 * @handle: gets the handle
 *
 * Return: 0; -ENOPKG if the module is not loaded; -ENODEV if there is no such
 * card; -ENXIO if the card has no node (it drives no displays, or the node is
 * missing from this /dev); -EACCES without permission.
 */
int presentstat_open_card(unsigned int card, struct presentstat **handle);

/**
 * presentstat_open_drm() - observe the card behind a DRM file descriptor
 * @drm_fd: a primary node, a lease or a render node
 * @handle: gets the handle
 *
 * The handle borrows a primary node or lease to switch the vblank interrupt on,
 * so keep it open until presentstat_close(). The library never reads it, closes
 * it or asks for events on it. A render node only names the card.
 *
 * Return: as presentstat_open_card(); -EBADF; -ENOTTY if @drm_fd is no DRM node.
 */
int presentstat_open_drm(int drm_fd, struct presentstat **handle);

/**
 * presentstat_close() - free a handle
 * @handle: the handle, or NULL
 */
void presentstat_close(struct presentstat *handle);

/**
 * presentstat_get_card_info() - describe the card
 * @handle: the card
 *
 * Return: a description that lasts as long as @handle.
 */
const struct presentstat_card_info *presentstat_get_card_info(const struct presentstat *handle);

/**
 * presentstat_get_crtc_info() - describe a CRTC as it is now
 * @handle: the card
 * @index: from 0 to &presentstat_card_info.crtc_count - 1
 * @info: gets the description, with the id by which other calls name the CRTC
 *
 * Return: 0 or a negative errno.
 */
int presentstat_get_crtc_info(struct presentstat *handle, uint32_t index,
			      struct presentstat_crtc_info *info);

/**
 * presentstat_strerror() - say what an error of this library means
 * @error: a negative errno
 *
 * Return: a constant English phrase.
 */
const char *presentstat_strerror(int error);

/**
 * enum presentstat_sample_flag - bits of &presentstat_sample.flags
 * @PRESENTSTAT_SAMPLE_DISJOINT: the handle's first sample of this CRTC, or its
 *	first in a new epoch. It is true, but compares with no earlier sample.
 * @PRESENTSTAT_SAMPLE_ESTIMATED: DRM does not count this display's vblanks.
 *	present_refresh, sync_refresh and sync_ns are estimated from the times of
 *	its flips, though the statistics' valid and sync call them unknown.
 * @PRESENTSTAT_SAMPLE_REPORTED: it is a window's, and the module did not see its
 *	present. present_ns is as the compositor gave it, and any counts are
 *	estimated from such times.
 * @PRESENTSTAT_SAMPLE_STALE: the estimated sync_refresh and sync_ns are those of
 *	the window's last frame, and a later vblank has passed
 */
enum presentstat_sample_flag {
	PRESENTSTAT_SAMPLE_DISJOINT = 1 << 0,
	PRESENTSTAT_SAMPLE_ESTIMATED = 1 << 1,
	PRESENTSTAT_SAMPLE_REPORTED = 1 << 2,
	PRESENTSTAT_SAMPLE_STALE = 1 << 3
};

/**
 * struct presentstat_sample - a CRTC's statistics at one instant
 * @stats: the statistics
 * @series_ns: when the latest disjoint sample was taken. Samples compare only
 *	if they agree on it.
 * @flags: mask of &enum presentstat_sample_flag
 * @padding: reserved
 */
struct presentstat_sample {
	struct presentstat_stats stats;
	int64_t series_ns;
	uint32_t flags;
	uint32_t padding[9];
};

/**
 * presentstat_get_sample() - read a CRTC's statistics (GetPresentStats)
 * @handle: the card
 * @crtc_id: the CRTC
 * @sample: gets the statistics
 *
 * Never waits for queued presents, and never touches the vblank interrupt.
 *
 * Return: 0 or a negative errno.
 */
int presentstat_get_sample(struct presentstat *handle, uint32_t crtc_id,
			   struct presentstat_sample *sample);

/**
 * presentstat_refresh_sync() - bring a stale vblank count and time up to date
 * @handle: a card opened from a primary node or lease
 * @crtc_id: the CRTC
 *
 * Has DRM switch the vblank interrupt on, unless it is on. DRM switches it off
 * again when its off delay has passed. Does not wait for a vblank.
 *
 * Return: 0; -EBADF if the handle has no DRM fd that reaches this CRTC;
 * -ENOLINK if the display is off; -EOPNOTSUPP if DRM counts no vblanks there.
 */
int presentstat_refresh_sync(struct presentstat *handle, uint32_t crtc_id);

/**
 * struct presentstat_comparison - what happened between two samples' presents
 * @presents: how many places later the second was submitted than the first
 * @refreshes: how many refreshes later it was shown
 * @net: @refreshes less those that @presents should take at the sync interval
 * @repeated: refreshes that lacked a new frame: @net, if that is positive
 * @dropped: frames never shown: the whole sync intervals in a negative @net
 * @padding: reserved
 *
 * A repeat and a drop cancel out. The records give each exactly.
 */
struct presentstat_comparison {
	uint64_t presents;
	uint64_t refreshes;
	int64_t net;
	uint64_t repeated;
	uint64_t dropped;
	uint64_t padding[3];
};

/**
 * struct presentstat_schedule - how frames were meant to be shown
 * @sync_interval: refreshes a frame, from 1
 * @ids: NULL for dense ids, as the module's are. Else the ids submitted, in
 *	order, from the earlier sample's or before to the later one's or after.
 * @id_count: length of @ids
 * @padding: must be zero
 */
struct presentstat_schedule {
	uint32_t sync_interval;
	const uint64_t *ids;
	size_t id_count;
	uint64_t padding[2];
};

/**
 * presentstat_compare() - count repeats and drops between two samples
 * @earlier: a sample
 * @later: a later one of the same CRTC, from the same handle
 * @schedule: what was meant to happen
 * @result: gets the counts, which are estimates if the samples' are
 *
 * Return: 0; -ESTALE if the samples are disjoint; -ENODATA if either lacks the
 * refresh count of its present; -ESRCH if an id is not in @schedule; -EINVAL if
 * the samples are in the wrong order or the sync interval is 0; -EOVERFLOW.
 */
int presentstat_compare(const struct presentstat_sample *earlier,
			const struct presentstat_sample *later,
			const struct presentstat_schedule *schedule,
			struct presentstat_comparison *result);

/**
 * struct presentstat_d3dpresentstats - Windows' D3DPRESENTSTATS, byte for byte
 * @PresentCount: id of the last frame shown, 0 before the first
 * @PresentRefreshCount: vblank count at which it was shown
 * @SyncRefreshCount: count of the latest vblank seen
 * @SyncQPCTime: that vblank's time, in QPC ticks
 * @SyncGPUTime: unused, 0
 *
 * Counts are the low 32 bits of the native ones. The layout has no room for
 * "unknown": such a field is 0, and &presentstat_d3d_sample.flags tells.
 */
struct presentstat_d3dpresentstats {
	uint32_t PresentCount;
	uint32_t PresentRefreshCount;
	uint32_t SyncRefreshCount;
	int64_t SyncQPCTime;
	int64_t SyncGPUTime;
};

/**
 * enum presentstat_d3d_flag - bits of &presentstat_d3d_sample.flags
 * @PRESENTSTAT_D3D_DISJOINT: as PRESENTSTAT_SAMPLE_DISJOINT
 * @PRESENTSTAT_D3D_PRESENT_REFRESH_VALID: PresentRefreshCount is known
 * @PRESENTSTAT_D3D_SYNC_VALID: SyncRefreshCount and SyncQPCTime are known
 * @PRESENTSTAT_D3D_SYNC_STALE: they are a pair, but an old one
 * @PRESENTSTAT_D3D_ESTIMATED: PresentRefreshCount, SyncRefreshCount and
 *	SyncQPCTime are estimates, and so neither of the VALID flags is set
 * @PRESENTSTAT_D3D_REPORTED: as PRESENTSTAT_SAMPLE_REPORTED
 */
enum presentstat_d3d_flag {
	PRESENTSTAT_D3D_DISJOINT = 1 << 0,
	PRESENTSTAT_D3D_PRESENT_REFRESH_VALID = 1 << 1,
	PRESENTSTAT_D3D_SYNC_VALID = 1 << 2,
	PRESENTSTAT_D3D_SYNC_STALE = 1 << 3,
	PRESENTSTAT_D3D_ESTIMATED = 1 << 4,
	PRESENTSTAT_D3D_REPORTED = 1 << 5
};

/**
 * struct presentstat_d3d_sample - a sample in the Windows form
 * @stats: what a Windows program gets
 * @series_ns: as &presentstat_sample.series_ns
 * @crtc_id: the CRTC
 * @flags: mask of &enum presentstat_d3d_flag
 */
struct presentstat_d3d_sample {
	struct presentstat_d3dpresentstats stats;
	int64_t series_ns;
	uint32_t crtc_id;
	uint32_t flags;
};

/**
 * presentstat_sample_to_d3d() - put a sample into the Windows form
 * @sample: the sample
 * @clock_offset_ns: 0 if the caller's QPC counts CLOCK_MONOTONIC; else what
 *	presentstat_clock_offset() gives for the clock that it counts
 * @d3d: gets the Windows form
 */
void presentstat_sample_to_d3d(const struct presentstat_sample *sample, int64_t clock_offset_ns,
			       struct presentstat_d3d_sample *d3d);

/**
 * presentstat_d3d_compare() - presentstat_compare() for the Windows form
 * @earlier: a sample
 * @later: a later one, by less than 2^31 presents and refreshes; counts may wrap
 * @schedule: what was meant to happen; ids match by their low 32 bits
 * @result: gets the counts
 *
 * Return: as presentstat_compare().
 */
int presentstat_d3d_compare(const struct presentstat_d3d_sample *earlier,
			    const struct presentstat_d3d_sample *later,
			    const struct presentstat_schedule *schedule,
			    struct presentstat_comparison *result);

/**
 * presentstat_d3d_lateness() - subtract 32-bit refresh counts that may wrap
 * @expected: the refresh at which a frame was due
 * @actual: the one at which it was shown
 *
 * Return: how many refreshes late it was; negative if it was early.
 */
int32_t presentstat_d3d_lateness(uint32_t expected, uint32_t actual);

/* QPC ticks a second (QueryPerformanceFrequency). */
#define PRESENTSTAT_QPC_FREQUENCY 10000000

/**
 * presentstat_now_ns() - read the clock of every time here
 *
 * Return: CLOCK_MONOTONIC in nanoseconds.
 */
int64_t presentstat_now_ns(void);

/**
 * presentstat_ns_to_qpc() - convert nanoseconds to QPC ticks
 * @ns: a time or a duration
 *
 * Return: ticks, rounded down.
 */
int64_t presentstat_ns_to_qpc(int64_t ns);

/**
 * presentstat_qpc_to_ns() - convert QPC ticks to nanoseconds
 * @ticks: a time or a duration
 *
 * Return: nanoseconds; INT64_MIN or INT64_MAX if they do not fit.
 */
int64_t presentstat_qpc_to_ns(int64_t ticks);

/**
 * presentstat_clock_offset() - measure how far another clock is ahead of ours
 * @clock_id: CLOCK_MONOTONIC, CLOCK_MONOTONIC_RAW or CLOCK_BOOTTIME
 * @offset_ns: add this to a time of this library to get that clock's; subtract
 *	it for the way back
 *
 * The offset holds for times near now: CLOCK_MONOTONIC_RAW drifts as NTP steers
 * CLOCK_MONOTONIC, and CLOCK_BOOTTIME gains each suspend.
 *
 * Return: 0; -EINVAL for any other clock.
 */
int presentstat_clock_offset(int clock_id, int64_t *offset_ns);

/**
 * presentstat_wait_for_present() - wait until a frame is shown or given up
 * @handle: the card
 * @crtc_id: the CRTC
 * @id: the present id, from 1; it need not have been submitted yet
 * @timeout_ns: how long to wait
 * @present: gets the frame's record, which holds its outcome
 *
 * Return: 0; -ETIMEDOUT; -ENODATA if the record is no longer remembered;
 * -EACCES if it is another user's history; -EOPNOTSUPP on an unsupported driver.
 */
int presentstat_wait_for_present(struct presentstat *handle, uint32_t crtc_id, uint64_t id,
				 int64_t timeout_ns, struct presentstat_present *present);

/**
 * enum presentstat_vblank_flag - bits of &presentstat_vblank.flags
 * @PRESENTSTAT_VBLANK_PREDICTED: nobody saw this vblank. Its count and time are
 *	worked out from the last one seen, or from the times of flips, and the
 *	mode's period.
 */
enum presentstat_vblank_flag {
	PRESENTSTAT_VBLANK_PREDICTED = 1 << 0
};

/**
 * struct presentstat_vblank - one vblank
 * @refresh: its count
 * @time_ns: its time: the start of scanout, which may lie slightly ahead
 * @epoch: the epoch that they belong to
 * @flags: mask of &enum presentstat_vblank_flag
 * @padding: reserved
 */
struct presentstat_vblank {
	uint64_t refresh;
	int64_t time_ns;
	uint32_t epoch;
	uint32_t flags;
	uint64_t padding[2];
};

/**
 * presentstat_wait_for_vblank() - wait for the next vblank (WaitForVBlank)
 * @handle: the card
 * @crtc_id: the CRTC
 * @timeout_ns: how long to wait
 * @vblank: gets the vblank
 *
 * On an idle display the vblank interrupt is off. A handle with a DRM fd has it
 * switched on; any other wakes on a timer and gives a predicted vblank. On
 * NVIDIA's driver, whose vblanks DRM does not count, every vblank is predicted.
 *
 * Return: 0; -ETIMEDOUT; -ENOLINK if the display is or goes off; -ESTALE after
 * a modeset during the wait; -EOPNOTSUPP if the display has no vblanks;
 * -ENODATA if none comes and there is no earlier one to predict from.
 */
int presentstat_wait_for_vblank(struct presentstat *handle, uint32_t crtc_id, int64_t timeout_ns,
				struct presentstat_vblank *vblank);

/**
 * presentstat_get_fd() - get the file descriptor for an event loop
 * @handle: the card
 *
 * Poll it for POLLIN, and call presentstat_dispatch() whatever poll() reports.
 * Do nothing else with it.
 *
 * Return: a descriptor that lasts as long as @handle.
 */
int presentstat_get_fd(const struct presentstat *handle);

/**
 * typedef presentstat_record_fn - takes one record
 * @record: the header of the struct that its type names, valid during the call.
 *	Skip types that you do not know.
 * @data: as given to presentstat_dispatch()
 *
 * It may call the library, but not close the handle.
 */
typedef void (*presentstat_record_fn)(const struct presentstat_record *record, void *data);

/**
 * presentstat_dispatch() - deliver a batch of records, without blocking
 * @handle: the card
 * @callback: called for each record, in order within each CRTC
 * @data: passed to @callback
 *
 * A new handle starts with the records written after it was opened. To get all
 * that are waiting, call this until it returns 0.
 *
 * Return: the number of records; -ENODEV once the card is gone and its last
 * records are delivered.
 */
int presentstat_dispatch(struct presentstat *handle, presentstat_record_fn callback, void *data);

/**
 * presentstat_set_filter() - choose the records to deliver
 * @handle: the card
 * @crtc_mask: the CRTCs, by index; 0 for all
 * @type_mask: PRESENTSTAT_TYPE_BIT() of each type; 0 for all. Lost records
 *	always come.
 *
 * Return: 0; -EINVAL for a CRTC or type that does not exist.
 */
int presentstat_set_filter(struct presentstat *handle, uint32_t crtc_mask, uint32_t type_mask);

/**
 * presentstat_seek_records() - choose the next record to deliver
 * @handle: the card
 * @crtc_id: the CRTC, or 0 for all
 * @whence: what @position means
 * @position: a sequence or a time; 0 where @whence takes neither
 *
 * Return: 0; -EINVAL for a sequence past the end.
 */
int presentstat_seek_records(struct presentstat *handle, uint32_t crtc_id,
			     enum presentstat_whence whence, uint64_t position);

#ifdef __cplusplus
}
#endif

#include "presentstat-queue.h"
#include "presentstat-pacer.h"
#include "presentstat-reporter.h"
#include "presentstat-version.h"

#endif /* PRESENTSTAT_H */
