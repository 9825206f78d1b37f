// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cli/event/display.h"
#include "cli/util/text.h"
#include "cli/view/sentence.h"

#define CIRCLE "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0"

const struct link_words links[LINK_COUNT + 1] = {
#define LINK(name, key_, path, word_, title, flags_, ...) \
	{ .key = key_, .word = word_, __VA_ARGS__ },
#include "cli/links.def"
	{ .mark = 'h',
	  .style = "break",
	  .legend = "hitch, nobody charged",
	  .shape = "m0-6l6 6l-6 6l-6-6z" },
};

void say(struct sentence *sentence, const char *format, ...)
{
	size_t used = strlen(sentence->text);
	char text[sizeof(sentence->text)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	text_printable(sentence->text + used, sizeof(sentence->text) - used, text);
}

static struct sentence window_title(const struct subject *subject)
{
	const struct window_facts *facts = &subject->facts;
	struct sentence title = process_title(&facts->process);

	say(&title, ", %swindow %" PRId64, facts->protocol > PROTOCOL_WAYLAND ? "X11 " : "",
	    subject->id.number);
	/* The title comes last, where it cannot pass for more of our own line. */
	if (facts->title[0])
		say(&title, ", %s\"%s\"", facts->subsurface ? "a part of " : "", facts->title);
	return title;
}

struct sentence subject_title(const struct subject *subject)
{
	const struct display *display =
		subject->timeline->is_live ? &subject->display : &subject->main_display;
	struct sentence title = {};

	if (subject_is_window(subject))
		return window_title(subject);
	say(&title, "card %" PRId64, subject->id.card);
	if (subject->driver[0])
		say(&title, " (%s)", subject->driver);
	say(&title, ", CRTC %" PRId64, subject->id.number);
	if (display->connector[0])
		say(&title, ", %s", display->connector);
	if (display->width)
		say(&title, ", %s", display_mode(display).text);
	if (subject->removed)
		say(&title, ", since unplugged");
	return title;
}

struct sentence process_title(const struct process *process)
{
	struct sentence title = {};

	say(&title, "%s", process->comm[0] ? process->comm : "unknown");
	if (process->pid)
		say(&title, " (%" PRId64 ")", process->pid);
	return title;
}
