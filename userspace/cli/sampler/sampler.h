/* SPDX-License-Identifier: MIT */
/*
 * Gathers evidence of what a program and its compositor did while a frame was late. It acts on
 * what the helpers say of each program's beat, and sleeps otherwise. The rules are the analysis's.
 */
#ifndef CLI_SAMPLER_SAMPLER_H
#define CLI_SAMPLER_SAMPLER_H

#include <poll.h>

#include "cli/event/event.h"

enum sampler_ear {
	EAR_RELAY,
	EAR_X11,
	EAR_COUNT
};

struct sampler;

struct sampler *sampler_new(event_sink *sink, void *data);
/* All that follow take NULL. The first gives what it has gathered from that helper so far. */
/* @socket stays the caller's, and is -1 for none. */
void sampler_listen(struct sampler *sampler, enum sampler_ear ear, int socket);
void sampler_free(struct sampler *sampler);

/* Fills in what to wait for, and returns until when. */
int64_t sampler_prepare(const struct sampler *sampler, struct pollfd fds[EAR_COUNT]);
/* Never blocks. With no @fds, it tries each socket. */
void sampler_serve(struct sampler *sampler, const struct pollfd fds[EAR_COUNT]);
/* Whether evidence is still to come for what that process did by @time_ns. */
bool sampler_owes(const struct sampler *sampler, int64_t pid, int64_t time_ns);

#endif
