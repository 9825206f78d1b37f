// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "pacing/interval.h"
#include "pacing/lead.h"

#define SNAP 0.02

static uint32_t refreshes_in(const struct ps_grid *grid, uint32_t length_us)
{
	uint32_t refreshes = (uint32_t)(length_us * 1e3 / grid->mode_period_ns + 0.5);

	return MAX(refreshes, 1);
}

bool ps_length_is_valid(const struct ps_grid *grid, uint32_t length_us)
{
	double ratio = length_us * 1e3 / (refreshes_in(grid, length_us) * grid->mode_period_ns);

	if (length_us > PRESENTSTAT_MAX_LENGTH_US)
		return false;
	if (grid->rate_guessed)
		return length_us;
	if (grid->kind == PRESENTSTAT_GRID_VARIABLE)
		return length_us * 1e3 >= (1 - SNAP) * grid->mode_period_ns;
	return ratio >= 1 - SNAP && ratio <= 1 + SNAP;
}

static bool is_valid_period(uint32_t period)
{
	return period >= 1 && period <= PRESENTSTAT_MAX_PERIOD;
}

bool ps_settings_are_valid(const struct ps_settings *settings)
{
	if ((settings->miss_rate || settings->max_period) &&
	    !(settings->miss_rate >= PS_LEAD_LEAST_MISS_RATE &&
	      settings->miss_rate <= PS_LEAD_MOST_MISS_RATE &&
	      is_valid_period(settings->max_period)))
		return false;
	return is_valid_period(settings->period) &&
	       !(settings->flags & ~PRESENTSTAT_INTERVAL_60FPS_PLUS) &&
	       settings->offset_us < settings->length_us;
}

void ps_settings_resolve(const struct ps_settings *settings, const struct ps_grid *grid,
			 int64_t stretch_ns, struct presentstat_pacing *pacing)
{
	bool variable = grid->kind == PRESENTSTAT_GRID_VARIABLE;
	/* With a ceiling, auto mode begins from the display's own rate. */
	bool fastest = settings->max_period && (settings->flags & PRESENTSTAT_INTERVAL_60FPS_PLUS);
	uint32_t length_us = fastest ? 0 : settings->length_us, refreshes = 0;
	double least_ns = grid->rate_guessed && length_us ? 0 : grid->period_ns, interval_ns;

	stretch_ns = settings->max_period ? stretch_ns : 0;
	if (!variable)
		refreshes = MAX(refreshes_in(grid, length_us),
				(uint32_t)(stretch_ns / grid->period_ns) + 1);
	interval_ns = variable ? MAX(MAX(length_us * 1e3, stretch_ns), least_ns) :
				 refreshes * grid->period_ns;
	*pacing = (struct presentstat_pacing){
		.interval_ns = (int64_t)(interval_ns + 0.5),
		.offset_ns = (int64_t)(interval_ns * settings->offset_us / settings->length_us),
		.refreshes = refreshes,
		.period = settings->period,
		.flags = settings->flags,
		.grid = grid->kind,
	};
}

void ps_pacing_set_lead(struct presentstat_pacing *pacing, int64_t lead_ns, uint32_t max_period)
{
	lead_ns = MIN(lead_ns, max_period * pacing->interval_ns);
	pacing->period = (lead_ns - 1) / pacing->interval_ns + 1;
	pacing->offset_ns = pacing->period * pacing->interval_ns - lead_ns;
}

int ps_list_lengths(const struct ps_grid *grid, uint32_t *lengths_us, size_t capacity)
{
	size_t count = (size_t)(PRESENTSTAT_MAX_LENGTH_US * 1e3 / grid->mode_period_ns + 1e-6);

	for (size_t i = 0; i < MIN(count, capacity); i++)
		lengths_us[i] = (uint32_t)((i + 1) * grid->mode_period_ns / 1e3 + 0.5);
	return count;
}
