// SPDX-License-Identifier: MIT
/* An EDID 1.4 base block: one detailed timing and a name. */
#include <string.h>

#include "edid.h"

#define MIN_SIDE 64
#define MAX_SIDE 4095
#define MIN_HZ 10
#define CLOCK_UNIT_HZ 10000

#define H_BLANK 160
#define H_FRONT_PORCH 48
#define H_SYNC 32
#define V_BLANK 20
#define V_FRONT_PORCH 3
#define V_SYNC 5
#define DIGITAL_POSITIVE_SYNC 0x1e

#define FIRST_STANDARD_TIMING 38
#define UNUSED_STANDARD_TIMING 0x01
#define FIRST_DESCRIPTOR 54
#define DESCRIPTOR_SIZE 18
#define DESCRIPTOR_TAG 3
#define DESCRIPTOR_TEXT 5
#define TAG_NAME 0xfc
#define TAG_DUMMY 0x10

static const uint8_t opening[] = {
	0x00, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x00, /* signature */
	0x31, 0xd8, 0x01, 0x00, 0x00, 0x00, 0x00, 0x00, /* maker LNX, product 1, no serial */
	0x00, 0x22, 0x01, 0x04, 0xa0, 0x00, 0x00, 0x78, /* 2024, 1.4, 8 bits, no size, gamma 2.2 */
	0x06, 0xee, 0x91, 0xa3, 0x54, 0x4c, 0x99, 0x26, /* sRGB, native timing; sRGB's primaries */
	0x0f, 0x50, 0x54,
};

static void put_extent(uint8_t *bytes, unsigned long active, unsigned long blank)
{
	bytes[0] = active & 0xff;
	bytes[1] = blank & 0xff;
	bytes[2] = (active >> 8) << 4 | blank >> 8;
}

static void put_timing(uint8_t *timing, unsigned long width, unsigned long height,
		       unsigned int clock)
{
	timing[0] = clock & 0xff;
	timing[1] = clock >> 8;
	put_extent(timing + 2, width, H_BLANK);
	put_extent(timing + 5, height, V_BLANK);
	timing[8] = H_FRONT_PORCH;
	timing[9] = H_SYNC;
	timing[10] = V_FRONT_PORCH << 4 | V_SYNC;
	timing[17] = DIGITAL_POSITIVE_SYNC;
}

bool edid_build(uint8_t *edid, unsigned long width, unsigned long height, double hz)
{
	static const char name[] = "presentstat\n ";
	double clock = hz * (double)((width + H_BLANK) * (height + V_BLANK)) / CLOCK_UNIT_HZ + 0.5;
	uint8_t *descriptors = edid + FIRST_DESCRIPTOR;

	if (width < MIN_SIDE || width > MAX_SIDE || height < MIN_SIDE || height > MAX_SIDE ||
	    !(hz >= MIN_HZ) || clock > UINT16_MAX)
		return false;

	memset(edid, 0, EDID_SIZE);
	memcpy(edid, opening, sizeof(opening));
	memset(edid + FIRST_STANDARD_TIMING, UNUSED_STANDARD_TIMING,
	       FIRST_DESCRIPTOR - FIRST_STANDARD_TIMING);
	put_timing(descriptors, width, height, (unsigned int)clock);
	descriptors[DESCRIPTOR_SIZE + DESCRIPTOR_TAG] = TAG_NAME;
	memcpy(descriptors + DESCRIPTOR_SIZE + DESCRIPTOR_TEXT, name, sizeof(name) - 1);
	descriptors[2 * DESCRIPTOR_SIZE + DESCRIPTOR_TAG] = TAG_DUMMY;
	descriptors[3 * DESCRIPTOR_SIZE + DESCRIPTOR_TAG] = TAG_DUMMY;
	for (int i = 0; i < EDID_SIZE - 1; i++)
		edid[EDID_SIZE - 1] -= edid[i];
	return true;
}
