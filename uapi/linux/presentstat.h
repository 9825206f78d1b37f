/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The interface of /dev/presentstat/cardN.
 *
 * Times are CLOCK_MONOTONIC nanoseconds. Every struct has the same layout for
 * 32-bit and 64-bit callers. Callers must zero the padding of what they pass
 * in, and ignore padding, flags and record types that they do not know in what
 * they get back. A field whose bit is clear in "valid" is unknown.
 *
 * Every ioctl can fail with EFAULT, with EINVAL (padding, flags or a value out
 * of range), with ENODEV (the card is gone) and with EACCES (whoever opened the
 * file has lost their access to the node). Those that name a CRTC fail with
 * ENOENT if the card has no such CRTC.
 */
#ifndef _UAPI_LINUX_PRESENTSTAT_H
#define _UAPI_LINUX_PRESENTSTAT_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define PRESENTSTAT_NAME_SIZE 32
#define PRESENTSTAT_COMM_SIZE 16

/* A read() buffer of this size holds any one record, of this or a later release. */
#define PRESENTSTAT_RECORD_MAX_SIZE 1024

/* Past these, open() and a call that would sleep fail with EDQUOT. All cards count together. */
#define PRESENTSTAT_MAX_USER_FILES 256
#define PRESENTSTAT_MAX_USER_WAITERS 256

/* If more polls and epolls than this wait on one file, polls of it give POLLERR. */
#define PRESENTSTAT_MAX_FILE_POLLERS 64

/* The deadline of a wait that never times out. */
#define PRESENTSTAT_FOREVER ((__s64)(~(__u64)0 >> 1))

/**
 * enum presentstat_feature - bits of &presentstat_card_info.features
 * @PRESENTSTAT_FEATURE_PRESENTS: the module can observe this driver's commits.
 *	Without it the card is listed but unsupported, and has no presents.
 * @PRESENTSTAT_FEATURE_FRAME_REPORTS: it takes frame reports
 */
enum presentstat_feature {
	PRESENTSTAT_FEATURE_PRESENTS = 1 << 0,
	PRESENTSTAT_FEATURE_FRAME_REPORTS = 1 << 1
};

/**
 * enum presentstat_card_flag - bits of &presentstat_card_info.flags
 * @PRESENTSTAT_CARD_PRIVILEGED: this file was opened with CAP_PERFMON, so
 *	nothing is withheld from it
 * @PRESENTSTAT_CARD_BLIND: a commit has completed by a path that the module does
 *	not see, as when a compiler has inlined a function that it hooks
 */
enum presentstat_card_flag {
	PRESENTSTAT_CARD_PRIVILEGED = 1 << 0,
	PRESENTSTAT_CARD_BLIND = 1 << 1
};

/**
 * struct presentstat_card_info - result of PRESENTSTAT_IOCTL_GET_CARD
 * @features: mask of &enum presentstat_feature
 * @card: N of /dev/dri/cardN
 * @crtc_count: number of CRTCs, at most 32; fixed for the card's life
 * @ring_records: how many commit and epoch records each CRTC remembers
 * @flags: mask of &enum presentstat_card_flag
 * @driver: name of the DRM driver, NUL-terminated
 * @version: release of the module, NUL-terminated
 * @padding: reserved
 */
struct presentstat_card_info {
	__aligned_u64 features;
	__u32 card;
	__u32 crtc_count;
	__u32 ring_records;
	__u32 flags;
	char driver[PRESENTSTAT_NAME_SIZE];
	char version[PRESENTSTAT_NAME_SIZE];
	__u32 padding[10];
};

/**
 * enum presentstat_clock - what paces a CRTC's completions
 * @PRESENTSTAT_CLOCK_VBLANK: the display's vblanks, which DRM counts
 * @PRESENTSTAT_CLOCK_IMMEDIATE: DRM has no vblanks here; a commit completes
 *	when the driver says that it is done
 * @PRESENTSTAT_CLOCK_CONSUMER: the program that grabs the frames (evdi)
 */
enum presentstat_clock {
	PRESENTSTAT_CLOCK_VBLANK = 1,
	PRESENTSTAT_CLOCK_IMMEDIATE = 2,
	PRESENTSTAT_CLOCK_CONSUMER = 3
};

/**
 * enum presentstat_display_flag - bits of &presentstat_display.flags
 * @PRESENTSTAT_DISPLAY_ACTIVE: the CRTC is scanning out
 * @PRESENTSTAT_DISPLAY_MODE: it has a mode (it may all the same be switched
 *	off); without one the size, rate and durations are unknown
 * @PRESENTSTAT_DISPLAY_INTERLACED: the mode is interlaced; a refresh is a field
 */
enum presentstat_display_flag {
	PRESENTSTAT_DISPLAY_ACTIVE = 1 << 0,
	PRESENTSTAT_DISPLAY_MODE = 1 << 1,
	PRESENTSTAT_DISPLAY_INTERLACED = 1 << 2
};

