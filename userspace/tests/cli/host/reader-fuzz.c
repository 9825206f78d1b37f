// SPDX-License-Identifier: MIT
/* Damages a real recording at random, from a fixed seed, and reads what is left. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/cmd/load.h"
#include "cli/util/text.h"
#include "cli/view/html.h"
#include "cli/view/json.h"
#include "cli/view/series.h"

#include <cmocka.h>

#define SAMPLE "userspace/tests/fixtures/formats/format-1.jsonl"
#define ROUNDS 3000

struct bytes {
	char data[20480];
	size_t size;
};

struct result {
	bool read;
	bool spoke;
	uint64_t frames;
};

static struct bytes sample;

/* Of the sample's CRTC. They follow it, with the presents that they name. */
static const char reports[] =
	"{'type':'crtc','card':0,'crtc':62,'epoch':3,'clock':'consumer','period_ns':9}\n"
	"{'type':'present','card':0,'crtc':62,'epoch':3,'id':900,'outcome':'shown',"
	"'submit_ns':10,'display_ns':20}\n"
	"{'type':'frame_report','card':0,'crtc':62,'id':901,'status':'completed','slice':0,"
	"'slices':2,'comm':'sender','acquire_ns':90,'send_start_ns':95,'send_stop_ns':96,'bytes':5,"
	"'steps':[{'type':'encode_start','time_ns':91,'data':[1,2]},{'type':'driver_point',"
	"'number':3,'time_ns':92},{'type':'encode_end','time_ns':94,'data':[3,4]}],'pixels':7}\n"
	"{'type':'present','card':0,'crtc':62,'epoch':3,'id':901,'outcome':'shown',"
	"'submit_ns':30,'display_ns':90}\n"
	"{'type':'frame_report','card':0,'crtc':62,'id':901,'re_encode':0,'slice':1,'slices':2,"
	"'flags':['reduced_color'],'send_start_ns':97,'send_stop_ns':98,'send_complete_ns':99,"
	"'steps':[{'type':'driver_start','number':7,'time_ns':96},{'time_ns':97,'number':7,"
	"'type':'driver_end'}],'bytes':9}\n"
	"{'type':'lost','card':0,'crtc':62,'count':2,'types':['frame_report']}\n"
	"{'type':'frame_report','card':0,'crtc':62,'id':901,'re_encode':1,'status':'error'}\n";

/* A window, and all that may explain its late frame. */
static const char evidence[] =
	"{'type':'window','window':1,'pid':9,'comm':'game','protocol':'wayland'}\n"
	"{'type':'window_frame','window':1,'id':1,'outcome':'shown',"
	"'commit_ns':10000000,'display_ns':20000000}\n"
	"{'type':'evidence_thread','from_ns':10000000,'pid':9,'tid':9,'name':'game',"
	"'ran_ns':[20,90000000,90000030],'waited_ns':[1,2,3],'slices':[40,41,46],"
	"'major_faults':2,'last_state':'S','looks':[{'time_ns':35000000,'state':'R',"
	"'slices':40},{'time_ns':99000000,'state':'D','wchan':'io_schedule',"
	"'slices':41}]}\n"
	"{'type':'evidence_process','from_ns':10000000,'comm':'make',"
	"'ran_ns':80000000,'after_ns':7}\n"
	"{'type':'evidence','from_ns':10000000,'pid':9,'exe':'game',"
	"'usual_ns':16000000,'overdue_ns':34000000,'to_ns':110000000,'times_ns':[5,"
	"35000000,110000000,190000000],'frames':[40,41,46],'throttled_ns':[0,1,2],"
	"'looks_ns':[35000000,99000000,0,0,0,0,0,0],'cpus':4,'threads':1,"
	"'processes':1}\n"
	"{'type':'probe','card':0,'from_ns':20000000,'to_ns':100000000,"
	"'connector':'DP-1','pid':7,'comm':'kworker','held_up':true,"
	"'by_submitter':false}\n"
	"{'type':'window_frame','window':1,'id':2,'outcome':'shown',"
	"'commit_ns':110000000,'display_ns':1200000000}\n";

static void add_lines(const char *lines)
{
	for (; *lines; lines++)
		sample.data[sample.size++] = *lines == '\'' ? '"' : *lines;
}

static int load_sample(void **state)
{
	FILE *file = fopen(SAMPLE, "r");

	(void)state;
	if (!file)
		return -1;
	sample.size = fread(sample.data, 1, sizeof(sample.data), file);
	add_lines(reports);
	add_lines(evidence);
	return fclose(file);
}

static void assert_text(const char *name)
{
	char text[NAME_SIZE];

	text_copy(text, sizeof(text), name);
	assert_string_equal(name, text);
}

