// SPDX-License-Identifier: MIT
#include <curses.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#include <wchar.h>

#include "cli/cmd/top/screen.h"
#include "cli/view/graph.h"
#include "common/units.h"

#define KEY_CONTROL_L ('L' & 0x1f)
#define ESCAPE_DELAY_MS 50
#define KEYS "q quit  r reset"
/* With "  a all" or "  a fit". */
#define KEYS_WIDTH ((int)strlen(KEYS) + 7)
/* "more ↓" */
#define HINT_WIDTH 6

static volatile sig_atomic_t stopping;
/* The page's line at the top of the screen, and how many there was room for. */
static int first_line, page_rows;
static bool wants_all;
/* What curses holds for the first rows. Few change, and handing one over again is dear. */
static struct page drawn;

static void stop(int number)
{
	(void)number;
	stopping = true;
}

static void restore(void)
{
	endwin();
	page_free(&drawn);
}

bool screen_is_available(void)
{
	return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
}

bool screen_open(void)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };

	for (size_t i = 0; i < COUNT_OF(signals); i++)
		sigaction(signals[i], &(struct sigaction){ .sa_handler = stop }, NULL);
	/* All of our output is UTF-8, also where sudo or ssh has dropped the user's locale. */
	setlocale(LC_CTYPE, "C.UTF-8");
	if (!newterm(NULL, stdout, stdin) || atexit(restore) || !tigetstr("cup")) {
		message("TERM does not name a known terminal that can move its cursor");
		remedy("Set it, for example TERM=xterm-256color, or use 'presentstat stats'.");
		return false;
	}
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, true);
	nodelay(stdscr, true);
	leaveok(stdscr, true);
	set_escdelay(ESCAPE_DELAY_MS);
	start_color();
	use_default_colors();
	init_pair(TONE_GOOD, COLOR_GREEN, -1);
	init_pair(TONE_WARNING, COLOR_YELLOW, -1);
	init_pair(TONE_BAD, COLOR_RED, -1);
	return true;
}

int screen_width(void)
{
	return COLS;
}

static attr_t attributes_of(enum tone tone)
{
	static const attr_t attributes[] = {
		[TONE_PLAIN] = A_NORMAL,
		[TONE_HEADING] = A_BOLD,
		[TONE_GOOD] = COLOR_PAIR(TONE_GOOD),
		[TONE_WARNING] = COLOR_PAIR(TONE_WARNING),
		[TONE_BAD] = COLOR_PAIR(TONE_BAD) | A_BOLD,
		[TONE_FOOTER] = A_REVERSE,
	};

	return attributes[tone];
}

/* Cuts the line at the screen's edge, where curses would wrap it. */
static void draw_line(int row, const struct page_line *line)
{
	wchar_t text[PAGE_LINE_SIZE];
	ssize_t length = mbstowcs(text, line->text, COUNT_OF(text));
	int fitting, width = 0;

	for (fitting = 0; fitting < length; fitting++) {
		if (wcwidth(text[fitting]) < 0)
			text[fitting] = L'\ufffd';
		width += wcwidth(text[fitting]);
		if (width > COLS)
			break;
	}
	move(row, 0);
	clrtoeol();
	attrset(attributes_of(line->tone));
	addnwstr(text, fitting);
}

/* Call it for each row in turn, from the top. */
static void update_line(size_t row, const struct page_line *line)
{
	if (row == drawn.count)
		page_add(&drawn, TONE_PLAIN, " ");
	else if (drawn.lines[row].tone == line->tone && !strcmp(drawn.lines[row].text, line->text))
		return;
	drawn.lines[row] = *line;
	draw_line(row, line);
}

/* The keys, with room for a hint at their right, and the legend. The caller frees it. */
static struct page new_footer(bool is_whole)
{
	struct page footer = { .width = COLS };

	page_add(&footer, TONE_FOOTER, KEYS "%s",
		 wants_all ? "  a fit" :
		 is_whole  ? "" :
			     "  a all");
	if (KEYS_WIDTH + (int)strlen(" | " GRAPH_LEGEND " ") + HINT_WIDTH <= COLS) {
		page_append(&footer, " | " GRAPH_LEGEND);
	} else {
		page_add(&footer, TONE_FOOTER, GRAPH_LEGEND);
		page_fold(&footer, 0);
	}
	/* A few rows are better spent on the page than on its footer. */
	if ((int)footer.count > LINES / 3)
		footer.count = LINES > 1;
	return footer;
}

int screen_rows(void)
{
	struct page footer = new_footer(true);
	int rows = LINES - (int)footer.count;

	page_free(&footer);
	return wants_all ? 0 : rows;
}

/* The keys' row ends with @hint, if there is one. */
static void update_footer(int row, const struct page *footer, const char *hint)
{
	for (size_t i = 0; i < footer->count; i++, hint = "") {
		int width = MAX(MIN(COLS, PAGE_LINE_SIZE / 2) - (hint[0] ? HINT_WIDTH : 0), 0);
		struct page_line line = { .tone = TONE_FOOTER };

		snprintf(line.text, sizeof(line.text), "%-*.*s%s", width, width,
			 footer->lines[i].text, hint);
		update_line(row + i, &line);
	}
}

void screen_show(const struct page *page, bool is_whole)
{
	static const struct page_line blank;
	struct page footer = new_footer(is_whole);
	int rows = LINES - (int)footer.count, count = (int)page->count;
	const char *hint;

	page_rows = rows;
	first_line = MAX(MIN(first_line, count - rows), 0);
	for (int row = 0; row < rows; row++)
		update_line(row,
			    first_line + row < count ? &page->lines[first_line + row] : &blank);
	hint = first_line + rows < count ? "more ↓" : "more ↑";
	update_footer(rows, &footer, count > rows ? hint : "");
	page_free(&footer);
	refresh();
}

static enum request scroll_by(int distance)
{
	first_line = MAX(first_line + distance, 0);
	return REQUEST_REDRAW;
}

static enum request take_key(int key)
{
	switch (key) {
	case 'q':
		return REQUEST_QUIT;
	case 'r':
		return REQUEST_RESET;
	case 'a':
		wants_all = !wants_all;
		return REQUEST_REDRAW;
	case KEY_UP:
		return scroll_by(-1);
	case KEY_DOWN:
		return scroll_by(1);
	case KEY_PPAGE:
		return scroll_by(-page_rows);
	case KEY_NPAGE:
		return scroll_by(page_rows);
	case KEY_CONTROL_L:
	case KEY_RESIZE:
		drawn.count = 0;
		clearok(curscr, true);
		return REQUEST_REDRAW;
	default:
		return REQUEST_NONE;
	}
}

enum request screen_request(short input_events)
{
	enum request request = REQUEST_NONE;

	/* A signal that came just before the wait is noticed after it, which is soon enough. */
	if (stopping || (input_events & ~POLLIN))
		return REQUEST_QUIT;
	for (int key = getch(); key != ERR; key = getch()) {
		enum request asked = take_key(key);

		/* What is typed after that is the shell's. */
		if (asked == REQUEST_QUIT)
			return asked;
		request = MAX(request, asked);
	}
	return request;
}