/**
 * struct presentstat_display - what a CRTC drives during one epoch
 * @rate_num: the mode's refresh rate is exactly @rate_num / @rate_den Hz
 * @rate_den: see @rate_num
 * @period_ns: the mode's refresh period, rounded down as DRM does
 * @blank_ns: the part of the period that is vertical blanking. It ends at the
 *	refresh's timestamp.
 * @flags: mask of &enum presentstat_display_flag
 * @clock: &enum presentstat_clock
 * @width: of the mode, in pixels
 * @height: of the mode, in pixels
 * @connector_id: DRM's id of the first connector driven, or 0 if there is none
 * @padding: reserved
 * @connector: that connector's name ("DP-1"), NUL-terminated; empty if none
 */
struct presentstat_display {
	__aligned_u64 rate_num;
	__aligned_u64 rate_den;
	__aligned_u64 period_ns;
	__aligned_u64 blank_ns;
	__u32 flags;
	__u32 clock;
	__u32 width;
	__u32 height;
	__u32 connector_id;
	__u32 padding[3];
	char connector[PRESENTSTAT_NAME_SIZE];
};

/**
 * struct presentstat_crtc_info - argument of PRESENTSTAT_IOCTL_GET_CRTC
 * @index: in: which CRTC, from 0 in DRM's order
 * @crtc_id: DRM's id of the CRTC, by which every other call names it
 * @epoch: the current epoch, from 1. It is 0, and @display is unknown, in the
 *	moment before the module first gets to look at the CRTC.
 * @padding: reserved
 * @display: the CRTC's configuration
 */
struct presentstat_crtc_info {
	__u32 index;
	__u32 crtc_id;
	__u32 epoch;
	__u32 padding[5];
	struct presentstat_display display;
};

/**
 * enum presentstat_sync - how fresh a vblank count and time are
 * @PRESENTSTAT_SYNC_NONE: unknown: no vblanks, display off, or in a modeset
 * @PRESENTSTAT_SYNC_LIVE: the vblank interrupt is on; this is the latest vblank
 * @PRESENTSTAT_SYNC_STALE: the interrupt is off; a true pair, but an old one
 */
enum presentstat_sync {
	PRESENTSTAT_SYNC_NONE = 0,
	PRESENTSTAT_SYNC_LIVE = 1,
	PRESENTSTAT_SYNC_STALE = 2
};

/**
 * enum presentstat_stats_valid - bits of &presentstat_stats.valid
 * @PRESENTSTAT_STATS_PRESENT_REFRESH: present_refresh is known, and of this epoch
 * @PRESENTSTAT_STATS_PRESENT_TIME: present_ns is known
 * @PRESENTSTAT_STATS_OLDEST_OPEN: oldest_open_ns is known
 * @PRESENTSTAT_STATS_PERIOD: period_ns is known
 */
enum presentstat_stats_valid {
	PRESENTSTAT_STATS_PRESENT_REFRESH = 1 << 0,
	PRESENTSTAT_STATS_PRESENT_TIME = 1 << 1,
	PRESENTSTAT_STATS_OLDEST_OPEN = 1 << 2,
	PRESENTSTAT_STATS_PERIOD = 1 << 3
};

/**
 * enum presentstat_stats_flag - bits of &presentstat_stats.flags
 * @PRESENTSTAT_STATS_ACTIVE: the CRTC is scanning out
 * @PRESENTSTAT_STATS_VRR: the latest commit asked for variable refresh
 * @PRESENTSTAT_STATS_SOFTWARE_TIME: present_ns is the module's time, not DRM's
 */
enum presentstat_stats_flag {
	PRESENTSTAT_STATS_ACTIVE = 1 << 0,
	PRESENTSTAT_STATS_VRR = 1 << 1,
	PRESENTSTAT_STATS_SOFTWARE_TIME = 1 << 2
};

/**
 * struct presentstat_stats - argument of PRESENTSTAT_IOCTL_GET_STATS
 * @crtc_id: in: the CRTC
 * @padding: reserved
 * @epoch: counts and times compare only within one epoch
 * @valid: mask of &enum presentstat_stats_valid
 * @flags: mask of &enum presentstat_stats_flag
 * @clock: &enum presentstat_clock
 * @sync: &enum presentstat_sync, for @sync_refresh and @sync_ns
 * @open_commits: commits submitted and not yet closed, frames or not
 * @present_id: id of the last frame shown, 0 before the first (PresentCount)
 * @present_refresh: vblank count at which it was shown (PresentRefreshCount)
 * @present_ns: when it was shown; may lie slightly after @now_ns
 * @sync_refresh: count of the latest vblank that DRM saw (SyncRefreshCount)
 * @sync_ns: that vblank's time (SyncQPCTime); may lie slightly after @now_ns
 * @now_ns: the instant that all of these describe
 * @submitted_id: id of the last frame submitted (GetLastPresentCount)
 * @oldest_open_ns: submit time of the oldest open commit
 * @period_ns: the mode's refresh period
 * @frames_shown: frames shown since the module met the card
 * @cursor_moves: unsynchronised cursor updates since then; they get no records
 */
