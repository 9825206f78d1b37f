// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xcb/randr.h>
#include <xcb/res.h>

#include "common/units.h"
#include "helpers/x11/ask.h"

#define MOST_GENERATIONS 256

/* A request to an extension that is not there would close the connection. */
static bool has(xcb_connection_t *x, xcb_extension_t *extension)
{
	const xcb_query_extension_reply_t *data = xcb_get_extension_data(x, extension);

	return data && data->present;
}

uint32_t ask_pid(xcb_connection_t *x, xcb_window_t window)
{
	const xcb_res_client_id_spec_t spec = { window, XCB_RES_CLIENT_ID_MASK_LOCAL_CLIENT_PID };
	xcb_res_query_client_ids_reply_t *reply;
	uint32_t pid = 0;

	if (!has(x, &xcb_res_id))
		return 0;
	reply = xcb_res_query_client_ids_reply(x, xcb_res_query_client_ids(x, 1, &spec), NULL);
	if (reply && reply->num_ids)
		pid = *xcb_res_client_id_value_value(
			xcb_res_query_client_ids_ids_iterator(reply).data);
	free(reply);
	return pid;
}

static bool ask_text(xcb_connection_t *x, xcb_window_t window, xcb_atom_t name, char *text)
{
	xcb_get_property_reply_t *reply = xcb_get_property_reply(
		x,
		xcb_get_property(x, false, window, name, XCB_ATOM_ANY, 0, JOURNAL_TITLE_SIZE / 4),
		NULL);
	bool found = reply && reply->format == 8 && reply->value_len;

	if (found)
		snprintf(text, JOURNAL_TITLE_SIZE, "%.*s", (int)reply->value_len,
			 (const char *)xcb_get_property_value(reply));
	free(reply);
	return found;
}

bool ask_title(xcb_connection_t *x, xcb_window_t window, char title[JOURNAL_TITLE_SIZE])
{
	static const char name[] = "_NET_WM_NAME";
	static xcb_atom_t atom;

	if (!atom) {
		xcb_intern_atom_reply_t *reply = xcb_intern_atom_reply(
			x, xcb_intern_atom(x, true, strlen(name), name), NULL);

		atom = reply ? reply->atom : XCB_ATOM_NONE;
		free(reply);
	}
	return (atom && ask_text(x, window, atom, title)) ||
	       ask_text(x, window, XCB_ATOM_WM_NAME, title);
}

static uint32_t period_of(const xcb_randr_get_screen_resources_current_reply_t *resources,
			  xcb_randr_mode_t id)
{
	const xcb_randr_mode_info_t *mode = xcb_randr_get_screen_resources_current_modes(resources);

	for (int left = resources->num_modes; left; left--, mode++) {
		uint64_t pixels = (uint64_t)mode->htotal * mode->vtotal;

		if (mode->id != id || pixels >= mode->dot_clock)
			continue;
		if (mode->mode_flags & XCB_RANDR_MODE_FLAG_INTERLACE)
			pixels /= 2;
		if (mode->mode_flags & XCB_RANDR_MODE_FLAG_DOUBLE_SCAN)
			pixels *= 2;
		return pixels * NS_PER_S / mode->dot_clock;
	}
	return 0;
}

static uint32_t period_at(xcb_connection_t *x, xcb_window_t root, int across, int down)
{
	xcb_randr_get_screen_resources_current_reply_t *resources =
		xcb_randr_get_screen_resources_current_reply(
			x, xcb_randr_get_screen_resources_current(x, root), NULL);
	uint32_t period_ns = 0;

	for (int i = 0; resources && i < resources->num_crtcs && !period_ns; i++) {
		xcb_randr_crtc_t id = xcb_randr_get_screen_resources_current_crtcs(resources)[i];
		xcb_randr_get_crtc_info_reply_t *crtc = xcb_randr_get_crtc_info_reply(
			x, xcb_randr_get_crtc_info(x, id, resources->config_timestamp), NULL);

		if (crtc && across >= crtc->x && across < crtc->x + crtc->width &&
		    down >= crtc->y && down < crtc->y + crtc->height)
			period_ns = period_of(resources, crtc->mode);
		free(crtc);
	}
	free(resources);
	return period_ns;
}

uint32_t ask_period_ns(xcb_connection_t *x, xcb_window_t window)
{
	xcb_get_geometry_reply_t *size =
		xcb_get_geometry_reply(x, xcb_get_geometry(x, window), NULL);
	xcb_translate_coordinates_reply_t *centre = NULL;
	uint32_t period_ns = 0;

	if (size && has(x, &xcb_randr_id))
		centre = xcb_translate_coordinates_reply(
			x,
			xcb_translate_coordinates(x, window, size->root, size->width / 2,
						  size->height / 2),
			NULL);
	if (centre)
		period_ns = period_at(x, size->root, centre->dst_x, centre->dst_y);
	free(centre);
	free(size);
	return period_ns;
}

void ask_size(xcb_connection_t *x, xcb_window_t window, struct description *description)
{
	xcb_get_geometry_reply_t *size =
		xcb_get_geometry_reply(x, xcb_get_geometry(x, window), NULL);

	if (size) {
		description->width = size->width + 2 * size->border_width;
		description->height = size->height + 2 * size->border_width;
	}
	free(size);
}

static uint32_t parent_of(uint32_t pid)
{
	static const char key[] = "PPid:";
	char path[32], line[256];
	uint32_t parent = 0;
	FILE *status;

	snprintf(path, sizeof(path), "/proc/%u/status", pid);
	status = fopen(path, "re");
	while (status && !parent && fgets(line, sizeof(line), status)) {
		if (!strncmp(line, key, strlen(key)))
			parent = strtoul(line + strlen(key), NULL, 10);
	}
	if (status)
		fclose(status);
	return parent;
}

bool descends_from(uint32_t pid, uint32_t ancestor)
{
	for (int left = MOST_GENERATIONS; ancestor && pid && pid != ancestor && left; left--)
		pid = parent_of(pid);
	return ancestor && pid == ancestor;
}
