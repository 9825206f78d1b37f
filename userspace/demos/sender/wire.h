/* SPDX-License-Identifier: MIT */
/*
 * What the sender and the receiver say to each other, in the machine's byte order.
 * A frame is its slices from top to bottom: each a header, then rows of pixels as
 * one zstd frame. The receiver answers the last slice with one byte.
 */
#ifndef SENDER_WIRE_H
#define SENDER_WIRE_H

#include <stddef.h>
#include <stdint.h>
#include <sys/un.h>

#define WIRE_MAGIC 0x31535350
#define WIRE_MAX_SIDE 8192

/* The value is the size of a pixel. */
enum wire_format {
	WIRE_RGB565 = 2, /* low byte first */
	WIRE_RGB888 = 3
};

struct wire_slice {
	uint32_t magic;
	uint32_t format;
	uint64_t id; /* the present id; 0 if it is unknown */
	uint32_t width, height;
	uint32_t first_row, rows;
	uint32_t size; /* of what follows */
	uint32_t padding;
};

/* Exits with EXIT_USAGE unless @path fits a socket's address. */
struct sockaddr_un wire_address(const char *path);

/*
 * These return how many bytes they moved. If that is too few, errno says why: EPIPE if
 * the peer has gone, EINTR if the program was interrupted and the peer is not answering.
 */
size_t wire_write(int fd, const void *data, size_t size);
size_t wire_read(int fd, void *data, size_t size);
/* Waits for poll() @events. Returns 0, or -1 with errno as above. */
int wire_wait(int fd, short events);

/* realloc() that exits if it fails. */
void *resize(void *memory, size_t size);

#endif