struct presentstat_stats {
	__u32 crtc_id;
	__u32 padding;
	__u32 epoch;
	__u32 valid;
	__u32 flags;
	__u32 clock;
	__u32 sync;
	__u32 open_commits;
	__aligned_u64 present_id;
	__aligned_u64 present_refresh;
	__s64 present_ns;
	__aligned_u64 sync_refresh;
	__s64 sync_ns;
	__s64 now_ns;
	__aligned_u64 submitted_id;
	__s64 oldest_open_ns;
	__aligned_u64 period_ns;
	__aligned_u64 frames_shown;
	__aligned_u64 cursor_moves;
};

/**
 * enum presentstat_record_type - values of &presentstat_record.type
 * @PRESENTSTAT_RECORD_LOST: &struct presentstat_lost
 * @PRESENTSTAT_RECORD_PRESENT: &struct presentstat_present_record, or the longer
 *	&struct presentstat_probed_record
 * @PRESENTSTAT_RECORD_EPOCH: &struct presentstat_epoch
 * @PRESENTSTAT_RECORD_FRAME_REPORT: &struct presentstat_report_record
 */
enum presentstat_record_type {
	PRESENTSTAT_RECORD_LOST = 1,
	PRESENTSTAT_RECORD_PRESENT = 2,
	PRESENTSTAT_RECORD_EPOCH = 3,
	PRESENTSTAT_RECORD_FRAME_REPORT = 4
};

/* A record type's bit in a mask of types. */
#define PRESENTSTAT_TYPE_BIT(type) (1u << (type))

/**
 * struct presentstat_record - the start of every record from read()
 * @type: &enum presentstat_record_type
 * @size: of the whole record in bytes, a multiple of 8. Records may grow at
 *	their end: step by this, not by sizeof.
 * @crtc_id: the CRTC
 * @sequence: position in that CRTC's ring, dense from 0. Frame reports have a
 *	ring of their own, and are in no order with the other records.
 * @time_ns: when the module wrote the record
 *
 * read() returns whole records, in order within each ring, starting with those
 * written after the open. It fails with EINVAL if the buffer cannot hold the
 * next one. Once the card is gone poll() gives POLLHUP, and read() gives what
 * is left and then ENODEV. While the opener has no access to the node, poll()
 * gives POLLERR and read() EACCES.
 */
struct presentstat_record {
	__u16 type;
	__u16 size;
	__u32 crtc_id;
	__aligned_u64 sequence;
	__s64 time_ns;
};

/**
 * enum presentstat_lost_reason - values of &presentstat_lost.reason
 * @PRESENTSTAT_LOST_OVERRUN: overwritten before this reader got to them
 * @PRESENTSTAT_LOST_WITHHELD: another user's, from before this file was opened
 *	or last regained its access
 */
enum presentstat_lost_reason {
	PRESENTSTAT_LOST_OVERRUN = 1,
	PRESENTSTAT_LOST_WITHHELD = 2
};

/**
 * struct presentstat_lost - stands for records that this reader will not get
 * @header: its sequence is that of the first of them
 * @count: how many, including any that the filter would have left out
 * @reason: &enum presentstat_lost_reason
 * @types: PRESENTSTAT_TYPE_BIT() of each type that they may have had
 */
struct presentstat_lost {
	struct presentstat_record header;
	__aligned_u64 count;
	__u32 reason;
	__u32 types;
};

/**
 * enum presentstat_outcome - values of &presentstat_present.outcome
 * @PRESENTSTAT_OUTCOME_SHOWN: the driver completed it on a running display; on
 *	a consumer's clock, within the consumer's grab
 * @PRESENTSTAT_OUTCOME_SUPERSEDED: a later frame completed first
 * @PRESENTSTAT_OUTCOME_FLUSHED: the display was off, or went off or away,
 *	first; on a consumer's clock, it completed with no grab
 * @PRESENTSTAT_OUTCOME_UNOBSERVED: no completion was seen; it may have been shown
 */
enum presentstat_outcome {
	PRESENTSTAT_OUTCOME_SHOWN = 1,
	PRESENTSTAT_OUTCOME_SUPERSEDED = 2,
	PRESENTSTAT_OUTCOME_FLUSHED = 3,
	PRESENTSTAT_OUTCOME_UNOBSERVED = 4
};

/**
 * enum presentstat_change - bits of &presentstat_present.changes
 * @PRESENTSTAT_CHANGE_FRAME: a plane other than the cursor got another
 *	framebuffer, geometry or damage, on a CRTC that is on. Only these
 *	commits are presents.
 * @PRESENTSTAT_CHANGE_CURSOR: the same, for the cursor plane
 * @PRESENTSTAT_CHANGE_MODESET: mode, connectors or power; it begins an epoch
 * @PRESENTSTAT_CHANGE_SAME_FB: none of the above
 */
enum presentstat_change {
	PRESENTSTAT_CHANGE_FRAME = 1 << 0,
	PRESENTSTAT_CHANGE_CURSOR = 1 << 1,
	PRESENTSTAT_CHANGE_MODESET = 1 << 2,
	PRESENTSTAT_CHANGE_SAME_FB = 1 << 3
};

