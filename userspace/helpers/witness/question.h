/* SPDX-License-Identifier: MIT */
/* What presentstat-witness is asked on its starter's socket. The answer is a bool. */
#ifndef RELAY_WITNESS_QUESTION_H
#define RELAY_WITNESS_QUESTION_H

#include <sys/types.h>

/*
 * As a number, it gets no answer: until the next question, the starter is sent SIGCONT whenever
 * the process @sender is not stopped. A @sender of 0 only ends that.
 */
#define QUESTION_WAKE 0

struct question {
	int number;
	pid_t sender;
};

#endif
