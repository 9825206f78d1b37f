// SPDX-License-Identifier: MIT
#include <drm.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/dma-buf.h>
#include <linux/magic.h>
#include <linux/sync_file.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "helpers/relay/fence.h"

#define MOST_FENCES 16

/*
 * Any device that has timelines can look at those of any other. Each ioctl wakes it, so only the
 * compositor's is used, which is awake anyway.
 */
static dev_t main_device;
static int device = -1;
static uint32_t scratch;

enum file_kind file_kind_of(int fd)
{
	char path[32], target[32] = "";
	struct statfs system;

	if (fstatfs(fd, &system))
		return FILE_OTHER;
	if (system.f_type != ANON_INODE_FS_MAGIC)
		return system.f_type == DMA_BUF_MAGIC ? FILE_DMABUF : FILE_OTHER;
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	if (readlink(path, target, sizeof(target) - 1) < 0)
		return FILE_OTHER;
	if (!strcmp(target, "anon_inode:sync_file"))
		return FILE_SYNC_FILE;
	return strcmp(target, "anon_inode:syncobj_file") ? FILE_OTHER : FILE_TIMELINE;
}

/* Numbers are given out from the lowest, so the number tells how many are open. */
static int within_budget(int fd)
{
	static long most;

	most = most ?: sysconf(_SC_OPEN_MAX) / 2;
	if (fd >= most)
		file_drop(&fd);
	return fd;
}

int file_keep(int fd)
{
	return within_budget(fcntl(fd, F_DUPFD_CLOEXEC, 0));
}

void file_drop(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

int fence_of_dmabuf(int dmabuf)
{
	struct dma_buf_export_sync_file request = { .flags = DMA_BUF_SYNC_READ };

	if (dmabuf < 0 || ioctl(dmabuf, DMA_BUF_IOCTL_EXPORT_SYNC_FILE, &request))
		return -1;
	return within_budget(request.fd);
}

void timelines_use_device(dev_t number)
{
	main_device = number;
}

static int open_render_node(dev_t number)
{
	char path[64];
	glob_t nodes;

	snprintf(path, sizeof(path), "/sys/dev/char/%u:%u/device/drm/renderD*", major(number),
		 minor(number));
	if (glob(path, 0, NULL, &nodes))
		return -1;
	snprintf(path, sizeof(path), "/dev/dri/%s", basename(nodes.gl_pathv[0]));
	globfree(&nodes);
	return open(path, O_RDWR | O_CLOEXEC);
}

static void open_device(void)
{
	struct drm_get_cap timelines = { .capability = DRM_CAP_SYNCOBJ_TIMELINE };
	struct drm_syncobj_create created = {};

	device = open_render_node(main_device);
	if (ioctl(device, DRM_IOCTL_GET_CAP, &timelines) || !timelines.value ||
	    ioctl(device, DRM_IOCTL_SYNCOBJ_CREATE, &created))
		file_drop(&device);
	scratch = created.handle;
}

uint32_t timeline_import(int fd)
{
	struct drm_syncobj_handle request = { .fd = fd };

	if (fd >= 0 && device < 0 && main_device)
		open_device();
	return ioctl(device, DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE, &request) ? 0 : request.handle;
}

void timeline_release(uint32_t handle)
{
	if (handle)
		ioctl(device, DRM_IOCTL_SYNCOBJ_DESTROY,
		      &(struct drm_syncobj_destroy){ handle, 0 });
}

int fence_of_timeline(uint32_t handle, uint64_t point)
{
	struct drm_syncobj_transfer transfer = { .src_handle = handle,
						 .dst_handle = scratch,
						 .src_point = point };
	struct drm_syncobj_handle request = {
		.handle = scratch, .flags = DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE
	};

	if (!handle || ioctl(device, DRM_IOCTL_SYNCOBJ_TRANSFER, &transfer) ||
	    ioctl(device, DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD, &request))
		return -1;
	return within_budget(request.fd);
}

bool fence_watch(int sync_file)
{
	return sync_file >= 0 && !poll(&(struct pollfd){ sync_file, POLLIN, 0 }, 1, 0);
}

int64_t fence_time_ns(int sync_file)
{
	struct sync_fence_info fences[MOST_FENCES];
	struct sync_file_info info = { .num_fences = MOST_FENCES,
				       .sync_fence_info = (uintptr_t)fences };
	int64_t last_ns = 1;

	if (sync_file < 0 || ioctl(sync_file, SYNC_IOC_FILE_INFO, &info) || info.status != 1)
		return 0;
	for (uint32_t i = 0; i < info.num_fences; i++)
		last_ns = MAX(last_ns, (int64_t)fences[i].timestamp_ns);
	return last_ns;
}