/**
 * enum presentstat_present_flag - bits of &presentstat_present.flags
 * @PRESENTSTAT_PRESENT_ASYNC: an async (tearing) flip was asked for
 * @PRESENTSTAT_PRESENT_VRR: variable refresh was asked for
 * @PRESENTSTAT_PRESENT_BLOCKING: the submitter waited in the commit
 * @PRESENTSTAT_PRESENT_KERNEL: a kernel thread submitted it
 * @PRESENTSTAT_PRESENT_FENCED: it had an in-fence
 * @PRESENTSTAT_PRESENT_ARMED: programmed_ns is when the driver armed the vblank
 *	event; otherwise, when it declared the hardware done
 * @PRESENTSTAT_PRESENT_SOFTWARE_TIME: DRM gave no timestamp or a stale one, so
 *	display_ns is completed_ns
 * @PRESENTSTAT_PRESENT_BLIND: it is unobserved though DRM did complete it; see
 *	PRESENTSTAT_CARD_BLIND
 */
enum presentstat_present_flag {
	PRESENTSTAT_PRESENT_ASYNC = 1 << 0,
	PRESENTSTAT_PRESENT_VRR = 1 << 1,
	PRESENTSTAT_PRESENT_BLOCKING = 1 << 2,
	PRESENTSTAT_PRESENT_KERNEL = 1 << 3,
	PRESENTSTAT_PRESENT_FENCED = 1 << 4,
	PRESENTSTAT_PRESENT_ARMED = 1 << 5,
	PRESENTSTAT_PRESENT_SOFTWARE_TIME = 1 << 6,
	PRESENTSTAT_PRESENT_BLIND = 1 << 7
};

/**
 * enum presentstat_present_valid - bits of &presentstat_present.valid
 * @PRESENTSTAT_VALID_SUBMIT: submit_ns
 * @PRESENTSTAT_VALID_READY: ready_ns
 * @PRESENTSTAT_VALID_PROGRAMMED: programmed_ns
 * @PRESENTSTAT_VALID_DISPLAY: display_ns
 * @PRESENTSTAT_VALID_COMPLETED: completed_ns
 * @PRESENTSTAT_VALID_REFRESH: refresh
 * @PRESENTSTAT_VALID_PERIOD: period_ns
 * @PRESENTSTAT_VALID_FB: fb_id
 * @PRESENTSTAT_VALID_DAMAGE: damage_pixels
 * @PRESENTSTAT_VALID_PROCESS: pid and comm
 * @PRESENTSTAT_VALID_COMPLETER: completer_tid
 */
enum presentstat_present_valid {
	PRESENTSTAT_VALID_SUBMIT = 1 << 0,
	PRESENTSTAT_VALID_READY = 1 << 1,
	PRESENTSTAT_VALID_PROGRAMMED = 1 << 2,
	PRESENTSTAT_VALID_DISPLAY = 1 << 3,
	PRESENTSTAT_VALID_COMPLETED = 1 << 4,
	PRESENTSTAT_VALID_REFRESH = 1 << 5,
	PRESENTSTAT_VALID_PERIOD = 1 << 6,
	PRESENTSTAT_VALID_FB = 1 << 7,
	PRESENTSTAT_VALID_DAMAGE = 1 << 8,
	PRESENTSTAT_VALID_PROCESS = 1 << 9,
	PRESENTSTAT_VALID_COMPLETER = 1 << 10
};

/**
 * struct presentstat_present - one closed commit on one CRTC
 * @header: type PRESENTSTAT_RECORD_PRESENT
 * @id: the present id, dense from 1 on each CRTC; 0 if the commit is no frame
 * @refresh: vblank count at which it was shown. The low 32 bits are the
 *	sequence of DRM's flip event.
 * @submit_ns: when the commit entered DRM's atomic core
 * @ready_ns: when its last in-fence signalled; may precede @submit_ns
 * @programmed_ns: when the driver had handed it to the hardware
 * @display_ns: DRM's timestamp, as in the flip event: the start of scanout. It
 *	may lie after @completed_ns.
 * @completed_ns: when the module saw the completion
 * @period_ns: the mode's refresh period
 * @damage_pixels: area of the damage clips, or of the whole source where there
 *	are none, over the planes that make it a frame. Overlapping clips count
 *	twice, up to the plane's area.
 * @buffer: reserved for a buffer identity
 * @epoch: the epoch that it closed in; a modeset belongs to the one it begins
 * @valid: mask of &enum presentstat_present_valid
 * @flags: mask of &enum presentstat_present_flag
 * @outcome: &enum presentstat_outcome
 * @changes: mask of &enum presentstat_change
 * @plane_mask: the planes that changed, by DRM's plane index
 * @fb_id: framebuffer of the primary plane, unless only other planes make it a
 *	frame: then that of the first of them
 * @pid: the submitting process, in the reader's pid namespace
 * @completer_tid: the user thread in whose system call it completed, likewise
 * @comm: the submitting process's name: any bytes, NUL-terminated
 */
