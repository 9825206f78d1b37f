// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <xcb/present.h>
#include <xcb/xcbext.h>

#include "helpers/x11/ask.h"
#include "helpers/x11/requests.h"
#include "helpers/x11/stamp.h"

/* From Present 1.4, for explicit sync. It has four more words before its options. */
#define PRESENT_PIXMAP_SYNCED 5
#define SYNCED_EXTRA_WORDS 4
#define CATEGORY_FROM_CLIENT 1
#define WORD_OF(member) (offsetof(xcb_present_pixmap_request_t, member) / 4)

void requests_start(struct requests *requests, xcb_connection_t *x, uint8_t present_opcode)
{
	xcb_record_context_t context = xcb_generate_id(x);
	xcb_generic_error_t *refusal;
	xcb_connection_t *stream;

	if (!ask_extension(x, &xcb_record_id))
		return;
	refusal = xcb_request_check(
		x, xcb_record_create_context_checked(x, context, XCB_RECORD_H_TYPE_FROM_CLIENT_TIME,
						     0, 0, NULL, NULL));
	stream = xcb_connect(NULL, NULL);
	if (refusal || xcb_connection_has_error(stream)) {
		free(refusal);
		return xcb_disconnect(stream);
	}
	*requests = (struct requests){ x, stream, context,
				       xcb_record_enable_context(stream, context).sequence,
				       present_opcode };
	xcb_flush(stream);
}

bool requests_add_client(const struct requests *requests, uint32_t resource)
{
	const xcb_record_range_8_t present = { requests->present_opcode, requests->present_opcode };
	const xcb_record_range_t ranges[] = {
		{ .ext_requests = { present, { XCB_PRESENT_PIXMAP, XCB_PRESENT_PIXMAP } } },
		{ .ext_requests = { present, { PRESENT_PIXMAP_SYNCED, PRESENT_PIXMAP_SYNCED } } },
	};

	if (!requests->stream)
		return false;
	xcb_record_register_clients(requests->x, requests->context,
				    XCB_RECORD_H_TYPE_FROM_CLIENT_TIME, 1, 2, &resource, ranges);
	xcb_flush(requests->x);
	return true;
}

/* Each request comes after its stamp. A big one has its length in a word of its own. */
static void parse(const uint32_t *word, const uint32_t *end, request_sink *sink, void *data)
{
	while (end - word > 2) {
		const xcb_present_pixmap_request_t *head = (const void *)(word + 1);
		const uint32_t *fields = word + 1 + !head->length;
		size_t extra = head->minor_opcode == PRESENT_PIXMAP_SYNCED ? SYNCED_EXTRA_WORDS : 0;
		size_t length = head->length ?: word[2];
		struct request request = { .stamp_ns = time_of_stamp(word[0]) };

		if (length >= (size_t)(end - word))
			return;
		word += 1 + length;
		if (word < fields + extra + WORD_OF(divisor))
			continue;
		request.window = fields[WORD_OF(window)];
		request.serial = fields[WORD_OF(serial)];
		request.options = fields[extra + WORD_OF(options)];
		memcpy(&request.target_msc, fields + extra + WORD_OF(target_msc),
		       sizeof(request.target_msc));
		sink(data, &request);
	}
}

bool requests_read(const struct requests *requests, request_sink *sink, void *data)
{
	xcb_record_enable_context_reply_t *reply = NULL;
	const uint32_t *words;

	if (!requests->stream ||
	    !xcb_poll_for_reply(requests->stream, requests->sequence, (void **)&reply, NULL) ||
	    !reply)
		return false;
	words = (const void *)xcb_record_enable_context_data(reply);
	if (reply->category == CATEGORY_FROM_CLIENT && !reply->client_swapped)
		parse(words, words + reply->length, sink, data);
	free(reply);
	return true;
}
