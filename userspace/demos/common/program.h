/* SPDX-License-Identifier: MIT */
/* Arguments, signals and errors of the examples that drive a display. */
#ifndef EXAMPLES_PROGRAM_H
#define EXAMPLES_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>

#define EXIT_USAGE 2
/* Signals do not end the library's waits, so wait in slices and look between them. */
#define WAIT_SLICE_NS 100000000

/* Exits with EXIT_USAGE unless @text is a whole number in the range. */
uint32_t parse_number(const char *option, const char *text, uint32_t least, uint32_t most);

void catch_signals(void);
bool interrupted(void);
/* Whether a wait that gave @result should go on for another slice. */
bool keep_waiting(int result);
/* Returns early only if interrupted. */
void sleep_until(int64_t time_ns);

/* Says what @result of the queue or pacer means, unless all is well. Returns an exit status. */
int explain(int result);

#endif
