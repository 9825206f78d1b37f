// SPDX-License-Identifier: MIT
/* A sandbox's clients reach the listener that the compositor was given, and nobody else does. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "helpers/relay/listener.h"
#include "protocols/opcodes.h"
#include "wire.h"

#define MANAGER FREE_ID
#define CREATE_LISTENER MANAGER, WP_SECURITY_CONTEXT_MANAGER_V1_CREATE_LISTENER, FREE_ID + 1

static char directory[32];

static int set_up(void **state)
{
	strcpy(directory, "/tmp/sandbox-XXXXXX");
	if (!mkdtemp(directory) || wire_open(state))
		return -1;
	wire.sandboxes.directory = directory;
	wire_connect(2);
	wire_say_text(wire.client, WORDS(REGISTRY, 0, 1), WP_SECURITY_CONTEXT_MANAGER_V1_STRING,
		      MANAGER);
	wire_drain(wire.server);
	return 0;
}

/* It fails if the relay left a name there. */
static int tear_down(void **state)
{
	return wire_close(state) || rmdir(directory);
}

static int count_files(void)
{
	DIR *files = opendir("/proc/self/fd");
	int count = 0;

	while (readdir(files))
		count++;
	closedir(files);
	return count;
}

static bool is_same_file(int one, int other)
{
	struct stat first, second;

	assert_ok(fstat(one, &first));
	assert_ok(fstat(other, &second));
	return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool has_client(int listener)
{
	return poll(&(struct pollfd){ listener, POLLIN, 0 }, 1, 0) > 0;
}

/* Returns 0 or an errno, for a connection to the name that @listener was bound to. */
static int knock_at(int listener)
{
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0), error;
	struct sockaddr_un address;
	socklen_t size = sizeof(address);

	assert_ok(getsockname(listener, (void *)&address, &size));
	error = connect(fd, (void *)&address, size) ? errno : 0;
	close(fd);
	return error;
}

/* Returns what the compositor got as the listener. */
static int hand_over(const struct engine *engine)
{
	int got[WIRE_FILES];

	wire_say_files(WORDS(CREATE_LISTENER), engine->files, 2);
	assert_int_equal(wire_hear_files(got), 2);
	assert_true(is_same_file(got[1], engine->files[1]));
	close(got[1]);
	return got[0];
}

static void a_client_is_led_to_the_compositors_listener(UNUSED void **state)
{
	struct engine engine = engine_start();
	int substitute = hand_over(&engine);

	assert_false(is_same_file(substitute, engine.files[0]));
	assert_bits_set(fcntl(engine.files[0], F_GETFL), O_NONBLOCK);
	assert_null(sandboxes_notice(&wire.sandboxes));
	assert_ok(knock_at(engine.files[0]));
	assert_false(has_client(substitute));
	assert_ok(close(sandbox_connect(sandboxes_notice(&wire.sandboxes))));
	assert_true(has_client(substitute));
	assert_false(wire.journal->bypassed_ns[BYPASS_FEW_FILES]);
	close(substitute);
	engine_stop(&engine);
}

static void no_name_leads_to_the_compositors_listener(UNUSED void **state)
{
	struct engine engine = engine_start();
	int substitute = hand_over(&engine);
	struct stat node;

	assert_int_equal(knock_at(substitute), ENOENT);
	assert_ok(fstat(wire.sandboxes.first->node, &node));
	assert_int_equal(node.st_nlink, 0);
	assert_false(has_client(substitute));
	close(substitute);
	engine_stop(&engine);
}

static void each_of_two_sandboxes_in_one_read_has_its_own(UNUSED void **state)
{
	struct engine first = engine_start(), second = engine_start();
	const int files[] = { wire.journal_fd, first.files[0], first.files[1], second.files[0],
			      second.files[1] };
	uint32_t words[2][3] = { { CREATE_LISTENER }, { CREATE_LISTENER } };
	int got[WIRE_FILES];

	words[0][1] = words[1][1] |= sizeof(words[0]) << 16;
	wire_send_files(words, sizeof(words), files, ARRAY_SIZE(files));
	assert_int_equal(wire_hear_files(got), ARRAY_SIZE(files));
	assert_true(is_same_file(got[0], wire.journal_fd));
	assert_ok(knock_at(second.files[0]));
	assert_ok(close(sandbox_connect(sandboxes_notice(&wire.sandboxes))));
	assert_false(has_client(got[1]));
	assert_true(has_client(got[3]));
	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		close(got[i]);
	engine_stop(&first);
	engine_stop(&second);
}

