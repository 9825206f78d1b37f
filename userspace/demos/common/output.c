// SPDX-License-Identifier: MIT
#include <err.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "output.h"
#include "program.h"

#define RATE_TOLERANCE_HZ 0.5

struct mode_choice parse_mode(const char *text)
{
	struct mode_choice choice = { 0, 0, 0 };
	bool has_rate;
	char *end;

	choice.width = strtoul(text, &end, 10);
	if (*end == 'x')
		choice.height = strtoul(end + 1, &end, 10);
	has_rate = *end == '@';
	if (has_rate)
		choice.hz = strtod(end + 1, &end);
	if (*end || !choice.width || !choice.height || (has_rate && !(choice.hz > 0)))
		errx(EXIT_USAGE, "--mode takes WxH or WxH@HZ, not '%s'", text);
	return choice;
}

static double rate_of(const drmModeModeInfo *mode)
{
	int fields = mode->flags & DRM_MODE_FLAG_INTERLACE ? 2 : 1;

	return fields * 1e3 * mode->clock / mode->htotal / mode->vtotal;
}

static const drmModeModeInfo *find_mode(const drmModeConnector *connector,
					const struct mode_choice *choice)
{
	const drmModeModeInfo *best = NULL;
	double least_error = RATE_TOLERANCE_HZ;

	for (int i = 0; i < connector->count_modes; i++) {
		const drmModeModeInfo *mode = &connector->modes[i];
		double error = choice->hz ? fabs(rate_of(mode) - choice->hz) : 0;

		if (mode->hdisplay == choice->width && mode->vdisplay == choice->height &&
		    error < least_error) {
			best = mode;
			least_error = error;
		}
	}
	return best;
}

static bool choose_mode(struct output *output, const drmModeConnector *connector,
			const struct mode_choice *choice)
{
	const drmModeModeInfo *mode;

	if (!choice->width) {
		/* DRM lists the preferred mode first. */
		output->mode =
			output->before.mode_valid ? output->before.mode : connector->modes[0];
		return true;
	}
	mode = find_mode(connector, choice);
	if (mode) {
		output->mode = *mode;
		return true;
	}

	warnx("the display has no such mode; it has:");
	for (int i = 0; i < connector->count_modes; i++) {
		mode = &connector->modes[i];
		fprintf(stderr, "  %ux%u@%.2f\n", mode->hdisplay, mode->vdisplay, rate_of(mode));
	}
	return false;
}

static uint32_t current_crtc(int drm_fd, const drmModeConnector *connector)
{
	drmModeEncoder *encoder = drmModeGetEncoder(drm_fd, connector->encoder_id);
	uint32_t crtc_id = encoder ? encoder->crtc_id : 0;

	drmModeFreeEncoder(encoder);
	return crtc_id;
}

static bool read_crtc(int drm_fd, uint32_t crtc_id, drmModeCrtc *copy)
{
	drmModeCrtc *crtc = drmModeGetCrtc(drm_fd, crtc_id);

	if (!crtc)
		return false;
	*copy = *crtc;
	drmModeFreeCrtc(crtc);
	return true;
}

/* The connector's own CRTC, else an idle one: never that of another display. */
static bool find_crtc(int drm_fd, const drmModeRes *resources, const drmModeConnector *connector,
		      drmModeCrtc *crtc)
{
	uint32_t crtc_id = current_crtc(drm_fd, connector);
	uint32_t possible = drmModeConnectorGetPossibleCrtcs(drm_fd, connector);

	if (crtc_id)
		return read_crtc(drm_fd, crtc_id, crtc);
	for (int i = 0; i < resources->count_crtcs; i++) {
		if ((possible & (1u << i)) && read_crtc(drm_fd, resources->crtcs[i], crtc) &&
		    !crtc->mode_valid)
			return true;
	}
	return false;
}

static drmModeConnector *find_connector(int drm_fd, const drmModeRes *resources, drmModeCrtc *crtc)
{
	for (int i = 0; i < resources->count_connectors; i++) {
		drmModeConnector *connector = drmModeGetConnector(drm_fd, resources->connectors[i]);

		if (connector && connector->connection == DRM_MODE_CONNECTED &&
		    connector->count_modes && find_crtc(drm_fd, resources, connector, crtc))
			return connector;
		drmModeFreeConnector(connector);
	}
	return NULL;
}

static void remember_connectors(struct output *output, int drm_fd, const drmModeRes *resources)
{
	for (int i = 0; i < resources->count_connectors; i++) {
		uint32_t id = resources->connectors[i];
		drmModeConnector *connector = drmModeGetConnectorCurrent(drm_fd, id);

		if (connector && current_crtc(drm_fd, connector) == output->crtc_id &&
		    output->connector_count_before < MAX_CLONES)
			output->connectors_before[output->connector_count_before++] = id;
		drmModeFreeConnector(connector);
	}
}

bool output_choose(struct output *output, int drm_fd, const struct mode_choice *choice)
{
	drmModeRes *resources = drmModeGetResources(drm_fd);
	drmModeConnector *connector;
	bool chosen = false;

	memset(output, 0, sizeof(*output));
	connector = resources ? find_connector(drm_fd, resources, &output->before) : NULL;
	if (connector) {
		output->connector_id = connector->connector_id;
		output->crtc_id = output->before.crtc_id;
		remember_connectors(output, drm_fd, resources);
		chosen = choose_mode(output, connector, choice);
	} else {
		warnx("the card has no connected display");
	}
	drmModeFreeConnector(connector);
	drmModeFreeResources(resources);
	return chosen;
}

bool output_show(struct output *output, int drm_fd, uint32_t fb_id)
{
	if (!drmModeSetCrtc(drm_fd, output->crtc_id, fb_id, 0, 0, &output->connector_id, 1,
			    &output->mode))
		return true;
	warn("cannot set the mode");
	return false;
}

void output_restore(struct output *output, int drm_fd)
{
	drmModeCrtc *before = &output->before;
	int failed;

	if (before->mode_valid && before->buffer_id)
		failed = drmModeSetCrtc(drm_fd, output->crtc_id, before->buffer_id, before->x,
					before->y, output->connectors_before,
					output->connector_count_before, &before->mode);
	else
		failed = drmModeSetCrtc(drm_fd, output->crtc_id, 0, 0, 0, NULL, 0, NULL);

	/* A display that is gone, or has another master, is not ours to restore. */
	if (failed && errno != ENODEV && errno != EACCES)
		warn("cannot restore the display");
}
