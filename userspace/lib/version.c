// SPDX-License-Identifier: MIT
#include <presentstat-version.h>

uint32_t presentstat_get_version(void)
{
	return PRESENTSTAT_VERSION_NUMBER;
}
