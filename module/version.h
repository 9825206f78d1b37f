/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PS_VERSION_H
#define PS_VERSION_H

/* The release of everything. The build reads it here, and scripts/version raises it. */
#define PS_VERSION "0.2.0"

#endif
