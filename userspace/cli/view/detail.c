// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <math.h>

#include "cli/analysis/inquiry.h"
#include "cli/util/duration.h"
#include "cli/util/escape.h"
#include "cli/view/cause.h"
#include "cli/view/chain.h"
#include "cli/view/detail.h"
#include "cli/view/lists.h"

/* The others are folded away, so that they do not bury the rest of the page. */
#define ROWS_SHOWN 10

/* All the times of one hitch count from @origin_ns. */
struct detail {
	struct buffer *out;
	const struct summary *summary;
	const struct kept_hitch *kept;
	int64_t origin_ns;
};

/* <bdi> keeps a name's direction marks from reordering its neighbours. */
static void add_name(struct buffer *out, const char *before, const char *text, const char *after)
{
	buffer_printf(out, "%s<bdi>", before);
	add_html_text(out, text);
	buffer_printf(out, "</bdi>%s", after);
}

static double ms_into(const struct detail *detail, int64_t time_ns)
{
	return (double)(time_ns - detail->origin_ns) / NS_PER_MS;
}

static void write_row(const struct detail *detail)
{
	const struct subject *subject = detail->summary->subject;
	const struct timeline *timeline = subject->timeline;
	const struct hitch *hitch = &detail->kept->hitch;
	const struct frame *frame = &detail->kept->frame;
	struct buffer *out = detail->out;
	struct sentence charges = {};

	for (enum link link = 0; link < LINK_COUNT; link++) {
		if (frame->missed[link])
			say(&charges, "%s%s %" PRId64, charges.text[0] ? ", " : "",
			    links[link].word, frame->missed[link]);
	}
	buffer_printf(out,
		      is_known(timeline->origin_ns) ? "<summary><span>%.3f s</span>" :
						      "<summary><span>-</span>",
		      seconds_into(timeline, hitch->to_ns));
	buffer_printf(out, "<span>%s</span><span>%.2f ms</span><span>%s</span>",
		      is_dated(timeline) ?
			      clock_format(timeline_unix_ns(timeline, hitch->to_ns), 3).text :
			      "-",
		      (double)frame->interval_ns / NS_PER_MS, charges.text[0] ? charges.text : "-");
	add_name(out, "<span>", cause_in_brief(hitch_cause(subject, hitch).finding).text,
		 "</span></summary>\n");
}

static void write_cause(const struct detail *detail)
{
	const struct subject *subject = detail->summary->subject;
	const struct hitch *hitch = &detail->kept->hitch;
	struct sentence words = hitch_in_words(detail->summary, hitch);
	struct cause_row row = hitch_cause(subject, hitch);
	struct buffer *out = detail->out;

	buffer_printf(out, "<p>It lost %s. ", duration_format(hitch->lost_ns).text);
	if (row.link != LINK_COUNT)
		buffer_printf(out, "Late link: %s. ", links[row.link].word);
	if (!words.text[0] && row.finding.cause)
		words = cause_in_brief(row.finding);
	if (words.text[0])
		add_name(out, "<strong>Cause: ", words.text, ".</strong>");
	else
		buffer_add(out, "Its cause is unknown.");
	if (!subject_is_window(subject))
		add_name(out,
			 " Process: ", process_title(&detail->kept->frame.present.process).text,
			 ".");
	buffer_add(out, "</p>\n");
}

static void write_leg(const struct detail *detail, const struct leg *leg)
{
	double all_ms = fmax(ms_into(detail, detail->kept->hitch.to_ns), 1e-6);
	double from_ms = ms_into(detail, leg->from_ns), ms = ms_into(detail, leg->to_ns) - from_ms;

	buffer_printf(
		detail->out,
		"<tr><td class='text'>%s <small>%s</small></td><td>%.1f ms</td><td>%.1f ms</td>"
		"<td class='bar'><div class='%s' style='margin-left:%.1f%%;width:%.1f%%'></div>"
		"</td></tr>\n",
		leg->name, leg->span, from_ms, ms, links[leg->link].style, 100 * from_ms / all_ms,
		100 * ms / all_ms);
}

static void write_chain(const struct detail *detail, const struct chain *chain)
{
	const struct hitch *hitch = &detail->kept->hitch;

	if (!chain->count) {
		buffer_add(detail->out, "<p class='unknown'>No link of it was observed.</p>\n");
		return;
	}
	buffer_add(detail->out, "<div class='scroll'><table class='chain'>\n<tr><th class='text'>"
				"chain</th><th>began at</th><th>took</th><th></th></tr>\n");
	for (int i = 0; i < chain->count; i++)
		write_leg(detail, &chain->legs[i]);
	write_leg(detail, &(struct leg){ "meanwhile", "the frame before was on the screen",
					 LINK_COUNT, hitch->from_ns, hitch->to_ns });
	buffer_add(detail->out, "</table></div>\n");
}

static int count_looks(const struct evidence *head)
{
	int count = 0;

	while (count < MAX_LOOKS && head->looks_ns[count])
		count++;
	return count;
}

static const char *style_of(enum doing doing)
{
	if (doing & DOING_RUN)
		return "runs";
	return doing & (DOING_STOP | DOING_DISK | DOING_BLOCK | DOING_GPU) ? "held" : "sleeps";
}