struct presentstat_present {
	struct presentstat_record header;
	__aligned_u64 id;
	__aligned_u64 refresh;
	__s64 submit_ns;
	__s64 ready_ns;
	__s64 programmed_ns;
	__s64 display_ns;
	__s64 completed_ns;
	__aligned_u64 period_ns;
	__aligned_u64 damage_pixels;
	__aligned_u64 buffer;
	__u32 epoch;
	__u32 valid;
	__u32 flags;
	__u16 outcome;
	__u16 changes;
	__u32 plane_mask;
	__u32 fb_id;
	__u32 pid;
	__u32 completer_tid;
	char comm[PRESENTSTAT_COMM_SIZE];
};

/**
 * enum presentstat_cpu_valid - bits of &presentstat_cpu_times.valid
 * @PRESENTSTAT_CPU_SUBMITTER: since_ns, ran_ns and waited_ns. They are known if
 *	the same thread made the CRTC's last commit.
 * @PRESENTSTAT_CPU_WORKER: worker_waited_ns. It is known if programming took over
 *	0.5 ms, and the driver uses DRM's helpers for it.
 */
enum presentstat_cpu_valid {
	PRESENTSTAT_CPU_SUBMITTER = 1 << 0,
	PRESENTSTAT_CPU_WORKER = 1 << 1
};

/**
 * struct presentstat_cpu_times - the scheduler's account of a commit's threads
 * @valid: mask of &enum presentstat_cpu_valid. It is 0 without CONFIG_SCHED_INFO,
 *	and where the process is not for this reader to know.
 * @padding: reserved
 * @since_ns: the submit time of the CRTC's last commit
 * @ran_ns: how long the submitting thread has run since then. The scheduler may
 *	count up to a tick of it with the next commit instead.
 * @waited_ns: how long it has waited for a CPU since then. For the rest it slept.
 * @worker_waited_ns: how long the thread that programmed the commit waited for a
 *	CPU, from when DRM had accepted the commit
 */
struct presentstat_cpu_times {
	__u32 valid;
	__u32 padding;
	__s64 since_ns;
	__aligned_u64 ran_ns;
	__aligned_u64 waited_ns;
	__aligned_u64 worker_waited_ns;
};

/**
 * struct presentstat_present_record - a commit, as read() gives it
 * @present: what PRESENTSTAT_IOCTL_WAIT_PRESENT gives too
 * @cpu: only if present.header.size reaches this far, which it does not from 0.1.0
 */
struct presentstat_present_record {
	struct presentstat_present present;
	struct presentstat_cpu_times cpu;
};

/**
 * enum presentstat_probe_flag - bits of &presentstat_probe.flags
 * @PRESENTSTAT_PROBE_HELD_UP: the submitting thread waited for the probe's lock,
 *	in this commit or in a call before it, such as a test of the commit
 * @PRESENTSTAT_PROBE_BY_SUBMITTER: the submitting thread made the probe itself
 * @PRESENTSTAT_PROBE_KERNEL: a kernel thread made it
 */
enum presentstat_probe_flag {
	PRESENTSTAT_PROBE_HELD_UP = 1 << 0,
	PRESENTSTAT_PROBE_BY_SUBMITTER = 1 << 1,
	PRESENTSTAT_PROBE_KERNEL = 1 << 2
};

/**
 * struct presentstat_probe - DRM asked a connector what is plugged into it
 * @from_ns: when the probe began. If another user made it, and that is not for
 *	this reader to know, it is when the submitter began to wait.
 * @to_ns: when it ended
 * @held_ns: for how much of the probe the submitter waited; 0 if it did not
 * @flags: mask of &enum presentstat_probe_flag
 * @connector_id: DRM's id of the connector, which need not be this CRTC's
 * @pid: the probing process, in the reader's pid namespace; 0 if it is unknown
 * @padding: reserved
 * @comm: that process's name: any bytes, NUL-terminated; empty if it is unknown
 * @connector: the connector's name, NUL-terminated
 */
struct presentstat_probe {
	__s64 from_ns;
	__s64 to_ns;
	__aligned_u64 held_ns;
	__u32 flags;
	__u32 connector_id;
	__u32 pid;
	__u32 padding;
	char comm[PRESENTSTAT_COMM_SIZE];
	char connector[PRESENTSTAT_NAME_SIZE];
};

#define PRESENTSTAT_MAX_PROBES 4

/**
 * struct presentstat_probed_record - a commit that connector probes delayed
 * @record: the commit. The rest is there only if its header.size reaches that far.
 * @probe_count: how many of @probes are in use
 * @padding: reserved
 * @probes: the longest delays first
 *
 * A probe that cost a thread 1 ms or more goes with that thread's next commit on
 * each CRTC, if that comes within a second and is no modeset. A reader gets none
 * with another user's commit, unless that user is root or the reader is
 * privileged. A card remembers the last 256 that went with its commits.
 */
struct presentstat_probed_record {
	struct presentstat_present_record record;
	__u32 probe_count;
	__u32 padding;
	struct presentstat_probe probes[PRESENTSTAT_MAX_PROBES];
};

