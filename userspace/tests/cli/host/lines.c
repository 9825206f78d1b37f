// SPDX-License-Identifier: MIT
/* The lines of a recording, written and read, against the format's documentation. */
#include <setjmp.h>
#include <stdarg.h>

#include <json.h>

#include "cli/live/records.h"
#include "cli/recording/parse.h"
#include "cli/recording/write.h"
#include "common/units.h"

#include <cmocka.h>

static const struct presentstat_card_info card = { .card = 1, .driver = "vkms" };

static const struct presentstat_present full_present = {
	.header = { .type = PRESENTSTAT_RECORD_PRESENT,
		    .crtc_id = 38,
		    .sequence = 9,
		    .time_ns = 106 },
	.id = 7,
	.refresh = 0x100000001,
	.submit_ns = 101,
	.ready_ns = 102,
	.programmed_ns = 103,
	.display_ns = 9007199254740993, /* more than a double holds */
	.completed_ns = 105,
	.period_ns = 16666666,
	.damage_pixels = 640,
	.epoch = 2,
	.valid = ~0u,
	.flags = ~0u,
	.outcome = PRESENTSTAT_OUTCOME_SHOWN,
	.changes = PRESENTSTAT_CHANGE_FRAME | PRESENTSTAT_CHANGE_CURSOR,
	.plane_mask = 3,
	.fb_id = 48,
	.pid = 91,
	.completer_tid = 92,
	.comm = "weston",
};

#define FRAME "{'type':'present','card':0,'crtc':38,'id':1,"
#define REPLACEMENT "\xef\xbf\xbd"

static struct buffer line;
static struct event event;

static const char *line_of_event(void)
{
	line.length = 0;
	write_line(&line, &event);
	line.length--;
	return buffer_string(&line);
}

static const char *line_of(const struct presentstat_record *record)
{
	assert_true(event_from_record(&event, &card, record));
	return line_of_event();
}

/* Here, JSON quotes with '. The result lasts until the next call. */
static const char *quoted(const char *text)
{
	static char json[2048];

	for (size_t i = 0; i <= strlen(text); i++)
		json[i] = text[i] == '\'' ? '"' : text[i];
	return json;
}

static enum parsed parse(const char *text)
{
	struct parser parser = {};
	enum parsed parsed = parse_line(&parser, quoted(text), strlen(text), &event);

	parser_free(&parser);
	return parsed;
}

/* It must also come back the same when it is read and written again. */
static void assert_line(const char *written, const char *expected)
{
	int64_t reason = event.epoch.reason;

	assert_string_equal(written, quoted(expected));
	assert_int_equal(parse(expected), PARSED_EVENT);
	if (event.kind == EVENT_EPOCH)
		event.epoch.reason = reason;
	assert_string_equal(line_of_event(), quoted(expected));
}

static void a_present_line_keeps_every_field(void **state)
{
	(void)state;
	assert_line(line_of(&full_present.header),
		    "{'type':'present','card':1,'crtc':38,'epoch':2,'id':7,"
		    "'changes':['frame','cursor'],'outcome':'shown',"
		    "'flags':['async','vrr','blocking','kernel','fenced','armed','software_time',"
		    "'blind'],"
		    "'refresh':4294967297,'fb':48,'plane_mask':3,'damage_pixels':640,'pid':91,"
		    "'comm':'weston','completer_tid':92,'submit_ns':101,'ready_ns':102,"
		    "'programmed_ns':103,'display_ns':9007199254740993,'completed_ns':105,"
		    "'period_ns':16666666,'sequence':9,'time_ns':106}");
}

static void each_clear_valid_bit_makes_its_own_field_null(void **state)
{
	static const struct name fields[] = {
		{ PRESENTSTAT_VALID_SUBMIT, "submit_ns" },
		{ PRESENTSTAT_VALID_READY, "ready_ns" },
		{ PRESENTSTAT_VALID_PROGRAMMED, "programmed_ns" },
		{ PRESENTSTAT_VALID_DISPLAY, "display_ns" },
		{ PRESENTSTAT_VALID_COMPLETED, "completed_ns" },
		{ PRESENTSTAT_VALID_REFRESH, "refresh" },
		{ PRESENTSTAT_VALID_PERIOD, "period_ns" },
		{ PRESENTSTAT_VALID_FB, "fb" },
		{ PRESENTSTAT_VALID_DAMAGE, "damage_pixels" },
		{ PRESENTSTAT_VALID_PROCESS, "pid" },
		{ PRESENTSTAT_VALID_PROCESS, "comm" },
		{ PRESENTSTAT_VALID_COMPLETER, "completer_tid" },
		{},
	};
	struct presentstat_present present = full_present;

	(void)state;
	for (const struct name *cleared = fields; cleared->name; cleared++) {
		json_object *object;

		present.valid = ~cleared->value;
		object = json_tokener_parse(line_of(&present.header));
		for (const struct name *field = fields; field->name; field++)
			assert_int_equal(!json_object_object_get(object, field->name),
					 field->value == cleared->value);
		json_object_put(object);
	}
}

