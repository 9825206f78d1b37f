// SPDX-License-Identifier: MIT
/* The relay loses no byte and no file, whoever stalls or hangs up. */
#include <sys/mman.h>
#include <sys/stat.h>

#include "wire.h"

#define UNKNOWN_OBJECT 5000
#define FILES 200

struct envelope {
	struct msghdr message;
	struct iovec bytes;
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(FILES * sizeof(int))];
};

static struct cmsghdr *prepare(struct envelope *envelope, void *bytes, size_t size, size_t files)
{
	*envelope =
		(struct envelope){ .message = { .msg_iov = &envelope->bytes,
						.msg_iovlen = 1,
						.msg_control = envelope->control,
						.msg_controllen = CMSG_SPACE(files * sizeof(int)) },
				   .bytes = { bytes, size } };
	return (struct cmsghdr *)envelope->control;
}

/* Each message has a file, whose size is its number. */
static void send_files(int fd)
{
	uint32_t words[FILES][2];
	struct envelope envelope;
	struct cmsghdr *header = prepare(&envelope, words, sizeof(words), FILES);
	int *fds = (int *)CMSG_DATA(header);

	header->cmsg_len = CMSG_LEN(FILES * sizeof(int));
	header->cmsg_level = SOL_SOCKET;
	header->cmsg_type = SCM_RIGHTS;
	for (int i = 0; i < FILES; i++) {
		words[i][0] = UNKNOWN_OBJECT;
		words[i][1] = 8 << 16;
		fds[i] = memfd_create("file", 0);
		assert_ok(ftruncate(fds[i], i));
	}
	assert_int_equal(sendmsg(fd, &envelope.message, 0), sizeof(words));
	for (int i = 0; i < FILES; i++)
		close(fds[i]);
	wire_turn();
}

static void receive_files(int fd)
{
	size_t bytes = 0, files = 0;
	struct envelope envelope;
	struct stat status;
	char text[4096];

	while (bytes < (size_t)FILES * 8) {
		struct cmsghdr *header = prepare(&envelope, text, sizeof(text), 28);
		ssize_t size = recvmsg(fd, &envelope.message, 0);

		assert_true(size > 0);
		assert_bits_clear(envelope.message.msg_flags, MSG_CTRUNC);
		for (size_t i = 0; CMSG_LEN(i * sizeof(int)) < header->cmsg_len; i++) {
			assert_ok(fstat(((int *)CMSG_DATA(header))[i], &status));
			assert_int_equal(status.st_size, files++);
			close(((int *)CMSG_DATA(header))[i]);
		}
		bytes += size;
		assert_true(files >= bytes / 8);
	}
	assert_int_equal(files, FILES);
}

static void files_come_in_order_in_batches_of_28_and_never_late(UNUSED void **state)
{
	send_files(wire.client);
	receive_files(wire.server);
	send_files(wire.server);
	receive_files(wire.client);
}

/* Returns how many numbered messages went in before the relay stopped taking them. */
static uint32_t fill(int fd)
{
	uint32_t count = 0;

	while (write(fd, (uint32_t[]){ UNKNOWN_OBJECT, 12 << 16, count }, 12) == 12) {
		assert_true(++count < 1000000);
		wire_turn();
	}
	return count;
}

static void empty(int fd, uint32_t count)
{
	uint32_t words[2048];

	for (uint32_t i = 0; i < count; i++) {
		wire_turn();
		assert_int_equal(wire_hear(fd, words), 3);
		assert_int_equal(words[2], i);
	}
}

static void a_side_that_stalls_holds_up_only_what_is_sent_to_it(UNUSED void **state)
{
	uint32_t requests = fill(wire.client);

	EVENT(UNKNOWN_OBJECT, 0);
	assert_int_equal(wire_drain(wire.client), 1);
	empty(wire.client, fill(wire.server));
	empty(wire.server, requests);
}

static void the_compositors_last_words_arrive(UNUSED void **state)
{
	uint32_t events = fill(wire.server);
	char byte;

	shutdown(wire.server, SHUT_RDWR);
	REQUEST(UNKNOWN_OBJECT, 0);
	empty(wire.client, events);
	wire_turn();
	assert_null(wire.link);
	assert_int_equal(read(wire.client, &byte, 1), 0);
}

static void the_longest_message_passes_in_any_pieces(UNUSED void **state)
{
	static uint32_t sent[65532 / 4] = { UNKNOWN_OBJECT, 65532U << 16 }, got[65532 / 4];

	sent[ARRAY_SIZE(sent) - 1] = 42;
	for (size_t at = 0; at < sizeof(sent); at += 5461) {
		assert_int_equal(write(wire.client, (char *)sent + at, 5461), 5461);
		wire_turn();
	}
	assert_int_equal(read(wire.server, got, sizeof(got)), sizeof(got));
	assert_memory_equal(sent, got, sizeof(got));
}

static void a_read_full_of_commits_fits(UNUSED void **state)
{
	static uint32_t commits[8192][2];

	wire_connect(17);
	REQUEST(SURFACE, 1, BUFFER, 0, 0);
	for (size_t i = 0; i < ARRAY_SIZE(commits); i++)
		memcpy(commits[i], (uint32_t[]){ SURFACE, 8 << 16 | 6 }, 8);
	assert_int_equal(write(wire.client, commits, sizeof(commits)), sizeof(commits));
	wire_turn();
	assert_int_equal(wire_drain(wire.server), 1 + ARRAY_SIZE(commits) + 16 / 2);
}

static void what_is_not_the_protocol_is_left_to_the_compositor(UNUSED void **state)
{
	static const char text[] = "GET /\0\0\0 and so on";
	char got[64];

	assert_int_equal(write(wire.client, text, sizeof(text)), sizeof(text));
	wire_turn();
	assert_int_equal(read(wire.server, got, sizeof(got)), sizeof(text));
	assert_memory_equal(text, got, sizeof(text));
	EVENT(1, 0, 1, 1, 0);
	assert_int_equal(wire_drain(wire.client), 1);
}

static void past_its_limits_it_only_passes_messages_on(UNUSED void **state)
{
	wire_connect(2);
	for (uint32_t id = 1000; id < 1000 + MAX_COUNTING_OBJECTS + 100; id++) {
		REQUEST(COMPOSITOR, 0, id);
		REQUEST(id, 1, BUFFER, 0, 0);
		REQUEST(id, 6);
		assert_int_equal(wire_drain(wire.server), 3 + (id == 1000));
	}
	assert_in_range(wire.link->client.object_count, MAX_COUNTING_OBJECTS,
			MAX_COUNTING_OBJECTS + 1);
	assert_int_equal(wire.link->client.surface_count, MAX_SURFACES);
	assert_int_equal(wire.journal->written, JOURNAL_WINDOWS);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, wire_open, wire_close)
	const struct CMUnitTest tests[] = {
		TEST(files_come_in_order_in_batches_of_28_and_never_late),
		TEST(a_side_that_stalls_holds_up_only_what_is_sent_to_it),
		TEST(the_compositors_last_words_arrive),
		TEST(the_longest_message_passes_in_any_pieces),
		TEST(a_read_full_of_commits_fits),
		TEST(what_is_not_the_protocol_is_left_to_the_compositor),
		TEST(past_its_limits_it_only_passes_messages_on),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
