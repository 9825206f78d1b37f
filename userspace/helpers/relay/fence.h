/* SPDX-License-Identifier: MIT */
/* Finds when a frame's rendering finished. A file descriptor that is not there is -1. */
#ifndef RELAY_FENCE_H
#define RELAY_FENCE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum file_kind {
	FILE_DMABUF,
	FILE_SYNC_FILE,
	FILE_TIMELINE,
	FILE_OTHER
};

enum file_kind file_kind_of(int fd);
/* A copy of @fd, unless that would leave too few files for the connections themselves. */
int file_keep(int fd);
void file_drop(int *fd);

/* A sync file for the writes to @dmabuf that are under way. */
int fence_of_dmabuf(int dmabuf);
/* The compositor's GPU. Until it is known, no timeline can be imported. */
void timelines_use_device(dev_t number);
/* Returns a handle for the timeline in @fd, or 0. */
uint32_t timeline_import(int fd);
void timeline_release(uint32_t handle);
/* A sync file for that point, if its work has been submitted. */
int fence_of_timeline(uint32_t handle, uint64_t point);

/* Returns whether it has yet to signal. i915 stamps a fence in time only if somebody has asked. */
bool fence_watch(int sync_file);
/* When it signalled; 0 if it has not. */
int64_t fence_time_ns(int sync_file);

#endif