static void no_id_and_a_later_modules_outcome_are_null(void **state)
{
	const struct presentstat_present present = { .header.type = PRESENTSTAT_RECORD_PRESENT,
						     .outcome = 99 };

	(void)state;
	assert_non_null(
		strstr(line_of(&present.header), quoted("'id':null,'changes':[],'outcome':null")));
}

static void a_crtc_line_keeps_the_exact_mode(void **state)
{
	const struct presentstat_epoch epoch = {
		.header = { .type = PRESENTSTAT_RECORD_EPOCH,
			    .crtc_id = 38,
			    .sequence = 4,
			    .time_ns = 100 },
		.epoch = 3,
		.reason = PRESENTSTAT_EPOCH_RESUME,
		.display = { .rate_num = 60000,
			     .rate_den = 1001,
			     .period_ns = 16683333,
			     .blank_ns = 667333,
			     .flags = PRESENTSTAT_DISPLAY_ACTIVE | PRESENTSTAT_DISPLAY_MODE,
			     .clock = PRESENTSTAT_CLOCK_VBLANK,
			     .width = 1920,
			     .height = 1080,
			     .connector_id = 40,
			     .connector = "DP-1" },
	};

	(void)state;
	assert_line(line_of(&epoch.header),
		    "{'type':'crtc','card':1,'crtc':38,'epoch':3,'driver':'vkms',"
		    "'connector':'DP-1','connector_id':40,'clock':'vblank','active':true,"
		    "'width':1920,'height':1080,'interlaced':false,'refresh_hz':59.940060,"
		    "'rate_num':60000,'rate_den':1001,'period_ns':16683333,'blank_ns':667333,"
		    "'reason':'resume','sequence':4,'time_ns':100}");
	event_from_crtc(&event, &card, &(struct presentstat_crtc_info){ .crtc_id = 38 }, 2);
	assert_line(line_of_event(),
		    "{'type':'crtc','card':1,'crtc':38,'epoch':2,'driver':'vkms',"
		    "'connector':null,'connector_id':null,'clock':null,'active':null,"
		    "'width':null,'height':null,'interlaced':null,'refresh_hz':null,"
		    "'rate_num':null,'rate_den':null,'period_ns':null,'blank_ns':null}");
}

static void a_lost_line_says_why(void **state)
{
	const struct presentstat_lost lost = {
		.header = { .type = PRESENTSTAT_RECORD_LOST,
			    .crtc_id = 38,
			    .sequence = 5,
			    .time_ns = 100 },
		.count = 12,
		.reason = PRESENTSTAT_LOST_WITHHELD,
		.types = PRESENTSTAT_TYPE_BIT(PRESENTSTAT_RECORD_PRESENT),
	};

	(void)state;
	assert_line(line_of(&lost.header),
		    "{'type':'lost','card':1,'crtc':38,'count':12,'reason':'withheld',"
		    "'types':['present'],'sequence':5,'time_ns':100}");
}

static void a_frame_report_keeps_its_steps(void **state)
{
	const struct presentstat_report_record record = {
		.header.type = PRESENTSTAT_RECORD_FRAME_REPORT,
		.valid = PRESENTSTAT_VALID_PROCESS,
		.pid = 91,
		.comm = "sender",
		.report = { .id = 7,
			    .status = PRESENTSTAT_FRAME_DROPPED,
			    .flags = PRESENTSTAT_REPORT_REDUCED_COLOR,
			    .slice = 2,
			    .slices = 3,
			    .step_count = 3,
			    .acquire_ns = 100,
			    .send_start_ns = 110,
			    .send_stop_ns = 120,
			    .bytes = UINT32_MAX,
			    .steps = { { PRESENTSTAT_STEP_MUX_END, 0, 104, { 1, UINT32_MAX } },
				       { PRESENTSTAT_STEP_DRIVER_POINT, 0, 0, { 2, 3 } },
				       { PRESENTSTAT_STEP_DRIVER_END + 255, 0, 106, { 6, 7 } } } },
	};

	(void)state;
	assert_line(line_of(&record.header),
		    "{'type':'frame_report','card':1,'crtc':0,'id':7,'status':'dropped',"
		    "'flags':['reduced_color'],'re_encode':0,'slice':2,'slices':3,'pid':91,"
		    "'comm':'sender','acquire_ns':100,'send_start_ns':110,'send_stop_ns':120,"
		    "'send_complete_ns':null,'pixels':0,'bytes':4294967295,'steps':["
		    "{'type':'mux_end','time_ns':104,'data':[1,4294967295]},"
		    "{'type':'driver_point','number':0,'time_ns':null,'data':[2,3]},"
		    "{'type':'driver_end','number':255,'time_ns':106,'data':[6,7]}],"
		    "'sequence':0,'time_ns':0}");
}

