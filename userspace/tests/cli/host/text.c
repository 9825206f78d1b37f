// SPDX-License-Identifier: MIT
/* Times as people write them, process names as JSON, and what a sample says of a display. */
#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/live/activity.h"
#include "cli/util/duration.h"
#include "cli/util/escape.h"
#include "cli/util/put.h"
#include "cli/util/text.h"
#include "common/units.h"

#include <cmocka.h>

#define BAD "\xef\xbf\xbd"

static void durations_are_read_in_each_unit(void **state)
{
	static const struct {
		const char *text;
		int64_t ns;
	} cases[] = {
		{ "30", 30 * NS_PER_S },      { "30s", 30 * NS_PER_S },
		{ "0.3s", 300 * NS_PER_MS },  { ".5", 500 * NS_PER_MS },
		{ "250ms", 250 * NS_PER_MS }, { "1.5m", 90 * NS_PER_S },
		{ "2h", 7200 * NS_PER_S },    { "1min", 60 * NS_PER_S },
		{ "1m30s", 90 * NS_PER_S },   { "1 min 30 S", 90 * NS_PER_S },
		{ "1,5s", 1500 * NS_PER_MS }, { "0,250", 250 * NS_PER_MS },
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		int64_t ns = 0;

		assert_true(duration_parse(cases[i].text, &ns));
		assert_int_equal(ns, cases[i].ns);
	}
}

static void other_durations_are_refused(void **state)
{
	static const char *const cases[] = { "",    "s",     ".",    "-1",	"+1",	 " 1",
					     "1e3", "0x10",  "inf",  "nan",	"1.2.3", "1,500ms",
					     "1d",  "30s1m", "1m30", "9999999h" };
	int64_t ns;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		if (duration_parse(cases[i], &ns))
			fail_msg("accepted '%s'", cases[i]);
	}
}

static void durations_are_written_in_a_fitting_unit(void **state)
{
	(void)state;
	assert_string_equal(duration_format(16666666).text, "17 ms");
	assert_string_equal(duration_format(2500 * NS_PER_MS).text, "2.5 s");
	assert_string_equal(duration_format(125 * NS_PER_S).text, "2 min 5 s");
	assert_string_equal(duration_format(3725 * NS_PER_S).text, "1 h 2 min");
}

static void only_what_is_not_text_is_replaced(void **state)
{
	static const char *const cases[][2] = {
		{ "", "" },
		{ "caf\xc3\xa9 \xf0\x9f\x8e\xae", "caf\xc3\xa9 \xf0\x9f\x8e\xae" },
		{ "x\xffy", "x" BAD "y" },
		{ "cut\xe2\x82", "cut" BAD BAD },
		{ "\xc0\xaf", BAD BAD },		 /* overlong */
		{ "\xed\xa0\x80", BAD BAD BAD },	 /* a surrogate */
		{ "\xf4\x90\x80\x80", BAD BAD BAD BAD }, /* past U+10FFFF */
		{ "\xc2\x9bK", BAD "K" },		 /* a terminal's CSI */
		{ "0123456789abcdefXYZ", "0123456789abcdef" },
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		char text[17];

		text_copy(text, sizeof(text), cases[i][0]);
		assert_string_equal(text, cases[i][1]);
	}
}

static void no_character_reorders_or_breaks_a_line(void **state)
{
	static const wchar_t *const cases[][2] = {
		{ L"a\u2028b\u2029c", L"a\ufffdb\ufffdc" },
		{ L"a\u202a\u202b\u202d\u202eb\u202c\u202c\u202c\u202c", L"ab" },
		{ L"a\u2066\u2067\u2068b\u2069\u2069\u2069\u206a\u206f", L"ab" },
		{ L"a\u061c\u200e\u200f\u00ad\u200b\u2060\ufeff\ufff9\ufffbb", L"ab" },
		/* These stay: Hebrew, Persian, an emoji of two joined, and a flag made of tags. */
		{ L"\u05e9\u05dc\u05d5\u05dd \u0645\u06cc\u200c\u0631\u0648\u0645" },
		{ L"\u2764\ufe0f\u200d\U0001f525 \U0001f3f4\U000e0067\U000e0062\U000e007f" },
	};

	(void)state;
	assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		char given[64], wanted[64], text[64];

		wcstombs(given, cases[i][0], sizeof(given));
		wcstombs(wanted, cases[i][1] ?: cases[i][0], sizeof(wanted));
		text_copy(text, sizeof(text), given);
		assert_string_equal(text, wanted);
		text_printable(text, sizeof(text), given);
		assert_string_equal(text, wanted);
	}
}

