// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "cli/view/detail.h"
#include "cli/view/plot.h"
#include "cli/view/sentence.h"

#define COLUMNS 450
#define LEFT 62
#define TOP 26
#define COLUMN_WIDTH 2
#define WIDTH (COLUMNS * COLUMN_WIDTH)
#define HEIGHT 210
#define BOTTOM (TOP + HEIGHT)
#define MARK_SIZE 10
#define REST_HEIGHT 8
/* Shorter frame times, such as the 0 of two flips in one refresh, lie on the axis. */
#define SHORTEST_MS 0.1

/* It keeps every extreme. */
struct column {
	/* Frames other than pauses and rests. */
	uint64_t timed;
	int64_t shortest_ns, longest_ns;
	/* For each mark, how many frames have it, and the longest of them. */
	uint64_t marked[MARK_COUNT];
	struct point worst[MARK_COUNT];
	/* The longest pause and rest that end here, or 0. */
	int64_t pause_ns, rest_ns;
	bool restart;
};

struct columns {
	int64_t start_ns, end_ns;
	/* A bit for each mark that any has. */
	unsigned int marks;
	bool has_rests;
	struct column at[COLUMNS];
};

struct plot {
	struct buffer *out;
	struct columns *columns;
	/* Those that a mark can open, or NULL. */
	const struct hitches *hitches;
	int64_t origin_ns;
	/* The ends of the frame-time axis, as arguments of round_number(). */
	int low_step;
	int high_step;
};

static void add_point(struct column *column, const struct point *point)
{
	for (int mark = 0; mark < MARK_COUNT; mark++) {
		if ((point->marks & 1 << mark) &&
		    (!column->marked[mark]++ ||
		     point->interval_ns > column->worst[mark].interval_ns))
			column->worst[mark] = *point;
	}
	column->restart |= point->interruption;
	if (point->rest) {
		column->rest_ns = MAX(column->rest_ns, point->interval_ns);
		return;
	}
	if (point->pause) {
		column->pause_ns = MAX(column->pause_ns, point->interval_ns);
		return;
	}
	if (!column->timed++ || point->interval_ns < column->shortest_ns)
		column->shortest_ns = point->interval_ns;
	column->longest_ns = MAX(column->longest_ns, point->interval_ns);
}

/* Covers every point, and the time that the subject was watched for. */
static struct columns *reduce(const struct subject *subject, const struct series *series)
{
	const struct timeline *timeline = subject->timeline;
	int64_t start_ns = MAX(MAX(subject->start_ns, timeline->origin_ns), timeline->from_ns);
	int64_t end_ns = MIN(subject->end_ns, timeline->to_ns);
	struct columns *columns = must(calloc(1, sizeof(*columns)));

	for (size_t i = 0; i < series->count; i++) {
		start_ns = MIN(start_ns, series->points[i].time_ns);
		end_ns = MAX(end_ns, series->points[i].time_ns);
	}
	columns->start_ns = start_ns;
	columns->end_ns = MAX(end_ns, start_ns + NS_PER_MS);
	for (const struct point *point = series->points; point < series->points + series->count;
	     point++) {
		double share = (double)(point->time_ns - start_ns) / (columns->end_ns - start_ns);

		add_point(&columns->at[MIN((int)(share * COLUMNS), COLUMNS - 1)], point);
		columns->marks |= point->marks;
		columns->has_rests |= point->rest;
	}
	return columns;
}

/* Steps -1, 0, 1, 2, 3 give 0.5, 1, 2, 5, 10. */
static double round_number(int step)
{
	static const double digits[] = { 1, 2, 5 };
	int decade = (int)floor(step / 3.0);

	return digits[step - 3 * decade] * pow(10, decade);
}

static int step_above(double value)
{
	int step = 3 * (int)floor(log10(value));

	while (round_number(step) <= value)
		step++;
	return step;
}

static double to_ms(int64_t ns)
{
	return (double)ns / NS_PER_MS;
}

/* Pauses and rests have no say in it. */
static void choose_scale(struct plot *plot)
{
	double low = INFINITY, high = SHORTEST_MS;

	for (int i = 0; i < COLUMNS; i++) {
		const struct column *column = &plot->columns->at[i];

		if (column->timed) {
			low = fmin(low, to_ms(column->shortest_ns));
			high = fmax(high, to_ms(column->longest_ns));
		}
	}
	if (isinf(low))
		low = high = 1000;
	plot->low_step = step_above(fmax(low / 1.1, SHORTEST_MS)) - 1;
	plot->high_step = step_above(high * 1.1);
}

