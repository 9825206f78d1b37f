/* SPDX-License-Identifier: MIT */
/* The version of the headers, and that of the library that was loaded. */
#ifndef PRESENTSTAT_VERSION_H
#define PRESENTSTAT_VERSION_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PRESENTSTAT_VERSION_MAJOR 0
#define PRESENTSTAT_VERSION_MINOR 2
#define PRESENTSTAT_VERSION_MICRO 0

/* A version as one number, which is greater for a later one. It works in #if too. */
#define PRESENTSTAT_VERSION_OF(major, minor, micro) (1000000u * (major) + 1000u * (minor) + (micro))

#define PRESENTSTAT_VERSION_NUMBER                                                   \
	PRESENTSTAT_VERSION_OF(PRESENTSTAT_VERSION_MAJOR, PRESENTSTAT_VERSION_MINOR, \
			       PRESENTSTAT_VERSION_MICRO)

/**
 * presentstat_get_version() - tell which libpresentstat was loaded
 *
 * Release 0.1.0 lacks this call.
 *
 * Return: the PRESENTSTAT_VERSION_NUMBER with which the library was built.
 */
uint32_t presentstat_get_version(void);

#ifdef __cplusplus
}
#endif

#endif /* PRESENTSTAT_VERSION_H */