/**
 * enum presentstat_epoch_reason - values of &presentstat_epoch.reason
 * @PRESENTSTAT_EPOCH_FIRST: the state in which the module found the CRTC
 * @PRESENTSTAT_EPOCH_MODESET: a new mode or connector
 * @PRESENTSTAT_EPOCH_OFF: switched off, disabled or suspended
 * @PRESENTSTAT_EPOCH_ON: switched on again, unchanged
 * @PRESENTSTAT_EPOCH_RESUME: restored after suspend or a GPU reset
 */
enum presentstat_epoch_reason {
	PRESENTSTAT_EPOCH_FIRST = 1,
	PRESENTSTAT_EPOCH_MODESET = 2,
	PRESENTSTAT_EPOCH_OFF = 3,
	PRESENTSTAT_EPOCH_ON = 4,
	PRESENTSTAT_EPOCH_RESUME = 5
};

/**
 * struct presentstat_epoch - a new epoch; it precedes the commit that began it
 * @header: type PRESENTSTAT_RECORD_EPOCH
 * @epoch: its number, dense from 1 on each CRTC
 * @reason: &enum presentstat_epoch_reason
 * @display: the configuration from here on
 */
struct presentstat_epoch {
	struct presentstat_record header;
	__u32 epoch;
	__u32 reason;
	struct presentstat_display display;
};

/**
 * struct presentstat_wait_present - argument of PRESENTSTAT_IOCTL_WAIT_PRESENT
 * @crtc_id: in: the CRTC
 * @flags: in: none yet
 * @id: in: the present id, from 1; it need not have been submitted yet
 * @deadline_ns: in: absolute; 0 only looks, PRESENTSTAT_FOREVER never times out
 * @padding: reserved
 * @present: the frame's record
 *
 * Waits until the frame closes. Errors: ETIMEDOUT; EINTR; ENODATA if its record
 * has left the ring; EACCES if it is history that is withheld from this file;
 * EOPNOTSUPP on an unsupported driver.
 */
struct presentstat_wait_present {
	__u32 crtc_id;
	__u32 flags;
	__aligned_u64 id;
	__s64 deadline_ns;
	__u32 padding[2];
	struct presentstat_present present;
};

/**
 * struct presentstat_wait_vblank - argument of PRESENTSTAT_IOCTL_WAIT_VBLANK
 * @crtc_id: in: the CRTC
 * @epoch: in: the epoch that @after belongs to
 * @after: in: wait for a vblank count greater than this
 * @deadline_ns: in: absolute; 0 only looks, PRESENTSTAT_FOREVER never times out
 * @flags: in: none yet
 * @padding: reserved
 * @refresh: the latest vblank's count
 * @refresh_ns: its time
 *
 * The module never switches the vblank interrupt on, so on an idle display this
 * waits until the deadline. Errors: ETIMEDOUT; EINTR; ENOLINK if the display is
 * or goes off; else ESTALE if @epoch is or becomes another than the current
 * one; EOPNOTSUPP if the CRTC's clock is not PRESENTSTAT_CLOCK_VBLANK.
 */
struct presentstat_wait_vblank {
	__u32 crtc_id;
	__u32 epoch;
	__aligned_u64 after;
	__s64 deadline_ns;
	__u32 flags;
	__u32 padding[3];
	__aligned_u64 refresh;
	__s64 refresh_ns;
};

/**
 * struct presentstat_filter - argument of PRESENTSTAT_IOCTL_SET_FILTER
 * @crtc_mask: the CRTCs to read, by index; 0 for all. A CRTC that is left out
 *	keeps its position.
 * @type_mask: PRESENTSTAT_TYPE_BIT() of each type to read; 0 for all. Lost
 *	records are always read, but for those of frame reports left out.
 * @padding: reserved
 *
 * A bit of a CRTC or type that does not exist is EINVAL.
 */
struct presentstat_filter {
	__u32 crtc_mask;
	__u32 type_mask;
	__u32 padding[2];
};

/**
 * enum presentstat_whence - values of &presentstat_seek.whence
 * @PRESENTSTAT_SEEK_OLDEST: the oldest record remembered
 * @PRESENTSTAT_SEEK_END: the next record to be written
 * @PRESENTSTAT_SEEK_SEQUENCE: the record with that sequence, on one CRTC; its
 *	frame reports stay as they are. One that has left the ring gives a
 *	lost record; one past the end is EINVAL.
 * @PRESENTSTAT_SEEK_TIME: the first record remembered that was written at or
 *	after that time, or the first of the withheld records just before it
 */
enum presentstat_whence {
	PRESENTSTAT_SEEK_OLDEST = 1,
	PRESENTSTAT_SEEK_END = 2,
	PRESENTSTAT_SEEK_SEQUENCE = 3,
	PRESENTSTAT_SEEK_TIME = 4
};