/* Logarithmic, so that one long freeze leaves a single missed refresh visible. */
static double y_of(const struct plot *plot, double ms)
{
	double low = round_number(plot->low_step), high = round_number(plot->high_step);

	return BOTTOM - HEIGHT * log(fmin(fmax(ms, low), high) / low) / log(high / low);
}

static int x_of(int column)
{
	return LEFT + column * COLUMN_WIDTH + COLUMN_WIDTH / 2;
}

static double seconds_of(const struct plot *plot, int64_t time_ns)
{
	return (double)(time_ns - plot->origin_ns) / NS_PER_S;
}

static void write_frame_time_axis(const struct plot *plot)
{
	int stride = plot->high_step - plot->low_step > 12 ? 3 : 1;

	for (int step = plot->low_step; step <= plot->high_step; step += stride) {
		double ms = round_number(step), y = y_of(plot, ms);

		buffer_printf(plot->out,
			      "<path class='grid' d='M%d %.1fh%d'/>"
			      "<text x='%d' y='%.1f' text-anchor='end'>%g %s</text>\n",
			      LEFT, y, WIDTH, LEFT - 8, y + 4, ms < 1000 ? ms : ms / 1000,
			      ms < 1000 ? "ms" : "s");
	}
}

static void write_time_axis(const struct plot *plot)
{
	double start = seconds_of(plot, plot->columns->start_ns);
	double length = (double)(plot->columns->end_ns - plot->columns->start_ns) / NS_PER_S;
	double spacing = round_number(step_above(length / 12));

	for (int64_t tick = (int64_t)ceil(start / spacing); tick * spacing <= start + length;
	     tick++) {
		double x = LEFT + WIDTH * (tick * spacing - start) / length;

		buffer_printf(plot->out,
			      "<path class='grid' d='M%.1f %dv5'/>"
			      "<text x='%.1f' y='%d' text-anchor='middle'>%g s</text>\n",
			      x, BOTTOM, x, BOTTOM + 19, tick * spacing);
	}
}

static void write_stillness(const struct plot *plot, int index, const char *name, int64_t ns,
			    int height)
{
	double width = (double)WIDTH * ns / (plot->columns->end_ns - plot->columns->start_ns);

	width = fmax(fmin(width, x_of(index) - LEFT), 1);
	if (ns)
		buffer_printf(plot->out,
			      "<rect class='%s' x='%.1f' y='%d' width='%.1f' height='%d'>"
			      "<title>%s of %.*f s</title></rect>\n",
			      name, x_of(index) - width, BOTTOM - height, width, height, name,
			      ns < PAUSE_NS ? 3 : 1, to_ms(ns) / 1000);
}

static void write_interruptions(const struct plot *plot, int index)
{
	const struct column *column = &plot->columns->at[index];

	write_stillness(plot, index, "pause", column->pause_ns, HEIGHT);
	write_stillness(plot, index, "rest", column->rest_ns, REST_HEIGHT);
	if (column->restart)
		buffer_printf(plot->out, "<path class='restart' d='M%d %dv%d'/>\n", x_of(index),
			      TOP, HEIGHT);
}

/* Steps, as wide as the frames were long, through every column's longest and shortest frame. */
static void write_line(const struct plot *plot)
{
	int previous = -1;

	buffer_add(plot->out, "<path class='line' d='");
	for (int i = 0; i < COLUMNS; i++) {
		const struct column *column = &plot->columns->at[i];

		if (column->pause_ns || column->rest_ns || column->restart)
			previous = -1;
		if (!column->timed)
			continue;
		buffer_printf(plot->out, "%c%d %.1fH%dV%.1f", previous < 0 ? 'M' : 'L',
			      x_of(previous < 0 ? i : previous),
			      y_of(plot, to_ms(column->longest_ns)), x_of(i),
			      y_of(plot, to_ms(column->shortest_ns)));
		previous = i;
	}
	buffer_add(plot->out, "'/>\n");
}

