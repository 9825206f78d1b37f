// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdio.h>

#include "cli/cmd/doctor/findings.h"
#include "cli/util/text.h"

#define LINE_SIZE 512

static void print(const char *label, const char *format, va_list arguments)
{
	char line[LINE_SIZE], printable[LINE_SIZE];

	vsnprintf(line, sizeof(line), format, arguments);
	text_printable(printable, sizeof(printable), line);
	printf("%-9s%s\n", label, printable);
}

void found_ok(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print("ok", format, arguments);
	va_end(arguments);
}

void found_hint(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print("hint", format, arguments);
	va_end(arguments);
}

void found_problem(struct findings *findings, const char *format, ...)
{
	va_list arguments;

	findings->problems++;
	va_start(arguments, format);
	print("problem", format, arguments);
	va_end(arguments);
}

void found_unknown(struct findings *findings, const char *format, ...)
{
	va_list arguments;

	findings->unknowns++;
	va_start(arguments, format);
	print("unknown", format, arguments);
	va_end(arguments);
}

void advise(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print("", format, arguments);
	va_end(arguments);
}

bool conclude(const struct findings *findings)
{
	if (findings->problems)
		printf("\nFound %u problem%s.\n", findings->problems,
		       findings->problems == 1 ? "" : "s");
	else if (findings->unknowns)
		puts("\nFound no problem, but could not check everything.");
	else
		puts("\npresentstat is ready.");
	return !findings->problems && !findings->unknowns;
}
