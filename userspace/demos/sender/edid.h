/* SPDX-License-Identifier: MIT */
#ifndef SENDER_EDID_H
#define SENDER_EDID_H

#include <stdbool.h>
#include <stdint.h>

#define EDID_SIZE 128
#define EDID_LIMITS "sides of 64 to 4095, 10 Hz or more and a pixel clock up to 655 MHz"

/* Describes a monitor with one mode. Fails if that is beyond EDID_LIMITS. */
bool edid_build(uint8_t *edid, unsigned long width, unsigned long height, double hz);

#endif