/* Looks that found the same share a cell. */
static void write_looks(struct buffer *out, const struct evidence *head,
			const struct thread_evidence *thread)
{
	int count = count_looks(head);

	for (int first = 0, next; first < count; first = next) {
		const struct look *look = look_of(thread, head->looks_ns[first]);

		next = first + 1;
		while (next < count && looks_are_alike(look, look_of(thread, head->looks_ns[next])))
			next++;
		buffer_printf(out, "<td colspan='%d' class='look %s'>", next - first,
			      look ? style_of(doing_at(thread, head->looks_ns[first])) : "unknown");
		add_name(out, "", look ? look_in_words(look).text : "not seen", "</td>");
	}
}

static void write_thread(struct buffer *out, const struct evidence *head,
			 const struct thread_evidence *thread)
{
	add_name(out, "<tr><td class='text'>", thread->name, "");
	if (is_main(thread))
		buffer_printf(out, " <small>%" PRId64 ", main</small></td>", thread->tid);
	else
		buffer_printf(out, " <small>%" PRId64 " of %" PRId64 "</small></td>", thread->tid,
			      thread->pid);
	for (enum moment from = MOMENT_BASE; from < MOMENT_CAME; from++)
		buffer_printf(out, "<td>%.1f</td><td>%.1f</td>",
			      fmax(gain(thread->ran_ns, from, from + 1), 0) / NS_PER_MS,
			      fmax(gain(thread->waited_ns, from, from + 1), 0) / NS_PER_MS);
	write_looks(out, head, thread);
	buffer_add(out, "</tr>\n");
}

static void write_threads_head(const struct detail *detail, const struct evidence *head)
{
	struct buffer *out = detail->out;
	int looks = count_looks(head);

	buffer_printf(out,
		      "<div class='scroll'><table class='threads'>\n<tr><th></th>"
		      "<th colspan='2'>%.0f ms before</th><th colspan='2'>%.0f to %.0f ms</th>",
		      gain(head->times_ns, MOMENT_BASE, MOMENT_DUE) / NS_PER_MS,
		      ms_into(detail, head->times_ns[MOMENT_DUE]),
		      ms_into(detail, head->times_ns[MOMENT_CAME]));
	if (looks)
		buffer_printf(out, "<th colspan='%d' class='look'>its state at each look</th>",
			      looks);
	buffer_add(out, "</tr>\n<tr><th class='text'>thread</th>"
			"<th>ran</th><th>waited</th><th>ran</th><th>waited</th>");
	for (int i = 0; i < looks; i++)
		buffer_printf(out, "<th class='look'>%.0f ms</th>",
			      ms_into(detail, head->looks_ns[i]));
	buffer_add(out, "</tr>\n");
}

/* Other processes are left out: to list one would be to name it, unconfirmed. */
static void write_threads(const struct detail *detail, const struct evidence_set *set)
{
	const struct evidence *head = &set->head;
	struct buffer *out = detail->out;

	write_threads_head(detail, head);
	/* The program's come before its compositor's. */
	for (int own = 1; own >= 0; own--) {
		for (int i = 0; i < head->threads; i++) {
			if ((set->threads[i].pid == head->pid) == own)
				write_thread(out, head, &set->threads[i]);
		}
	}
	buffer_add(out,
		   "</table></div>\n<p><small>In ms. A wait is for a CPU, and counts when it ends. "
		   "A thread that was at work need not have held up the frame.");
	if (head->is_slow)
		buffer_add(out, " This sample is of slow frames near this one.");
	if (head->lacks_threads || head->threads == MAX_THREADS_GIVEN)
		buffer_add(out, " Some threads may be missing.");
	buffer_add(out, "</small></p>\n");
}

static void write_hitch(struct buffer *out, const struct summary *summary,
			const struct hitches *hitches, int place)
{
	const struct kept_hitch *kept = hitches->at[place];
	struct detail detail = { out, summary, kept, kept->hitch.from_ns };
	int64_t origin_ns = summary->subject->timeline->origin_ns;
	struct chain chain = chain_of(&kept->frame);

	if (chain.count)
		detail.origin_ns = MIN(detail.origin_ns, chain.legs[0].from_ns);
	buffer_add(out, "<details class='hitch'>");
	write_row(&detail);
	/* A browser opens whatever hides the target of a link. */
	buffer_printf(out, "<div id='" DETAIL_ID "' data-us='%" PRId64 " %" PRId64 "'>\n",
		      hitches->number, place, (kept->hitch.from_ns - origin_ns) / NS_PER_US,
		      (kept->hitch.to_ns - origin_ns) / NS_PER_US);
	write_cause(&detail);
	write_chain(&detail, &chain);
	if (kept->evidence)
		write_threads(&detail, kept->evidence);
	else
		buffer_add(out, "<p class='unknown'>No threads were sampled for it.</p>\n");
	buffer_add(out, "</div></details>\n");
}

void detail_write(struct buffer *out, const struct summary *summary, const struct hitches *hitches)
{
	int64_t all = summary->subject->motion.hitches.count;

	buffer_add(out, "<h3>Hitches");
	if (all > hitches->count)
		buffer_printf(out, ", the %d longest of %" PRId64, hitches->count, all);
	buffer_add(out, " <small>each opens into its chain and its threads</small></h3>\n"
			"<div class='heads'><span>ended at</span><span>by the clock</span>"
			"<span>took</span><span>missed refreshes</span><span>cause</span></div>\n");
	for (int i = 0; i < hitches->count; i++) {
		if (i == ROWS_SHOWN)
			buffer_printf(out, "<details class='more'><summary>%d more</summary>\n",
				      hitches->count - i);
		write_hitch(out, summary, hitches, i);
	}
	if (hitches->count > ROWS_SHOWN)
		buffer_add(out, "</details>\n");
}
