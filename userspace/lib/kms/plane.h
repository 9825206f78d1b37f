/* SPDX-License-Identifier: MIT */
/* The queue's own commit: another framebuffer on one plane. */
#ifndef KMS_PLANE_H
#define KMS_PLANE_H

#include <stdbool.h>

#include <presentstat.h>

struct ps_plane {
	int drm_fd;
	uint32_t crtc_id;
	uint32_t plane_id;
	uint32_t out_fence_property;
	uint32_t fb_property;
	uint32_t in_fence_property;
	bool can_tear;
};

/* A @plane_id of 0 is the CRTC's primary. Fails as presentstat_queue_create(). */
int ps_plane_find(struct ps_plane *plane, int drm_fd, uint32_t crtc_id, uint32_t plane_id);

/* A presentstat_commit_fn, whose data is the plane. */
int ps_plane_commit(const struct presentstat_frame *frame, int32_t *out_fence_fd, void *data);

#endif