static uint64_t check_subject(const struct subject *subject)
{
	assert_true(subject->sent.incomplete <= subject->sent.frames);
	assert_true(subject->sent.frames + subject->sent.dropped <= subject->sent.reported);
	assert_text(subject->sent.reporter.comm);
	assert_text(subject->driver);
	assert_text(subject->display.connector);
	assert_text(subject->last_submitter.comm);
	return subject->frames;
}

static void check_views(struct analysis *analysis)
{
	struct buffer page = {};

	json_object_put(json_report(analysis));
	html_page(&page, analysis, 1);
	assert_null(strstr(buffer_string(&page), "nan"));
	buffer_free(&page);
}

static struct result read_bytes(const char *data, size_t size)
{
	int fd = memfd_create("recording", 0), messages = memfd_create("messages", 0);
	int own_stderr = dup(STDERR_FILENO);
	static unsigned int turn;
	struct scope scope = { .target_fps = turn++ % 2 * 60 };
	struct result result = {};
	struct analysis analysis;
	char path[32];

	assert_int_equal(write(fd, data, size), size);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	dup2(messages, STDERR_FILENO);
	result.read = load(&analysis, path, &scope, &series_listener);
	dup2(own_stderr, STDERR_FILENO);
	result.spoke = lseek(messages, 0, SEEK_END) > 0;
	for (size_t i = 0; i < analysis.total; i++)
		result.frames += check_subject(analysis.subjects[i]);
	if (result.read)
		check_views(&analysis);
	analysis_free(&analysis);
	close(own_stderr);
	close(messages);
	close(fd);
	return result;
}

static void replace(struct bytes *bytes, size_t at, size_t removed, const char *with, size_t added)
{
	assert_true(bytes->size + added <= sizeof(bytes->data));
	removed = MIN(removed, bytes->size - at);
	memmove(bytes->data + at + added, bytes->data + at + removed, bytes->size - at - removed);
	memcpy(bytes->data + at, with, added);
	bytes->size = bytes->size + added - removed;
}

/* This keeps the JSON whole, so that the damage reaches the analysis. */
static void replace_value(struct bytes *bytes, size_t at)
{
	static const char *const values[] = {
		"0",  "1",   "null",  "4294967295", "1152921504606846976", "18446744073709551616",
		"-1", "0.5", "1e999", "[[]]",	    "\"\xff\\ud800\"",	   "[\"vrr\",\"async\"]",
	};
	const char *value = values[random() % (sizeof(values) / sizeof(values[0]))];
	const char *colon = memchr(bytes->data + at, ':', bytes->size - at), *comma;

	if (!colon)
		return;
	at = colon + 1 - bytes->data;
	comma = memchr(colon, ',', bytes->size - at + 1);
	if (comma)
		replace(bytes, at, comma - colon - 1, value, strlen(value));
}

static void damage(struct bytes *bytes)
{
	/* Half of the damage goes to the reports and the evidence. */
	size_t at = bytes->size - 1 -
		    random() % (random() % 2 ? bytes->size : sizeof(reports) + sizeof(evidence));
	long kind = random() % 8;
	char byte = random();

	if (kind == 0)
		replace(bytes, at, 1, &byte, 1);
	else if (kind == 1)
		replace(bytes, at, random() % 500, "", 0);
	else if (kind == 2)
		replace(bytes, at, 0, sample.data + random() % (sample.size - 40), 40);
	else
		replace_value(bytes, at);
}

static void damage_is_either_read_or_explained(void **state)
{
	unsigned int read = 0;

	(void)state;
	srandom(1);
	for (int round = 0; round < ROUNDS; round++) {
		struct bytes bytes = sample;
		struct result result;

		for (int i = 0; i <= round % 4; i++)
			damage(&bytes);
		result = read_bytes(bytes.data, bytes.size);
		assert_true(result.spoke || result.read);
		read += result.read;
	}
	assert_in_range(read, ROUNDS / 20, ROUNDS - ROUNDS / 20);
}

static void a_cut_anywhere_keeps_every_whole_frame(void **state)
{
	size_t header = strcspn(sample.data, "\n"), line = 0;
	uint64_t frames = 0;

	(void)state;
	for (size_t size = 0; size < sample.size / 5; size++) {
		struct result result = read_bytes(sample.data, size);
		bool whole = sample.data[size] == '\n';

		if (whole && memmem(sample.data + line, size - line, "[\"frame\"]", 9))
			frames++;
		assert_int_equal(result.read, size >= header);
		assert_int_equal(result.spoke, !whole && (size != line || !size));
		assert_int_equal(result.frames, frames);
		if (whole)
			line = size + 1;
	}
	assert_true(frames >= 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(damage_is_either_read_or_explained),
		cmocka_unit_test(a_cut_anywhere_keeps_every_whole_frame),
	};

	return cmocka_run_group_tests(tests, load_sample, NULL);
}
