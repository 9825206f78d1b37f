/* SPDX-License-Identifier: MIT */
/* Where and when a recording was made, for whoever is sent its report. Either may be empty. */
#ifndef CLI_VIEW_SETTING_H
#define CLI_VIEW_SETTING_H

#include "cli/view/sentence.h"

struct sentence about_machine(const struct timeline *timeline);
struct sentence about_window(const struct window_facts *facts);

#endif
