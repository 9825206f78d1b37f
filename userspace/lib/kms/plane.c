// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "kms/plane.h"

/* Its id is 0 if the object has no such property, or hides it from an fd that is not atomic. */
struct property {
	uint32_t id;
	uint64_t value;
};

static struct property find_property(int drm_fd, uint32_t object_id, const char *name)
{
	drmModeObjectProperties *all =
		drmModeObjectGetProperties(drm_fd, object_id, DRM_MODE_OBJECT_ANY);
	struct property found = { 0 };

	for (uint32_t i = 0; all && i < all->count_props && !found.id; i++) {
		drmModePropertyRes *property = drmModeGetProperty(drm_fd, all->props[i]);

		if (property && strcmp(property->name, name) == 0)
			found = (struct property){ all->props[i], all->prop_values[i] };
		drmModeFreeProperty(property);
	}
	drmModeFreeObjectProperties(all);
	return found;
}

static bool is_on_crtc(int drm_fd, uint32_t plane_id, uint32_t crtc_id)
{
	drmModePlane *plane = drmModeGetPlane(drm_fd, plane_id);
	bool on_crtc = plane && plane->crtc_id == crtc_id;

	drmModeFreePlane(plane);
	return on_crtc;
}

static uint32_t find_primary(int drm_fd, uint32_t crtc_id)
{
	drmModePlaneRes *all = drmModeGetPlaneResources(drm_fd);
	uint32_t found = 0;

	for (uint32_t i = 0; all && i < all->count_planes && !found; i++) {
		if (is_on_crtc(drm_fd, all->planes[i], crtc_id) &&
		    find_property(drm_fd, all->planes[i], "type").value == DRM_PLANE_TYPE_PRIMARY)
			found = all->planes[i];
	}
	drmModeFreePlaneResources(all);
	return found;
}

/* A lease may hold other CRTCs only. */
static bool drives_crtc(int drm_fd, uint32_t crtc_id)
{
	drmModeCrtc *crtc = drm_fd < 0 ? NULL : drmModeGetCrtc(drm_fd, crtc_id);
	bool drives = crtc && drmIsMaster(drm_fd);

	drmModeFreeCrtc(crtc);
	return drives;
}

/* vc4's tearing flips pass by its atomic commits, so nothing would say when one has landed. */
static bool can_tear(int drm_fd)
{
	drmVersion *version = drmGetVersion(drm_fd);
	uint64_t capability = 0;
	bool can = version && strcmp(version->name, "vc4") != 0 &&
		   !drmGetCap(drm_fd, DRM_CAP_ASYNC_PAGE_FLIP, &capability) && capability;

	drmFreeVersion(version);
	return can;
}

int ps_plane_find(struct ps_plane *plane, int drm_fd, uint32_t crtc_id, uint32_t plane_id)
{
	if (!drives_crtc(drm_fd, crtc_id))
		return -EBADF;
	*plane = (struct ps_plane){
		.drm_fd = drm_fd,
		.crtc_id = crtc_id,
		.plane_id = plane_id ?: find_primary(drm_fd, crtc_id),
		.out_fence_property = find_property(drm_fd, crtc_id, "OUT_FENCE_PTR").id,
	};
	if (!plane->out_fence_property)
		return -EOPNOTSUPP;
	if (!is_on_crtc(drm_fd, plane->plane_id, crtc_id))
		return -EINVAL;
	plane->can_tear = can_tear(drm_fd) && plane->plane_id == find_primary(drm_fd, crtc_id);
	plane->fb_property = find_property(drm_fd, plane->plane_id, "FB_ID").id;
	plane->in_fence_property = find_property(drm_fd, plane->plane_id, "IN_FENCE_FD").id;
	return plane->fb_property && plane->in_fence_property ? 0 : -EOPNOTSUPP;
}

/* The old ioctl, since atomic commits can tear only from Linux 6.8 on. */
static int tear(const struct ps_plane *plane, uint32_t fb_id)
{
	return drmModePageFlip(plane->drm_fd, plane->crtc_id, fb_id, DRM_MODE_PAGE_FLIP_ASYNC,
			       NULL);
}

/* The bare ioctl, because libdrm's request allocates and sorts for every frame. */
int ps_plane_commit(const struct presentstat_frame *frame, int32_t *out_fence_fd, void *data)
{
	const struct ps_plane *plane = data;
	uint32_t objects[] = { plane->crtc_id, plane->plane_id };
	uint32_t counts[] = { 1, frame->in_fence_fd < 0 ? 1 : 2 };
	uint32_t properties[] = { plane->out_fence_property, plane->fb_property,
				  plane->in_fence_property };
	uint64_t values[] = { (uintptr_t)out_fence_fd, frame->fb_id, frame->in_fence_fd };
	struct drm_mode_atomic request = {
		.flags = DRM_MODE_ATOMIC_NONBLOCK,
		.count_objs = sizeof(objects) / sizeof(*objects),
		.objs_ptr = (uintptr_t)objects,
		.count_props_ptr = (uintptr_t)counts,
		.props_ptr = (uintptr_t)properties,
		.prop_values_ptr = (uintptr_t)values,
	};
	/* A driver refuses to tear to a buffer of another layout, and that one waits for a refresh.
	 */
	int err = (frame->flags & PRESENTSTAT_FRAME_UNSYNCED) && plane->can_tear ?
			  tear(plane, frame->fb_id) :
			  -EINVAL;

	if (err != -EINVAL)
		return err;
	return drmIoctl(plane->drm_fd, DRM_IOCTL_MODE_ATOMIC, &request) ? -errno : 0;
}
