// SPDX-License-Identifier: MIT
#include <math.h>
#include <sys/param.h>

#include "cli/util/buffer.h"
#include "cli/util/duration.h"
#include "cli/view/graph.h"
#include "cli/view/sentence.h"

#define AXIS_WIDTH 12
#define EIGHTHS 8
#define MOST_COLUMNS 512
#define COLUMN_NS (125 * NS_PER_MS)
/* Time without frames takes no more columns than this, so that it pushes nothing out. */
#define PAUSE_COLUMNS 8
/* Places the axis, and nothing else, when there is no refresh period to go by. */
#define USUAL_PERIOD_NS (NS_PER_S / 60)

_Static_assert((AXIS_WIDTH + MOST_COLUMNS) * (sizeof("█") - 1) < PAGE_LINE_SIZE,
	       "a row of bars must fit into a line");

struct column {
	/* The longest frame time; UNKNOWN for a pause or a rest. */
	int64_t worst_ns;
	char mark;
	/* Then it is left blank. */
	bool rest;
};

/* Newest first. */
struct columns {
	struct column at[MOST_COLUMNS];
	int count, most;
};

/* Logarithmic, so that one long stall does not flatten the single missed refresh beside it. */
struct scale {
	double floor_ns;
	int doublings_per_row;
};

static double row_top_ns(const struct scale *scale, int row)
{
	return ldexp(scale->floor_ns, (row + 1) * scale->doublings_per_row);
}

static int height_in_eighths(const struct scale *scale, int64_t ns)
{
	double rows;

	if (ns < 0)
		return 0;
	rows = log2(fmax(ns / scale->floor_ns, 1)) / scale->doublings_per_row;
	return MAX(lround(rows * EIGHTHS), 1);
}

static char mark_of(const struct point *point)
{
	if (point->marks)
		return links[point->main_mark].mark;
	if (point->interruption)
		return point->interruption == INTERRUPTED_BY_DISPLAY_CHANGE ? 'm' : '?';
	return point->pause ? 'p' : ' ';
}

static void add_column(struct columns *columns, int64_t worst_ns, char mark, bool rest)
{
	if (columns->count < columns->most)
		columns->at[columns->count++] = (struct column){ worst_ns, mark, rest };
}

static void fill_columns(struct columns *columns, const struct series *series)
{
	int64_t number = UNKNOWN;

	for (size_t i = series->count; i--;) {
		const struct point *point = &series->points[i];
		struct column *column;

		if (point->pause || point->rest) {
			for (int n = MIN(point->interval_ns / COLUMN_NS, PAUSE_COLUMNS); n > 0; n--)
				add_column(columns, UNKNOWN, n == 1 ? mark_of(point) : ' ',
					   point->rest);
			number = point->interval_ns < COLUMN_NS ? number : UNKNOWN;
			continue;
		}
		if (point->time_ns / COLUMN_NS != number) {
			if (columns->count >= columns->most)
				return;
			number = point->time_ns / COLUMN_NS;
			add_column(columns, 0, ' ', false);
		}
		column = &columns->at[columns->count - 1];
		if (mark_of(point) != ' ' &&
		    (column->mark == ' ' || point->interval_ns > column->worst_ns))
			column->mark = mark_of(point);
		column->worst_ns = MAX(column->worst_ns, point->interval_ns);
	}
}

static const char *cell(const struct scale *scale, const struct column *column, int row)
{
	static const char *const bars[] = { " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	int eighths = height_in_eighths(scale, column->worst_ns) - row * EIGHTHS;

	return is_known(column->worst_ns) || column->rest ? bars[MAX(MIN(eighths, EIGHTHS), 0)] :
							    "░";
}

static void draw_bars(struct page *page, const struct columns *columns, int64_t period_ns, int rows)
{
	/* Fewer rows begin with the same range, or a steady rate would fill them. */
	struct scale scale = { (period_ns ?: USUAL_PERIOD_NS) / 2.0, GRAPH_ROWS / rows };
	struct buffer line = {};
	int64_t worst_ns = 0;

	for (int age = 0; age < columns->count; age++)
		worst_ns = MAX(worst_ns, columns->at[age].worst_ns);
	while (height_in_eighths(&scale, worst_ns) > rows * EIGHTHS)
		scale.doublings_per_row++;
	for (int row = rows - 1; row >= 0; row--, line.length = 0) {
		int64_t top_ns = llround(fmin(row_top_ns(&scale, row), EVENT_MAX_VALUE));

		for (int age = columns->count - 1; age >= 0; age--)
			buffer_add(&line, cell(&scale, &columns->at[age], row));
		page_add(page, TONE_PLAIN, "%*.*s│", AXIS_WIDTH - 1, AXIS_WIDTH - 1,
			 duration_format(top_ns).text);
		/* The bars are our own, and page_append() would decode each of them to check it. */
		memcpy(strchr(page->lines[page->count - 1].text, '\0'), buffer_string(&line),
		       line.length + 1);
	}
	for (int age = columns->count - 1; age >= 0; age--)
		buffer_add_bytes(&line, &columns->at[age].mark, 1);
	page_add(page, TONE_WARNING, "%*s%s", AXIS_WIDTH, "", buffer_string(&line));
	buffer_free(&line);
}

void graph_draw(struct page *tall, struct page *low, const struct series *series, int64_t period_ns)
{
	struct columns columns = { .most = MIN(tall->width - AXIS_WIDTH, MOST_COLUMNS) };

	fill_columns(&columns, series);
	draw_bars(tall, &columns, period_ns, GRAPH_ROWS);
	draw_bars(low, &columns, period_ns, 1);
}
