// SPDX-License-Identifier: MIT
/* presentstat export */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/cmd/commands.h"
#include "cli/cmd/load.h"
#include "cli/export/csv.h"
#include "cli/util/text.h"

#define FORMAT_NAMES "html, perfetto, presentmon, mangohud or recording"

enum {
	OPTION_FORMAT = OPTION_OWN
};

struct request {
	const struct export_format *format;
	struct scope scope;
	const char *output;
	bool force;
	/* Ends with NULL. */
	char **inputs;
	/* Its path is empty if a file was named. */
	struct last_run last;
};

static const struct export_format *const formats[] = {
	&html_format, &perfetto_format, &presentmon_format, &mangohud_format, &recording_format,
};

static const struct option options[] = {
	SCOPE_OPTIONS,
	{ "format", required_argument, NULL, OPTION_FORMAT },
	{ "output", required_argument, NULL, 'o' },
	{ "force", no_argument, NULL, 'f' },
	{ "help", no_argument, NULL, 'h' },
	{},
};

static const char help[] =
	"Usage: presentstat export -o OUT [OPTIONS] [FILE [OTHER_FILE]]\n"
	"Convert the recording FILE (- is standard input) for a browser or another tool.\n"
	"With two, make a page that compares them. With none, take the one that the last\n"
	"'presentstat run' kept.\n\n"
	"  -o, --output OUT   write to OUT; - is standard output\n"
	"  --format FORMAT    html        a page with verdict and plots (OUT.html)\n"
	"                     perfetto    Chrome trace JSON, for Perfetto (OUT.json)\n"
	"                     presentmon  PresentMon's v1 CSV (OUT.csv)\n"
	"                     mangohud    MangoHud's log (OUT.mangohud.csv)\n"
	"                     recording   a part to share, with no titles (OUT.jsonl)\n"
	"  -f, --force        overwrite OUT if it exists\n" SCOPE_HELP HELP_HELP;

static const struct export_format *option_format(const char *command)
{
	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		if (!strcasecmp(optarg, formats[i]->name))
			return formats[i];
	}
	exit_usage(command, "--format takes " FORMAT_NAMES ", not '%s'", optarg);
}

static const struct export_format *format_of_name(const char *path)
{
	const struct compression *compression = compression_of(path);
	char *name = strdupa(basename(path));

	name[strlen(name) - (compression ? strlen(compression->ending) : 0)] = '\0';
	if (text_ends_with(name, ".html") || text_ends_with(name, ".htm"))
		return &html_format;
	if (text_ends_with(name, ".json") || text_ends_with(name, ".perfetto") ||
	    text_ends_with(name, ".trace"))
		return &perfetto_format;
	if (text_ends_with(name, ".jsonl"))
		return &recording_format;
	if (text_ends_with(name, ".csv"))
		return strcasestr(name, "mango") ? &mangohud_format : &presentmon_format;
	return NULL;
}

static void parse(int argc, char **argv, struct request *request)
{
	int option;

	while ((option = option_next(argc, argv, ":o:fh", options)) != -1) {
		if (option == 'o') {
			request->output = optarg;
		} else if (option == 'f') {
			request->force = true;
		} else if (option == OPTION_FORMAT) {
			request->format = option_format(argv[0]);
		} else if (option == 'h') {
			fputs(help, stdout);
			exit(EXIT_SUCCESS);
		} else {
			option_scope(argv[0], option, &request->scope);
		}
	}
	if (!request->output || !request->output[0])
		exit_usage(argv[0], "export needs a file to write: -o OUT");
	request->format = request->format ?: format_of_name(request->output);
	if (!request->format)
		exit_usage(
			argv[0],
			"export needs a --format, or an OUT that ends in .html, .json, .csv or .jsonl; "
			"the formats are " FORMAT_NAMES);
	if (optind + 1 + request->format->can_compare < argc)
		exit_usage(argv[0],
			   "unexpected argument '%s'; only html compares, and only two recordings",
			   argv[optind + 1 + request->format->can_compare]);
	request->inputs = argv + optind;
}

/* A card that was plugged in again counts as the same: no option could tell the two apart. */
static bool choose_subject(struct export_job *job)
{
	const struct analysis *analysis = job->analyses;
	const struct subject *chosen = NULL;
	bool several = false;

	for (size_t i = 0; i < analysis->count; i++) {
		const struct subject *subject = analysis->subjects[i];

		if (!csv_is_candidate(analysis, subject))
			continue;
		chosen = chosen ?: subject;
		several |= !same_subject(&subject->id, &chosen->id);
	}
	if (several)
		message("a %s file holds one %s, and several have frames; choose one:",
			job->format->name, subject_is_window(chosen) ? "window" : "CRTC");
	else if (chosen && !subject_is_window(chosen) && subject_is_window(analysis->subjects[0]))
		message("this is the display's frames; for a window's, add --process or --window");
	for (size_t i = 0; several && i < analysis->count; i++) {
		if (csv_is_candidate(analysis, analysis->subjects[i]))
			offer(analysis->subjects[i]);
	}
	return !several && (!chosen || csv_choose(job, chosen));
}

static bool check_csv(struct export_job *job, const char *format)
{
	const struct analysis *analysis = job->analyses;
	double lost = 0;

	if (!choose_subject(job))
		return false;
	if (!job->entries) {
		message("no frame times to export: that takes two frames in a row");
		remedy("'presentstat report' says what the recording holds.");
		return false;
	}
	for (size_t i = 0; i < analysis->count; i++)
		lost += csv_is_candidate(analysis, analysis->subjects[i]) ?
				analysis->subjects[i]->lost :
				0;
	if (lost)
		message("warning: %.0f record%s lost, which a %s file cannot show; it has no rows for them",
			lost, lost == 1 ? " was" : "s were", format);
	return true;
}

static bool convert(struct export_job *job, const struct request *request)
{
	const struct export_format *format = request->format;
	struct listener listener = *format->listener;

	listener.data = job;
	if (format->begin)
		format->begin(job);
	for (; request->inputs[job->count]; job->count++) {
		if (!load(&job->analyses[job->count], request->inputs[job->count], &request->scope,
			  &listener))
			return false;
	}
	if (request->last.file.path[0])
		introduce_last_run(&request->last, job->analyses);
	if (format->finish)
		format->finish(job);
	return !format->write_head || check_csv(job, format->name);
}

static int run_export(int argc, char **argv)
{
	struct export_job job = { .out = &job.output.text };
	struct request request = {};
	char *only_last[] = { request.last.file.path, NULL };
	bool done;

	parse(argc, argv, &request);
	if (!request.inputs[0]) {
		if (!find_last_run(&request.last))
			return EXIT_FAILURE;
		request.inputs = only_last;
	}
	job.format = request.format;
	if (!output_open_draft(&job.output, request.output, request.force, request.inputs))
		return EXIT_FAILURE;
	done = convert(&job, &request);
	if (done)
		done = output_close(&job.output);
	else
		output_abandon(&job.output);
	analysis_free(&job.analyses[0]);
	analysis_free(&job.analyses[1]);
	csv_free(&job);
	return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command export_command = { "export", "convert a recording to HTML, a trace or CSV",
					run_export };