/**
 * struct presentstat_seek - argument of PRESENTSTAT_IOCTL_SEEK
 * @crtc_id: the CRTC whose read position moves, or 0 for all
 * @whence: &enum presentstat_whence
 * @position: a sequence or a time; 0 where @whence takes neither
 * @padding: reserved
 */
struct presentstat_seek {
	__u32 crtc_id;
	__u32 whence;
	__aligned_u64 position;
	__u32 padding[2];
};

#define PRESENTSTAT_MAX_STEPS 32

/* No time in a frame report may be above this. */
#define PRESENTSTAT_MAX_REPORT_NS ((__s64)1 << 60)

/**
 * enum presentstat_step_type - values of &presentstat_step.type
 * @PRESENTSTAT_STEP_CONVERT_START: colour conversion begins
 * @PRESENTSTAT_STEP_CONVERT_END: and ends
 * @PRESENTSTAT_STEP_ENCODE_START: encoding begins
 * @PRESENTSTAT_STEP_ENCODE_END: and ends
 * @PRESENTSTAT_STEP_ENCRYPT_START: encryption begins
 * @PRESENTSTAT_STEP_ENCRYPT_END: and ends
 * @PRESENTSTAT_STEP_MUX_START: multiplexing begins
 * @PRESENTSTAT_STEP_MUX_END: and ends
 * @PRESENTSTAT_STEP_DRIVER_POINT: plus 0 to 255: a moment that the driver defines
 * @PRESENTSTAT_STEP_DRIVER_START: plus 0 to 255: a step of its own begins
 * @PRESENTSTAT_STEP_DRIVER_END: plus the same number: that step ends
 *
 * Within a report each start needs an end of its own that is not before it,
 * and each end a start.
 */
enum presentstat_step_type {
	PRESENTSTAT_STEP_CONVERT_START = 1,
	PRESENTSTAT_STEP_CONVERT_END = 2,
	PRESENTSTAT_STEP_ENCODE_START = 3,
	PRESENTSTAT_STEP_ENCODE_END = 4,
	PRESENTSTAT_STEP_ENCRYPT_START = 5,
	PRESENTSTAT_STEP_ENCRYPT_END = 6,
	PRESENTSTAT_STEP_MUX_START = 7,
	PRESENTSTAT_STEP_MUX_END = 8,
	PRESENTSTAT_STEP_DRIVER_POINT = 0x100,
	PRESENTSTAT_STEP_DRIVER_START = 0x200,
	PRESENTSTAT_STEP_DRIVER_END = 0x300
};

/**
 * struct presentstat_step - a moment in a frame's processing
 * @type: &enum presentstat_step_type
 * @padding: reserved
 * @time_ns: when
 * @data: the reporter's own
 */
struct presentstat_step {
	__u32 type;
	__u32 padding;
	__s64 time_ns;
	__u32 data[2];
};

/**
 * enum presentstat_frame_status - values of &presentstat_frame_report.status
 * @PRESENTSTAT_FRAME_COMPLETED: it was processed and sent
 * @PRESENTSTAT_FRAME_DROPPED: it was given up for a newer frame
 * @PRESENTSTAT_FRAME_ERROR: processing or sending it failed
 */
enum presentstat_frame_status {
	PRESENTSTAT_FRAME_COMPLETED = 1,
	PRESENTSTAT_FRAME_DROPPED = 2,
	PRESENTSTAT_FRAME_ERROR = 3
};

/**
 * enum presentstat_report_flag - bits of &presentstat_frame_report.flags
 * @PRESENTSTAT_REPORT_REDUCED_COLOR: it was sent with reduced colour fidelity
 */
enum presentstat_report_flag {
	PRESENTSTAT_REPORT_REDUCED_COLOR = 1 << 0
};

/**
 * struct presentstat_frame_report - argument of PRESENTSTAT_IOCTL_REPORT_FRAME:
 *	what an indirect display's driver did with one slice of a frame
 * @size: PRESENTSTAT_REPORT_SIZE(@step_count); no more than that is read
 * @crtc_id: the CRTC
 * @id: the frame's present id
 * @status: &enum presentstat_frame_status
 * @flags: mask of &enum presentstat_report_flag
 * @re_encode: 0 the first time that the frame is sent, then 1, and so on
 * @slice: which slice, from 0
 * @slices: how many the frame has; 1 if it is not sliced
 * @step_count: number of @steps, at most PRESENTSTAT_MAX_STEPS
 * @acquire_ns: when the driver got the frame
 * @send_start_ns: when it first called the transport for this slice
 * @send_stop_ns: when its last such call returned
 * @send_complete_ns: when the transport said that the slice had gone
 * @pixels: processed for the whole frame: not to be added up over slices
 * @bytes: sent for the whole frame, likewise. A slice that is reported before
 *	the total is known gives the total so far, and the largest counts.
 * @padding: reserved
 * @steps: in any order
 *
 * A time of 0 was not measured; send start and stop come together or not at
 * all. The module checks the form, and cannot check the truth.
 *
 * Errors, which store nothing: EBADF unless the file is open for writing; E2BIG
 * for too many steps; ENOENT if no frame has had that id; EPERM unless the file
 * is privileged, or was opened by the user who submitted the frame or who grabs
 * the CRTC's frames; EBUSY if another process, through another file, reports this
 * CRTC or has reported this frame or a later one; EINVAL; ENOMEM.
 */
