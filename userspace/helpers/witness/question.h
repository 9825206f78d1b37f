/* SPDX-License-Identifier: MIT */
/* What presentstat-witness is asked on its starter's socket. The answer is a bool. */
#ifndef RELAY_WITNESS_QUESTION_H
#define RELAY_WITNESS_QUESTION_H

#include <sys/types.h>

struct question {
	int number;
	pid_t sender;
};

#endif