static void any_name_gives_one_line_of_valid_json(void **state)
{
	json_tokener *tokener = json_tokener_new();
	unsigned short seed[3] = { 1, 2, 3 };

	(void)state;
	json_tokener_set_flags(tokener, JSON_TOKENER_VALIDATE_UTF8);
	for (int round = 0; round < 5000; round++) {
		char name[PRESENTSTAT_COMM_SIZE] = "", text[3 * sizeof(name)];
		struct buffer json = {};
		json_object *parsed;

		for (size_t i = 0; i < sizeof(name) - 1; i++)
			name[i] = (char)(nrand48(seed) >> 8);
		text_copy(text, sizeof(text), name);
		add_json_text(&json, text);
		for (const char *c = buffer_string(&json); *c; c++)
			assert_true((unsigned char)*c >= ' ');
		parsed = json_tokener_parse_ex(tokener, json.data, -1);
		assert_non_null(parsed);
		assert_string_equal(json_object_get_string(parsed), text);
		json_object_put(parsed);
		buffer_free(&json);
	}
	json_tokener_free(tokener);
}

static const struct presentstat_stats presenting = {
	.epoch = 2,
	.valid = PRESENTSTAT_STATS_PRESENT_TIME | PRESENTSTAT_STATS_PERIOD,
	.flags = PRESENTSTAT_STATS_ACTIVE,
	.present_id = 7,
	.submitted_id = 8,
	.present_ns = 100 * NS_PER_S + 500 * NS_PER_US,
	.now_ns = 100 * NS_PER_S,
	.period_ns = 16666666,
};

static void only_a_recent_frame_counts_as_presenting(void **state)
{
	struct presentstat_stats stats = presenting;

	(void)state;
	assert_int_equal(activity_of(true, &stats), ACTIVITY_PRESENTING);
	assert_int_equal(activity_of(false, &stats), ACTIVITY_UNSUPPORTED);
	stats.now_ns += 2 * NS_PER_S;
	assert_int_equal(activity_of(true, &stats), ACTIVITY_IDLE);
	stats.present_id = 0;
	assert_int_equal(activity_of(true, &stats), ACTIVITY_NONE_SHOWN);
	stats.submitted_id = 0;
	assert_int_equal(activity_of(true, &stats), ACTIVITY_NO_COMMITS);
	stats.flags = 0;
	assert_int_equal(activity_of(true, &stats), ACTIVITY_OFF);
	stats.epoch = 0;
	assert_int_equal(activity_of(true, &stats), ACTIVITY_UNKNOWN);
}

static void a_stall_outlasts_both_100_ms_and_three_refreshes(void **state)
{
	struct presentstat_stats stats = presenting;

	(void)state;
	stats.valid |= PRESENTSTAT_STATS_OLDEST_OPEN;
	stats.oldest_open_ns = stats.now_ns - 90 * NS_PER_MS;
	assert_int_equal(activity_of(true, &stats), ACTIVITY_PRESENTING);
	stats.oldest_open_ns = stats.now_ns - 110 * NS_PER_MS;
	assert_int_equal(activity_of(true, &stats), ACTIVITY_STALLED);
	stats.period_ns = NS_PER_S / 24;
	assert_int_equal(activity_of(true, &stats), ACTIVITY_PRESENTING);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(durations_are_read_in_each_unit),
		cmocka_unit_test(other_durations_are_refused),
		cmocka_unit_test(durations_are_written_in_a_fitting_unit),
		cmocka_unit_test(only_what_is_not_text_is_replaced),
		cmocka_unit_test(no_character_reorders_or_breaks_a_line),
		cmocka_unit_test(any_name_gives_one_line_of_valid_json),
		cmocka_unit_test(only_a_recent_frame_counts_as_presenting),
		cmocka_unit_test(a_stall_outlasts_both_100_ms_and_three_refreshes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