static void write_mark(const struct plot *plot, int index, enum mark mark, double y)
{
	const struct column *column = &plot->columns->at[index];
	const struct point *worst = &column->worst[mark];
	int place = hitches_find(plot->hitches, worst->time_ns);

	if (place >= 0)
		buffer_printf(plot->out, "<a href='#" DETAIL_ID "'>", plot->hitches->number, place);
	buffer_printf(plot->out, "<path class='%s' d='M%d %.1f%s'><title>%s: ", links[mark].style,
		      x_of(index), y, links[mark].shape, links[mark].legend);
	buffer_printf(plot->out, "%.1f ms at %.3f s", to_ms(worst->interval_ns),
		      seconds_of(plot, worst->time_ns));
	if (column->marked[mark] > 1)
		buffer_printf(plot->out, ", worst of %" PRIu64, column->marked[mark]);
	buffer_add(plot->out, place >= 0 ? "</title></path></a>\n" : "</title></path>\n");
}

/* Causes that would cover each other are stacked. */
static void write_marks(const struct plot *plot, int index)
{
	const struct column *column = &plot->columns->at[index];
	double taken_y = INFINITY;

	for (int mark = 0; mark < MARK_COUNT; mark++) {
		double y = y_of(plot, to_ms(column->worst[mark].interval_ns));

		if (!column->marked[mark])
			continue;
		if (y > taken_y - MARK_SIZE && y < taken_y + 2 * MARK_SIZE)
			y = taken_y - MARK_SIZE;
		write_mark(plot, index, mark, y);
		taken_y = y;
	}
}

/* The script takes the shape and the words of each @mark from here. Other keys have -1. */
static void write_key(struct buffer *out, int mark, const char *style, const char *shape,
		      const char *label)
{
	buffer_printf(out, mark < 0 ? "<li>" : "<li data-mark='%d'>", mark);
	buffer_printf(out,
		      "<svg viewBox='0 0 24 24' aria-hidden='true'>"
		      "<path class='%s' d='M12 12%s'/></svg>%s</li>\n",
		      style, shape, label);
}

static void write_legend(struct buffer *out, const struct columns *columns)
{
	buffer_add(out, "<ul class='legend'>\n");
	for (int mark = 0; mark < MARK_COUNT; mark++) {
		if (columns->marks & 1 << mark)
			write_key(out, mark, links[mark].style, links[mark].shape,
				  links[mark].legend);
	}
	if (columns->has_rests)
		write_key(out, -1, "rest", "m-8 1h16v8h-16z", "rest: nothing to draw");
	write_key(out, -1, "pause", "m-8-9h16v18h-16z", "pause");
	write_key(out, -1, "restart", "m0-9v18", "display change or missing records");
	buffer_add(out, "</ul>\n");
}

/* With what the script needs to draw a part of it. Its times are in microseconds. */
static void open_plot(const struct plot *plot)
{
	buffer_printf(plot->out,
		      "<div class='scroll'><svg class='plot' viewBox='0 0 %d %d' role='group' "
		      "aria-label='Frame times over the recording' data-area='%d %d %d %d' "
		      "data-us='%" PRId64 " %" PRId64 "' data-scale='%g %g'>\n",
		      LEFT + WIDTH + 22, BOTTOM + 24, LEFT, TOP, WIDTH, HEIGHT,
		      (plot->columns->start_ns - plot->origin_ns) / NS_PER_US,
		      (plot->columns->end_ns - plot->origin_ns) / NS_PER_US,
		      1000 * round_number(plot->low_step), 1000 * round_number(plot->high_step));
}

void plot_write(struct buffer *out, const struct subject *subject)
{
	struct plot plot = { .out = out, .origin_ns = subject->timeline->origin_ns };
	const struct series *series = subject->user_data;

	if (!series)
		return;
	plot.columns = reduce(subject, series);
	plot.hitches = series->hitches;
	buffer_add(out, "<h3>Frame times <small>on a logarithmic scale</small></h3>\n");
	choose_scale(&plot);
	open_plot(&plot);
	write_frame_time_axis(&plot);
	buffer_add(out, "<g class='whole'>\n");
	for (int i = 0; i < COLUMNS; i++)
		write_interruptions(&plot, i);
	write_time_axis(&plot);
	write_line(&plot);
	for (int i = 0; i < COLUMNS; i++)
		write_marks(&plot, i);
	buffer_add(out, "</g></svg></div>\n");
	write_legend(out, plot.columns);
	free(plot.columns);
}
