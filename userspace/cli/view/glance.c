// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/util/duration.h"
#include "cli/util/text.h"
#include "cli/view/glance.h"
#include "cli/view/why.h"

/* The arguments of "%.*f": 59.9 and 144. */
#define RATE(fps) ((fps) < 99.95), (fps)

static void say_ms(struct sentence *out, const char *before, double ms)
{
	if (!isnan(ms))
		say(out, "%s%s", before, duration_format(llround(ms * NS_PER_MS)).text);
}

/* The frame times leave out a pause that may be a rest, but it was on the screen all the same. */
static void say_longest(const struct summary *summary, struct sentence *out)
{
	const struct worst *pauses = &summary->subject->motion.pauses;
	double ms = summary->frame_time.max;

	for (int i = 0; i < pauses->kept; i++) {
		if (!pauses->frames[i].time.unfinished)
			ms = fmax(ms, (double)pauses->frames[i].interval_ns / NS_PER_MS);
	}
	say_ms(out, ", longest ", ms);
}

static void say_latency(const struct summary *summary, struct sentence *out)
{
	bool estimated =
		subject_is_window(summary->subject) && summary->exact_frames < summary->frames;

	say_ms(out, estimated ? ", latency ~" : ", latency ", summary->latency.p50);
}

/* There is no room for "this or that", so a link that may stand for another is not named. */
static void say_who_was_late(const struct motion *motion, struct sentence *out)
{
	const struct charges *charges = &motion->charges;
	double lost_ns = fmax(charges->clue_ns[CLUE_DRIFT], motion->skipped_ns);

	for (enum link link = 0; link < LINK_COUNT; link++)
		lost_ns += charges->ns[link];
	for (enum link link = 0; link < LINK_COUNT; link++) {
		if (2 * charges->ns[link] > lost_ns && !either_of_link(link, &charges->worst[link]))
			say(out, ", %s", links[link].legend);
	}
}

static void say_motion(const struct summary *summary, struct sentence *out)
{
	say(out, "%s", summary->health ? name_of(health_names, summary->health) : "not judged");
	if (isnan(summary->fps))
		return;
	say(out, " %.*f fps", RATE(summary->fps));
	if (summary->health == HEALTH_SMOOTH) {
		say_latency(summary, out);
	} else if (summary->health) {
		say_longest(summary, out);
		say_who_was_late(&summary->subject->motion, out);
	}
}

/* Every bar has a markup of its own, so only what none of them acts on is let through. */
static void say_name(const struct subject *subject, struct sentence *out)
{
	bool is_window = subject_is_window(subject);
	char name[NAME_SIZE];

	text_printable(name, sizeof(name),
		       is_window ? subject->facts.process.comm : subject->display.connector);
	for (char *at = name; *at; at++) {
		if (isascii(*at) && !isalnum(*at) && !strchr(" +-.", *at))
			*at = '_';
	}
	if (name[0])
		say(out, " (%s)", name);
	else
		say(out, " (%s %" PRId64 ")", is_window ? "window" : "CRTC", subject->id.number);
}

struct sentence glance_line(const struct summary *summary, int64_t still_since_ns)
{
	const struct subject *subject = summary->subject;
	bool has_gaps = subject->lost > subject->withheld || subject->unobserved;
	struct sentence out = {};

	if (subject->hidden)
		say(&out, "hidden");
	else if (subject->stalled_ns)
		say(&out, "stalled for %s", duration_format(subject->stalled_ns).text);
	/* A bar that redraws is a frame on the display, which must not change the line in turn. */
	else if (!subject_is_window(subject) && !summary->health && !summary->moving_s && !has_gaps)
		say(&out, "no motion seen");
	else if (is_known(still_since_ns))
		say(&out, "no frame %ssince %s", has_gaps ? "seen " : "",
		    clock_format(timeline_unix_ns(subject->timeline, still_since_ns), 0).text);
	else
		say_motion(summary, &out);
	if (has_gaps)
		say(&out, ", with gaps");
	/* The name comes last, where it cannot pass for more of our own line. */
	say_name(subject, &out);
	return out;
}

struct sentence glance_figures(const struct summary *summary)
{
	struct sentence out = {};

	if (isnan(summary->fps))
		return out;
	say(&out, "%.*f fps", RATE(summary->fps));
	if (!isnan(summary->low_1_fps))
		say(&out, ", 1%% low %.*f fps", RATE(summary->low_1_fps));
	say_longest(summary, &out);
	say_latency(summary, &out);
	if (summary->lost)
		say(&out, ", %.0f lost", summary->lost);
	return out;
}