static void a_sandbox_outlives_its_connection_until_it_hangs_up(UNUSED void **state)
{
	struct engine engine = engine_start();
	int substitute = hand_over(&engine);

	shutdown(wire.client, SHUT_RDWR);
	wire_turn();
	assert_null(wire.link);
	sandboxes_check(&wire.sandboxes);
	assert_null(sandboxes_notice(&wire.sandboxes));
	assert_non_null(wire.sandboxes.first);
	engine_stop(&engine);
	assert_null(sandboxes_notice(&wire.sandboxes));
	assert_null(wire.sandboxes.first);
	close(substitute);
}

static void once_the_compositor_lets_go_a_client_goes_nowhere(UNUSED void **state)
{
	int before = count_files();
	struct engine engine = engine_start();

	close(hand_over(&engine));
	assert_int_equal(sandbox_connect(wire.sandboxes.first), -1);
	sandboxes_check(&wire.sandboxes);
	assert_null(wire.sandboxes.first);
	engine_stop(&engine);
	assert_int_equal(count_files(), before);
}

static void a_listener_that_is_shut_down_ends_its_sandbox(UNUSED void **state)
{
	struct engine engine = engine_start();
	int substitute = hand_over(&engine);

	assert_ok(shutdown(engine.files[0], SHUT_RD));
	assert_null(sandboxes_notice(&wire.sandboxes));
	assert_null(wire.sandboxes.first);
	close(substitute);
	engine_stop(&engine);
}

static void expect_untouched(struct engine engine)
{
	int before = count_files(), got = hand_over(&engine);

	assert_true(is_same_file(got, engine.files[0]));
	assert_bits_clear(fcntl(got, F_GETFL), O_NONBLOCK);
	assert_null(wire.sandboxes.first);
	close(got);
	assert_int_equal(count_files(), before);
	engine_stop(&engine);
}

static void the_listener_of_a_client_in_a_sandbox_is_left_to_the_compositor(UNUSED void **state)
{
	wire.link->client.sandboxes = NULL;
	expect_untouched(engine_start());
	assert_false(wire.journal->bypassed_ns[BYPASS_FEW_FILES]);
}

static void with_no_substitute_the_sandbox_goes_past_and_that_is_noted(UNUSED void **state)
{
	wire.sandboxes.directory = "/dev/null";
	expect_untouched(engine_start());
	assert_true(wire.journal->bypassed_ns[BYPASS_FEW_FILES]);
}

static void files_of_the_wrong_kind_are_left_to_the_compositor(UNUSED void **state)
{
	for (int wrong = 0; wrong < 2; wrong++) {
		struct engine engine = engine_start();

		close(engine.files[wrong]);
		engine.files[wrong] = open("/dev/null", O_RDONLY);
		expect_untouched(engine);
	}
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
	const struct CMUnitTest tests[] = {
		TEST(a_client_is_led_to_the_compositors_listener),
		TEST(no_name_leads_to_the_compositors_listener),
		TEST(each_of_two_sandboxes_in_one_read_has_its_own),
		TEST(a_sandbox_outlives_its_connection_until_it_hangs_up),
		TEST(once_the_compositor_lets_go_a_client_goes_nowhere),
		TEST(a_listener_that_is_shut_down_ends_its_sandbox),
		TEST(the_listener_of_a_client_in_a_sandbox_is_left_to_the_compositor),
		TEST(with_no_substitute_the_sandbox_goes_past_and_that_is_noted),
		TEST(files_of_the_wrong_kind_are_left_to_the_compositor),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
