// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/param.h>

#include "common/units.h"
#include "pacing/interval.h"
#include "pacing/lead.h"

#define SNAP 0.02
#define SAME_RATE 0.001

static uint32_t refreshes_in(const struct ps_grid *grid, int64_t length_ns)
{
	return MAX(ps_nearest(length_ns / grid->mode_period_ns), 1);
}

static bool snaps(const struct ps_grid *grid, int64_t length_ns)
{
	double ratio = length_ns / (refreshes_in(grid, length_ns) * grid->mode_period_ns);

	return ratio >= 1 - SNAP && ratio <= 1 + SNAP;
}

bool ps_length_is_valid(const struct ps_grid *grid, const struct ps_settings *settings)
{
	if (settings->length_ns > PRESENTSTAT_MAX_LENGTH_US * NS_PER_US)
		return false;
	if (grid->rate_guessed || (settings->flags & PS_INTERVAL_ANY_RATE))
		return settings->length_ns;
	if (grid->kind == PRESENTSTAT_GRID_VARIABLE)
		return settings->length_ns >= (1 - SNAP) * grid->mode_period_ns;
	return snaps(grid, settings->length_ns);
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
	       !(settings->flags & ~(PRESENTSTAT_INTERVAL_60FPS_PLUS | PS_INTERVAL_ANY_RATE)) &&
	       settings->offset_us * NS_PER_US < settings->length_ns;
}

/* Returns 0 if the length is kept on average. So is one that was set for another display. */
static uint32_t whole_refreshes(const struct ps_grid *grid, int64_t length_ns, bool any_rate,
				int64_t stretch_ns)
{
	uint32_t needed = (uint32_t)(stretch_ns / grid->period_ns) + 1;

	if (!any_rate && (snaps(grid, length_ns) || length_ns < grid->period_ns))
		return MAX(refreshes_in(grid, length_ns), needed);
	return stretch_ns > length_ns ? needed : 0;
}

void ps_settings_resolve(const struct ps_settings *settings, const struct ps_grid *grid,
			 int64_t stretch_ns, struct presentstat_pacing *pacing)
{
	/* With a ceiling, auto mode begins from the display's own rate. */
	bool fastest = settings->max_period && !grid->rate_guessed &&
		       (settings->flags & PRESENTSTAT_INTERVAL_60FPS_PLUS);
	bool any_rate = !fastest && (settings->flags & PS_INTERVAL_ANY_RATE);
	int64_t length_ns = fastest ? 0 : settings->length_ns;
	double least_ns = grid->rate_guessed || any_rate ? 0 : grid->period_ns, interval_ns;
	uint32_t refreshes = 0;

	stretch_ns = settings->max_period ? stretch_ns : 0;
	if (grid->kind != PRESENTSTAT_GRID_VARIABLE)
		refreshes = whole_refreshes(grid, length_ns, any_rate, stretch_ns);
	interval_ns =
		refreshes ? refreshes * grid->period_ns : MAX(MAX(length_ns, stretch_ns), least_ns);
	*pacing = (struct presentstat_pacing){
		.interval_ns = ps_nearest(interval_ns),
		.offset_ns =
			(int64_t)(interval_ns * settings->offset_us * 1e3 / settings->length_ns),
		.refreshes = refreshes,
		.period = settings->period,
		.flags = settings->flags & ~PS_INTERVAL_ANY_RATE,
		.grid = grid->kind,
	};
}

bool ps_is_other_rate(const struct ps_settings *settings, const struct presentstat_pacing *pacing)
{
	int64_t longer_ns = pacing->interval_ns - settings->length_ns;

	return (settings->flags & PRESENTSTAT_INTERVAL_60FPS_PLUS ? longer_ns : llabs(longer_ns)) >
	       SAME_RATE * settings->length_ns;
}

int64_t ps_pacing_shortest_ns(const struct presentstat_pacing *pacing, const struct ps_grid *grid)
{
	if (pacing->refreshes || grid->rate_guessed)
		return pacing->interval_ns;
	if (grid->kind == PRESENTSTAT_GRID_VARIABLE)
		return MAX(pacing->interval_ns, (int64_t)grid->period_ns);
	return MAX((int64_t)(pacing->interval_ns / grid->period_ns), 1) * grid->period_ns;
}

void ps_pacing_set_lead(struct presentstat_pacing *pacing, const struct ps_grid *grid,
			int64_t lead_ns, uint32_t max_period)
{
	int64_t step_ns = ps_pacing_shortest_ns(pacing, grid);

	lead_ns = MIN(lead_ns, max_period * step_ns);
	pacing->period = (lead_ns - 1) / step_ns + 1;
	pacing->offset_ns = pacing->period * pacing->interval_ns - lead_ns;
}

int ps_list_lengths(const struct ps_grid *grid, uint32_t *lengths_us, size_t capacity)
{
	size_t count = (size_t)(PRESENTSTAT_MAX_LENGTH_US * 1e3 / grid->mode_period_ns + 1e-6);

	for (size_t i = 0; i < MIN(count, capacity); i++)
		lengths_us[i] = (uint32_t)((i + 1) * grid->mode_period_ns / 1e3 + 0.5);
	return count;
}
