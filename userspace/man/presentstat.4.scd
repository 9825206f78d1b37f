presentstat(4)
; SPDX-License-Identifier: MIT

# NAME

presentstat - observe a DRM card's flips and vblanks

# SYNOPSIS

*#include <linux/presentstat.h>*

# DESCRIPTION

The presentstat module makes _/dev/presentstat/cardN_ for each _/dev/dri/cardN_
that can drive displays. The node comes and goes with the card. Opening it does
not open the card, and the module changes none of DRM's state. Most programs
should use *libpresentstat*(3).

Times are CLOCK_MONOTONIC nanoseconds, and deadlines are absolute. Structs have
one layout for 32-bit and 64-bit callers: zero them before use, and ignore the
flags and record types that you do not know. A field whose bit is clear in
_valid_ is unknown. The header documents every field.

## Records

*read*(2) returns whole records, beginning with those written after the open:
closed commits, new epochs, frame reports, and counts of lost records. Each
starts with _struct presentstat_record_; step by its _size_. A buffer of
*PRESENTSTAT_RECORD_MAX_SIZE* bytes holds any one. Once the card is gone
*poll*(2) gives POLLHUP, and *read*(2) gives what is left and then ENODEV.

## Access

The udev rule gives the node to group video and to the user at the seat; without
it the node is root's alone. Screen timing can betray typing, so another user's
history from before the open needs CAP_PERFMON. So do the pid and name of
another user's process, unless that user is root. As soon as its
opener loses access to the node, a file gives EACCES and POLLERR, until that
access returns. A user may have 256 files open, and 256 threads waiting in them.

## Parameters

*history*
	How many records each CRTC keeps, from 256 to 262144. The default is 8192.

# IOCTLS

*PRESENTSTAT_IOCTL_GET_CARD*
	The driver, module version, features and number of CRTCs.

*PRESENTSTAT_IOCTL_GET_CRTC*
	A CRTC's id, epoch, connector and mode, by its index.

*PRESENTSTAT_IOCTL_GET_STATS*
	A CRTC's statistics, all from one instant.

*PRESENTSTAT_IOCTL_WAIT_PRESENT*
	Wait until a frame closes, and get its record.

*PRESENTSTAT_IOCTL_WAIT_VBLANK*
	Wait for a vblank count above a given one. This does not switch the vblank
	interrupt on.

*PRESENTSTAT_IOCTL_SET_FILTER*
	Choose the CRTCs and record types to read.

*PRESENTSTAT_IOCTL_SEEK*
	Move the read position, as into the history.

*PRESENTSTAT_IOCTL_REPORT_FRAME*
	Say what an indirect display's driver did with a slice of a frame. The node
	must be open for writing, by the user who submitted or grabs the frame, or
	with CAP_PERFMON. A CRTC has one reporter at a time.

*PRESENTSTAT_IOCTL_FIND_FRAME*
	Find the id of the frame that was grabbed.

*PRESENTSTAT_IOCTL_REOPEN*
	Get a new file on the same card, with the rights of this one.

# ERRORS

The header gives each ioctl's own errors. These are common to them:

*EFAULT*
	A bad pointer.

*EINVAL*
	Padding, flags or a value out of range.

*ENOENT*
	The card has no such CRTC.

*EACCES*
	The opener has lost their access to the node.

*EDQUOT*
	The user has too many files or waiting threads.

*ENODEV*
	The card is gone.

# SEE ALSO

*presentstat*(1), *libpresentstat*(3)

In share/doc/presentstat under the installation's prefix: _docs/reference/kernel.md_.
