// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>

#include "cli/analysis/samples.h"
#include "cli/util/buffer.h"
#include "common/units.h"

void samples_add(struct samples *samples, int64_t ns)
{
	samples->values =
		array_grow(samples->values, samples->count, &samples->capacity, sizeof(ns));
	samples->values[samples->count++] = ns;
}

void samples_free(struct samples *samples)
{
	free(samples->values);
	*samples = (struct samples){};
}

/* Puts the value of @rank in its place, with no larger one before it and no smaller one after. */
static void select_rank(int64_t *values, ptrdiff_t low, ptrdiff_t high, ptrdiff_t rank)
{
	while (low < high) {
		int64_t pivot = values[low + random() % (high - low + 1)];
		ptrdiff_t left = low, right = high;

		while (left <= right) {
			while (values[left] < pivot)
				left++;
			while (values[right] > pivot)
				right--;
			if (left <= right) {
				int64_t moved = values[left];

				values[left++] = values[right];
				values[right--] = moved;
			}
		}
		if (right < rank)
			low = left;
		if (rank < left)
			high = right;
	}
}

static double mean_ms(const int64_t *values, size_t count)
{
	double sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += values[i];
	return count ? sum / count / NS_PER_MS : NAN;
}

/* Call it for rising shares, since each call leaves those before *@settled alone. */
static double percentile(struct samples *samples, size_t *settled, unsigned int per_mille)
{
	size_t rank = (samples->count * per_mille - 1) / 1000;

	select_rank(samples->values, *settled, samples->count - 1, rank);
	*settled = rank;
	return (double)samples->values[rank] / NS_PER_MS;
}

struct spread samples_spread(struct samples *samples)
{
	struct spread spread = { 0, NAN, NAN, NAN, NAN, NAN, NAN, NAN };
	size_t count = samples->count, settled = 0;

	if (!count)
		return spread;
	spread.count = count;
	spread.mean = mean_ms(samples->values, count);
	spread.p50 = percentile(samples, &settled, 500);
	spread.p95 = percentile(samples, &settled, 950);
	spread.p99 = percentile(samples, &settled, 990);
	spread.longest_1 = mean_ms(samples->values + settled + 1, count - settled - 1);
	percentile(samples, &settled, 999);
	spread.longest_01 = mean_ms(samples->values + settled + 1, count - settled - 1);
	spread.max = percentile(samples, &settled, 1000);
	return spread;
}
