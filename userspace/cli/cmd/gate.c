// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "cli/cmd/gate.h"
#include "cli/view/verdict.h"

#define FAILED "the gate failed: "

enum health option_health(const char *command)
{
	for (enum health health = HEALTH_UNEVEN; health <= HEALTH_STUTTERING; health++) {
		if (!strcasecmp(optarg, name_of(health_names, health)))
			return health;
	}
	exit_usage(command, "--fail-on takes uneven or stuttering, not '%s'", optarg);
}

int pass_gate(struct analysis *analysis, enum health fail_on)
{
	const struct subject *worst_subject = NULL;
	enum health worst = HEALTH_UNKNOWN;

	/* In a log that takes both streams, the reason should follow the report. */
	fflush(stdout);
	/* A compositor's health says nothing of a program that was not seen. */
	if (analysis->unseen && analysis->unseen != UNSEEN_NO_SERVER &&
	    !selection_names_displays(&analysis->scope.selection)) {
		message(FAILED "no frame was seen in a window of the program");
		return EXIT_GATE_FAILED;
	}
	for (size_t i = 0; i < analysis->count; i++) {
		struct summary summary;

		if (!subject_is_listed(analysis->subjects[i]))
			continue;
		summarise(analysis->subjects[i], &summary);
		if (summary.health > worst) {
			worst = summary.health;
			worst_subject = analysis->subjects[i];
		}
	}
	if (!worst_subject)
		message(FAILED "nothing could be judged");
	else if (worst >= fail_on)
		message(FAILED "%s is %s", subject_title(worst_subject).text,
			name_of(health_names, worst));
	else
		return EXIT_SUCCESS;
	return EXIT_GATE_FAILED;
}
