/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PS_VERSION_H
#define PS_VERSION_H

/* The release of the module, the library and the tools; the Makefile reads it here. */
#define PS_VERSION "0.1.90"

#endif
