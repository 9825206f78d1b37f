// SPDX-License-Identifier: MIT
/* Words for the errnos to which the library gives a meaning of its own. */
#include <errno.h>
#include <string.h>

#include "presentstat.h"

static const struct {
	int error;
	const char *text;
} meanings[] = {
	{ -ENOPKG, "The presentstat module is not loaded" },
	{ -ENODEV, "No such card, or it was removed" },
	{ -ENXIO, "The card drives no displays, or its node is missing from /dev/presentstat" },
	{ -ENOTTY, "Not a DRM device" },
	{ -EBADF, "No usable DRM file descriptor, or in_fence_fd is neither a fence nor -1" },
	{ -ENOENT, "No such CRTC" },
	{ -ENOLINK, "The display is off" },
	{ -ESTALE, "Disjoint: the display has changed, as by a modeset" },
	{ -ENODATA, "Not observed, or no longer remembered" },
	{ -ESRCH, "The present id is not among those submitted" },
	{ -EOPNOTSUPP,
	  "Not supported by this display or its driver, or DRM_CLIENT_CAP_ATOMIC is not set" },
	{ -EAGAIN, "The queue is full" },
	{ -ENOBUFS, "Too many buffers wait to be acquired" },
	{ -EROFS, "Frame reports need permission to write to the card's node in /dev/presentstat" },
	{ -EPERM, "Only a frame's submitter or grabber, or a privileged process, may report it" },
	{ -EBUSY, "Another process reports this display's frames, or the display is busy" },
	{ -EDQUOT, "This user has too many presentstat files open, or too many threads waiting" },
	{ -E2BIG, "Too many steps or slices in a frame report" },
	{ -EACCES, "No permission, or no longer DRM master" },
	{ -ETIMEDOUT, "Timed out" },
	{ -EDEADLK, "The wait cannot end until a frame is presented or a token is discarded" },
	{ -EUSERS, "Another queue, or other commits, keep the CRTC busy" },
	{ -ENOMEDIUM, "The window is hidden: the compositor runs, but does not show its frames" },
	{ -EPIPE, "The compositor has closed the connection" },
	{ -EPROTOTYPE, "Not a Wayland window, as when the toolkit has chosen X11" },
	{ -EPROTONOSUPPORT, "The compositor lacks the protocol for this" },
	{ -ECHILD, "The queue belongs to the process that made it, not to a forked child" },
};

const char *presentstat_strerror(int error)
{
	const char *text;

	for (size_t i = 0; i < sizeof(meanings) / sizeof(meanings[0]); i++) {
		if (meanings[i].error == error)
			return meanings[i].text;
	}
	text = strerrordesc_np((int)-(unsigned int)error);
	return text ? text : "Unknown error";
}