struct presentstat_frame_report {
	__u32 size;
	__u32 crtc_id;
	__aligned_u64 id;
	__u32 status;
	__u32 flags;
	__u32 re_encode;
	__u32 slice;
	__u32 slices;
	__u32 step_count;
	__s64 acquire_ns;
	__s64 send_start_ns;
	__s64 send_stop_ns;
	__s64 send_complete_ns;
	__u32 pixels;
	__u32 bytes;
	__u32 padding[4];
	struct presentstat_step steps[PRESENTSTAT_MAX_STEPS];
};

#define PRESENTSTAT_REPORT_SIZE(step_count)				\
	(sizeof(struct presentstat_frame_report) -			\
	 (PRESENTSTAT_MAX_STEPS - (step_count)) * sizeof(struct presentstat_step))

/**
 * struct presentstat_report_record - a frame report, as read() gives it
 * @header: type PRESENTSTAT_RECORD_FRAME_REPORT. The record ends with the last
 *	step that the report has.
 * @valid: PRESENTSTAT_VALID_PROCESS if @pid and @comm are known
 * @pid: the reporting process, in the reader's pid namespace
 * @comm: its name: any bytes, NUL-terminated
 * @report: as it was reported
 */
struct presentstat_report_record {
	struct presentstat_record header;
	__u32 valid;
	__u32 pid;
	char comm[PRESENTSTAT_COMM_SIZE];
	struct presentstat_frame_report report;
};

/**
 * enum presentstat_find_by - values of &presentstat_find_frame.by
 * @PRESENTSTAT_FIND_BY_COMPLETER: the frame that the calling thread last
 *	completed: on evdi, the one that it last grabbed
 * @PRESENTSTAT_FIND_BY_FB: the newest frame with that framebuffer, even if it
 *	is still open: the one that a screen grabber sees
 */
enum presentstat_find_by {
	PRESENTSTAT_FIND_BY_COMPLETER = 1,
	PRESENTSTAT_FIND_BY_FB = 2
};

/**
 * struct presentstat_find_frame - argument of PRESENTSTAT_IOCTL_FIND_FRAME
 * @crtc_id: in: the CRTC
 * @by: in: &enum presentstat_find_by
 * @fb_id: in: the framebuffer, for PRESENTSTAT_FIND_BY_FB; else 0
 * @padding: reserved
 * @id: the frame's present id
 * @submitted_id: the last id submitted when the search began
 *
 * Errors: ENODATA if no such frame is remembered.
 */
struct presentstat_find_frame {
	__u32 crtc_id;
	__u32 by;
	__u32 fb_id;
	__u32 padding[3];
	__aligned_u64 id;
	__aligned_u64 submitted_id;
};

#define PRESENTSTAT_IOCTL_TYPE 0xB9

#define PRESENTSTAT_IOCTL_GET_CARD \
	_IOR(PRESENTSTAT_IOCTL_TYPE, 0x40, struct presentstat_card_info)
#define PRESENTSTAT_IOCTL_GET_CRTC \
	_IOWR(PRESENTSTAT_IOCTL_TYPE, 0x41, struct presentstat_crtc_info)
#define PRESENTSTAT_IOCTL_GET_STATS \
	_IOWR(PRESENTSTAT_IOCTL_TYPE, 0x42, struct presentstat_stats)
#define PRESENTSTAT_IOCTL_WAIT_PRESENT \
	_IOWR(PRESENTSTAT_IOCTL_TYPE, 0x43, struct presentstat_wait_present)
#define PRESENTSTAT_IOCTL_WAIT_VBLANK \
	_IOWR(PRESENTSTAT_IOCTL_TYPE, 0x44, struct presentstat_wait_vblank)
#define PRESENTSTAT_IOCTL_SET_FILTER \
	_IOW(PRESENTSTAT_IOCTL_TYPE, 0x45, struct presentstat_filter)
#define PRESENTSTAT_IOCTL_SEEK \
	_IOW(PRESENTSTAT_IOCTL_TYPE, 0x46, struct presentstat_seek)
#define PRESENTSTAT_IOCTL_REPORT_FRAME \
	_IOW(PRESENTSTAT_IOCTL_TYPE, 0x47, struct presentstat_frame_report)
#define PRESENTSTAT_IOCTL_FIND_FRAME \
	_IOWR(PRESENTSTAT_IOCTL_TYPE, 0x48, struct presentstat_find_frame)
/*
 * Takes the argument 0, and returns a new file on the same card with the rights of
 * this one: read-only, non-blocking and closed on exec. Errors: EBADF unless this
 * one is open for reading; EDQUOT; EMFILE.
 */
#define PRESENTSTAT_IOCTL_REOPEN _IO(PRESENTSTAT_IOCTL_TYPE, 0x49)

#endif /* _UAPI_LINUX_PRESENTSTAT_H */