static void evidence_and_probes_keep_every_field(void **state)
{
	static const char *const lines[] = {
		"{'type':'evidence_thread','from_ns':10000000,'pid':9,'tid':9,'name':'game',"
		"'ran_ns':[20,90000000,90000030],'waited_ns':[1,2,3],'slices':[40,41,46],"
		"'major_faults':2,'last_state':'S','looks':[{'time_ns':35000000,'state':'R',"
		"'slices':40},{'time_ns':99000000,'state':'D','wchan':'io_schedule',"
		"'slices':41}]}",
		"{'type':'evidence_process','from_ns':10000000,'comm':'make',"
		"'ran_ns':80000000,'after_ns':7}",
		"{'type':'evidence','from_ns':10000000,'pid':9,'exe':'game','slow':true,"
		"'usual_ns':16000000,'overdue_ns':34000000,'to_ns':110000000,'times_ns':[5,"
		"35000000,110000000,190000000],'frames':[40,41,46],'throttled_ns':[0,1,2],"
		"'looks_ns':[35000000,99000000,0,0,0,0,0,0],'cpus':4,'threads':1,"
		"'processes':1,'lacks_threads':true,'skipped':3}",
		"{'type':'probe','card':0,'from_ns':20000000,'to_ns':100000000,"
		"'connector':'DP-1','pid':7,'comm':'kworker','held_up':true,"
		"'by_submitter':false}",
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(lines); i++)
		assert_line(quoted(lines[i]), lines[i]);
}

static void what_is_left_out_is_unknown(void **state)
{
	(void)state;
	assert_int_equal(parse("{'type':'crtc','card':0,'crtc':38,'period_ns':5}"), PARSED_EVENT);
	assert_true(event.epoch.display.active == true && !is_known(event.epoch.display.blank_ns));
	assert_int_equal(parse(FRAME "'ready_ns':null,'submit_ns':0}"), PARSED_EVENT);
	assert_true(present_is_frame(&event.present) && !present_is_shown(&event.present));
	assert_true(event.present.submit_ns == 0 && !is_known(event.present.ready_ns));
}

static void what_a_later_release_adds_is_skipped(void **state)
{
	(void)state;
	assert_int_equal(parse("{'type':'new','card':'x','id':[1.5]}"), PARSED_OTHER);
	assert_int_equal(parse(FRAME "'new':{'id':9,'type':['end']},'flags':['new','vrr']}"),
			 PARSED_EVENT);
	assert_int_equal(event.present.id, 1);
	assert_int_equal(event.present.flags, PRESENTSTAT_PRESENT_VRR);
}

static void integers_may_be_reals_and_the_last_of_a_repeated_key_counts(void **state)
{
	(void)state;
	assert_int_equal(parse(FRAME "'submit_ns':1.0e9,'display_ns':1.016666666E+9,'id':7.0}"),
			 PARSED_EVENT);
	assert_int_equal(event.present.submit_ns, 1000000000);
	assert_int_equal(event.present.display_ns, 1016666666);
	assert_int_equal(event.present.id, 7);
}

static void names_become_text(void **state)
{
	char text[2048], *end = stpcpy(text, FRAME "'comm':'");

	(void)state;
	parse(FRAME "'comm':'=\\',\\u001b\xff\\u009b\\u00e9'}");
	assert_string_equal(event.present.process.comm,
			    "=\",\033" REPLACEMENT REPLACEMENT "\xc3\xa9");
	for (int i = 0; i < 500; i++)
		end = stpcpy(end, "\xc3\xa9");
	stpcpy(end, "'}");
	parse(text);
	assert_int_equal(strlen(event.present.process.comm), NAME_SIZE - 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_present_line_keeps_every_field),
		cmocka_unit_test(each_clear_valid_bit_makes_its_own_field_null),
		cmocka_unit_test(no_id_and_a_later_modules_outcome_are_null),
		cmocka_unit_test(a_crtc_line_keeps_the_exact_mode),
		cmocka_unit_test(a_lost_line_says_why),
		cmocka_unit_test(a_frame_report_keeps_its_steps),
		cmocka_unit_test(evidence_and_probes_keep_every_field),
		cmocka_unit_test(what_is_left_out_is_unknown),
		cmocka_unit_test(what_a_later_release_adds_is_skipped),
		cmocka_unit_test(integers_may_be_reals_and_the_last_of_a_repeated_key_counts),
		cmocka_unit_test(names_become_text),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
