// SPDX-License-Identifier: MIT
/* Seeded nonsense from both sides, aimed at the objects that the relay follows. */
#include <stdlib.h>

#include "sim/random.h"
#include "wire.h"

#define STEPS 2000
#define IDS 24

static uint64_t seed;
static long adopted;

static uint32_t any_id(void)
{
	return sim_one_in(&seed, 4) ? PRESENTATION + sim_between(&seed, 0, 6) :
				      sim_between(&seed, 0, IDS);
}

static uint32_t any_word(void)
{
	static const uint32_t edges[] = { 0x7fffffff, 0xff000000, 0xfffffffc, 0xffffffff };

	return sim_one_in(&seed, 8) ? edges[sim_between(&seed, 0, 3)] : any_id();
}

static size_t any_message(uint32_t *words)
{
	/* Sound in form, so that deep states are reached. */
	static const uint32_t likely[][3] = { { 1, 3 }, { 6, 0 }, { 6, 0 }, { 3, 1 }, { 0, 1 } };
	const uint32_t *form = likely[sim_between(&seed, 0, ARRAY_SIZE(likely) - 1)];
	bool is_likely = sim_one_in(&seed, 2);
	size_t count = 2 + (is_likely ? form[1] : sim_between(&seed, 0, 8));

	words[0] = any_id();
	words[1] = is_likely ? form[0] : sim_between(&seed, 0, 8);
	for (size_t i = 2; i < count; i++)
		words[i] = any_word();
	return count;
}

/* The compositor gets the request as it was, after nothing but the relay's own. */
static void request(void)
{
	uint32_t sent[16], got[2048];
	size_t count = any_message(sent), heard;

	wire_say(wire.client, sent, count);
	heard = wire_hear(wire.server, got);
	if (sent[1] == 6 && heard == 4 && got[0] == PRESENTATION && got[1] == 1)
		heard = wire_hear(wire.server, got);
	assert_int_equal(heard, count);
	assert_memory_equal(sent, got, count * 4);
}

static void bind_any(void)
{
	static const char *const names[] = { "wl_compositor",
					     "wl_subcompositor",
					     "wl_fixes",
					     "zwp_linux_dmabuf_v1",
					     "wp_linux_drm_syncobj_manager_v1",
					     "zwp_linux_explicit_synchronization_v1",
					     "wp_security_context_manager_v1",
					     "wp_single_pixel_buffer_manager_v1" };

	wire_say_text(wire.client, WORDS(REGISTRY, 0, 1),
		      names[sim_between(&seed, 0, ARRAY_SIZE(names) - 1)],
		      sim_between(&seed, FREE_ID, IDS));
}

/* Any files, for what may be a create_listener. As many arrive, and any listener still listens. */
static void request_with_files(void)
{
	struct engine engine = engine_start();
	int sent[WIRE_FILES], got[WIRE_FILES];
	size_t count = sim_between(&seed, 1, 4);

	for (size_t i = 0; i < count; i++)
		sent[i] = sim_one_in(&seed, 4) ? wire.journal_fd :
						 engine.files[sim_between(&seed, 0, 1)];
	wire_say_files(WORDS(any_id(), 1, any_word()), sent, count);
	adopted += !!wire.sandboxes.first;
	assert_int_equal(wire_hear_files(got), count);
	for (size_t i = 0; i < count; i++) {
		assert_int_equal(!listen(got[i], 0), sent[i] == engine.files[0]);
		close(got[i]);
	}
	engine_stop(&engine);
	sandboxes_notice(&wire.sandboxes);
	sandboxes_check(&wire.sandboxes);
}

static void step(void)
{
	uint32_t words[16];
	int64_t choice = sim_between(&seed, 0, 20);

	if (choice < 12)
		request();
	else if (choice < 15)
		wire_say(wire.server, words, any_message(words));
	else if (choice < 17)
		EVENT(PRESENTATION + sim_between(&seed, 1, 6), 1, 0, 1, 0, 0, 0, 0, 0);
	else if (choice < 19)
		EVENT(1, 1,
		      sim_one_in(&seed, 4) ? any_id() : PRESENTATION + sim_between(&seed, 1, 6));
	else if (choice < 20)
		bind_any();
	else
		request_with_files();
	wire_drain(wire.client);
	wire_drain(wire.server);
}

/* Returns how many frames were shown. */
static int check_journal(void)
{
	int64_t last_ids[JOURNAL_WINDOWS] = {};
	struct entry entry;
	int shown = 0;

	while (journal_read(wire.journal, wire.read++, &entry)) {
		if (entry.kind < ENTRY_HIDDEN && last_ids[entry.slot])
			assert_int_equal(entry.id, last_ids[entry.slot] + 1);
		if (entry.kind != ENTRY_HIDDEN)
			last_ids[entry.slot] = entry.id;
		shown += entry.kind == ENTRY_SHOWN;
	}
	return shown;
}

static void no_message_breaks_the_link_or_is_changed(UNUSED void **state)
{
	long seeds = strtol(getenv("FUZZ_SEEDS") ?: "100", NULL, 10), shown = 0;

	for (long run = 0; run < seeds; run++) {
		seed = run;
		assert_ok(wire_open(NULL));
		wire_connect(7);
		if (run % 2)
			wire_say_text(wire.server, WORDS(REGISTRY, 0, 78), "gamescope_control", 1);
		for (int i = 0; i < STEPS; i++)
			step();
		assert_non_null(wire.link);
		shown += check_journal();
		wire_close(NULL);
	}
	assert_true(shown >= seeds / 4);
	assert_true(adopted >= seeds / 10);
}

static void any_bytes_in_any_pieces_arrive(UNUSED void **state)
{
	for (seed = 0; seed < 200; seed++) {
		uint64_t bits = seed;
		uint32_t sent[256], got[256];
		ssize_t size;

		assert_ok(wire_open(NULL));
		for (size_t i = 0; i < ARRAY_SIZE(sent); i++)
			sent[i] = sim_between(&bits, 0, 40) << 16 | sim_between(&bits, 0, 2);
		for (size_t at = 0; at < sizeof(sent); at += size) {
			size = write(wire.client, (char *)sent + at,
				     sim_between(&bits, 1, sizeof(sent) - at));
			wire_turn();
		}
		/* Only a last message that is not whole is held back. */
		size = read(wire.server, got, sizeof(got));
		assert_in_range(size, sizeof(sent) - 40, sizeof(sent));
		assert_memory_equal(sent, got, size);
		wire_close(NULL);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(no_message_breaks_the_link_or_is_changed),
		cmocka_unit_test(any_bytes_in_any_pieces_arrive),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
