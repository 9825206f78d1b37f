/* SPDX-License-Identifier: MIT */
/*
 * The page's one script, which zooms into plots. It is the same in every page, takes only numbers
 * and our own words from it, and makes no markup from text. The page reads without it.
 */
#ifndef CLI_VIEW_SCRIPT_H
#define CLI_VIEW_SCRIPT_H

extern const char html_script[], html_script_hash[];

#endif
