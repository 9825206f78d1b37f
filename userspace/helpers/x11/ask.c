// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xcb/randr.h>
#include <xcb/res.h>
#include <xcb/xcbext.h>

#include "common/units.h"
#include "helpers/x11/ask.h"

bool ask_extension(xcb_connection_t *x, xcb_extension_t *extension)
{
	const xcb_query_extension_reply_t *data = xcb_get_extension_data(x, extension);

	return data && data->present;
}

void ask_anything(xcb_connection_t *x)
{
	free(xcb_get_input_focus_reply(x, xcb_get_input_focus(x), NULL));
}

uint32_t ask_pid(xcb_connection_t *x, uint32_t resource)
{
	const xcb_res_client_id_spec_t spec = { resource, XCB_RES_CLIENT_ID_MASK_LOCAL_CLIENT_PID };
	xcb_res_query_client_ids_reply_t *reply;
	uint32_t pid = 0;

	if (!ask_extension(x, &xcb_res_id))
		return 0;
	reply = xcb_res_query_client_ids_reply(x, xcb_res_query_client_ids(x, 1, &spec), NULL);
	if (reply && reply->num_ids)
		pid = *xcb_res_client_id_value_value(
			xcb_res_query_client_ids_ids_iterator(reply).data);
	free(reply);
	return pid;
}

bool ask_shares_our_pids(xcb_connection_t *x)
{
	return ask_pid(x, xcb_get_setup(x)->resource_id_base) == (uint32_t)getpid();
}

/* It is XCB_ATOM_NONE until some client has used the name. */
static xcb_atom_t atom_of(xcb_connection_t *x, enum atom which)
{
	static const char *const names[ATOM_COUNT] = {
		[ATOM_TITLE] = "_NET_WM_NAME",	   [ATOM_OLD_TITLE] = "WM_NAME",
		[ATOM_PID] = "_NET_WM_PID",	   [ATOM_MANAGER] = "_NET_SUPPORTING_WM_CHECK",
		[ATOM_MUTTER] = "_MUTTER_VERSION", [ATOM_COMPOSITOR] = "_NET_WM_CM_S0",
	};
	static xcb_atom_t atoms[ATOM_COUNT];

	if (!atoms[which]) {
		xcb_intern_atom_reply_t *reply = xcb_intern_atom_reply(
			x, xcb_intern_atom(x, true, strlen(names[which]), names[which]), NULL);

		atoms[which] = reply ? reply->atom : XCB_ATOM_NONE;
		free(reply);
	}
	return atoms[which];
}

bool ask_is_owned(xcb_connection_t *x, enum atom selection)
{
	xcb_atom_t atom = atom_of(x, selection);
	xcb_get_selection_owner_reply_t *reply =
		atom ? xcb_get_selection_owner_reply(x, xcb_get_selection_owner(x, atom), NULL) :
		       NULL;
	bool is_owned = reply && reply->owner;

	free(reply);
	return is_owned;
}

/* Returns NULL unless it has values of that many bits. */
static xcb_get_property_reply_t *ask_property(xcb_connection_t *x, xcb_window_t window,
					      enum atom name, uint8_t format)
{
	xcb_atom_t atom = atom_of(x, name);
	xcb_get_property_reply_t *reply = NULL;

	if (atom)
		reply = xcb_get_property_reply(x,
					       xcb_get_property(x, false, window, atom,
								XCB_ATOM_ANY, 0,
								JOURNAL_TITLE_SIZE / 4),
					       NULL);
	if (reply && reply->format == format && reply->value_len)
		return reply;
	free(reply);
	return NULL;
}

bool ask_text(xcb_connection_t *x, xcb_window_t window, enum atom name,
	      char text[JOURNAL_TITLE_SIZE])
{
	xcb_get_property_reply_t *reply = ask_property(x, window, name, 8);

	if (!reply)
		return false;
	snprintf(text, JOURNAL_TITLE_SIZE, "%.*s", (int)reply->value_len,
		 (const char *)xcb_get_property_value(reply));
	free(reply);
	return true;
}

uint32_t ask_number(xcb_connection_t *x, xcb_window_t window, enum atom name)
{
	xcb_get_property_reply_t *reply = ask_property(x, window, name, 32);
	uint32_t number = reply ? *(const uint32_t *)xcb_get_property_value(reply) : 0;

	free(reply);
	return number;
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

static xcb_randr_get_screen_resources_current_reply_t *ask_resources(xcb_connection_t *x,
								     xcb_window_t root)
{
	if (!ask_extension(x, &xcb_randr_id))
		return NULL;
	return xcb_randr_get_screen_resources_current_reply(
		x, xcb_randr_get_screen_resources_current(x, root), NULL);
}

static void ask_name(xcb_connection_t *x, xcb_randr_output_t id, char name[JOURNAL_OUTPUT_SIZE])
{
	xcb_randr_get_output_info_reply_t *output = xcb_randr_get_output_info_reply(
		x, xcb_randr_get_output_info(x, id, XCB_CURRENT_TIME), NULL);

	snprintf(name, JOURNAL_OUTPUT_SIZE, "%.*s", output ? output->name_len : 0,
		 output ? (const char *)xcb_randr_get_output_info_name(output) : "");
	free(output);
}

/* Before it had an extension of this name, it gave the name to its outputs. */
bool ask_is_xwayland(xcb_connection_t *x, xcb_window_t root)
{
	static xcb_extension_t xwayland = { "XWAYLAND", 0 };
	xcb_randr_get_screen_resources_current_reply_t *resources = ask_resources(x, root);
	char name[JOURNAL_OUTPUT_SIZE] = "";

	if (resources && resources->num_outputs)
		ask_name(x, *xcb_randr_get_screen_resources_current_outputs(resources), name);
	free(resources);
	return ask_extension(x, &xwayland) || !strncmp(name, xwayland.name, strlen(xwayland.name));
}

static void place_at(xcb_connection_t *x, xcb_window_t root, int across, int down,
		     struct place *place)
{
	xcb_randr_get_screen_resources_current_reply_t *resources = ask_resources(x, root);
	bool found = false;

	for (int i = 0; resources && i < resources->num_crtcs && !found; i++) {
		xcb_randr_crtc_t id = xcb_randr_get_screen_resources_current_crtcs(resources)[i];
		xcb_randr_get_crtc_info_reply_t *crtc = xcb_randr_get_crtc_info_reply(
			x, xcb_randr_get_crtc_info(x, id, resources->config_timestamp), NULL);

		found = crtc && crtc->num_outputs && across >= crtc->x &&
			across < crtc->x + crtc->width && down >= crtc->y &&
			down < crtc->y + crtc->height;
		if (found) {
			place->period_ns = period_of(resources, crtc->mode);
			ask_name(x, *xcb_randr_get_crtc_info_outputs(crtc), place->output);
		}
		free(crtc);
	}
	free(resources);
}

void ask_place(xcb_connection_t *x, xcb_window_t window, struct place *place)
{
	xcb_get_geometry_reply_t *size =
		xcb_get_geometry_reply(x, xcb_get_geometry(x, window), NULL);
	xcb_translate_coordinates_reply_t *centre = NULL;

	if (size)
		centre = xcb_translate_coordinates_reply(
			x,
			xcb_translate_coordinates(x, window, size->root, size->width / 2,
						  size->height / 2),
			NULL);
	if (centre)
		place_at(x, size->root, centre->dst_x, centre->dst_y, place);
	free(centre);
	free(size);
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
