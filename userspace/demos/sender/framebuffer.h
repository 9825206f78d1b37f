/* SPDX-License-Identifier: MIT */
#ifndef SENDER_FRAMEBUFFER_H
#define SENDER_FRAMEBUFFER_H

#include <stdbool.h>

#include <xf86drmMode.h>

#include "picture.h"

/*
 * Copies the part of its framebuffer that @crtc shows. Fails if the framebuffer is
 * gone; exits if it is of a kind that cannot be read.
 */
bool framebuffer_copy(int drm_fd, const drmModeCrtc *crtc, struct picture *picture);

#endif
