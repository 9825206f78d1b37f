// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>

#include "cli/live/cards.h"
#include "cli/util/message.h"

static void explain(unsigned int card, int error)
{
	switch (error) {
	case -ENOPKG:
		message("the presentstat kernel module is not loaded");
		remedy("Load it with 'sudo modprobe presentstat'. If it is not installed,");
		remedy("run 'sudo make install' in its source tree, or 'sudo make load' for a trial.");
		remedy("'presentstat doctor' finds what stands in the way.");
		break;
	case -EACCES:
	case -EPERM:
		message("no permission to open " NODE_DIRECTORY "/card%u", card);
		remedy("Run this with sudo, or join the group video and log in again.");
		remedy("'presentstat doctor' finds what stands in the way.");
		break;
	case -EDQUOT:
		message("cannot open card %u: you have too many of presentstat's nodes open", card);
		remedy("Close a program that uses them; 'fuser -v " NODE_DIRECTORY
		       "/*' lists those.");
		break;
	case -ENODEV:
		message("no such card: %u", card);
		remedy("Run 'presentstat list' to see the cards.");
		break;
	case -ENXIO:
		message("card %u drives no displays, or " NODE_DIRECTORY
			"/card%u is not in this /dev",
			card, card);
		remedy("Run 'presentstat list' to see the cards.");
		remedy("A container needs the node passed in.");
		break;
	default:
		message("cannot open card %u: %s", card, presentstat_strerror(error));
	}
}

/* Returns the link that holds card @number, or would. */
static struct card **find_link(struct cards *cards, unsigned int number)
{
	struct card **link = &cards->first;

	while (*link && (*link)->info->card < number)
		link = &(*link)->next;
	return link;
}

static int ensure_open(struct cards *cards, unsigned int number)
{
	struct card **link = find_link(cards, number);
	struct card *card;
	int error;

	if (*link && (*link)->info->card == number)
		return 0;
	error = card_open(number, &cards->selection, &card);
	if (error)
		return error;
	if (!card->crtc_count) {
		card_close(card);
		return 0;
	}
	card->next = *link;
	*link = card;
	return 0;
}

static struct refusal continue_refusal(const struct cards *cards, unsigned int card, int error)
{
	for (size_t i = 0; i < cards->refusal_count; i++) {
		if (cards->refusals[i].card == card && cards->refusals[i].error == error)
			return cards->refusals[i];
	}
	return (struct refusal){ .card = card, .error = error, .since_ns = presentstat_now_ns() };
}

static int scan(struct cards *cards)
{
	unsigned int numbers[CARDS_MAX];
	struct refusal refusals[CARDS_MAX];
	int count = presentstat_list_cards(numbers, CARDS_MAX);
	size_t refused = 0;

	for (int i = 0; i < count && i < CARDS_MAX; i++) {
		int error;

		if (cards->selection.one_card && cards->selection.card != numbers[i])
			continue;
		error = ensure_open(cards, numbers[i]);
		if (error && error != -ENODEV)
			refusals[refused++] = continue_refusal(cards, numbers[i], error);
	}
	memcpy(cards->refusals, refusals, refused * sizeof(refusals[0]));
	cards->refusal_count = refused;
	return count < 0 ? count : 0;
}

void cards_rescan(struct cards *cards)
{
	scan(cards);
}

void cards_report_refusals(struct cards *cards, int64_t patience_ns)
{
	for (size_t i = 0; i < cards->refusal_count; i++) {
		struct refusal *refusal = &cards->refusals[i];

		if (refusal->reported || presentstat_now_ns() - refusal->since_ns < patience_ns)
			continue;
		explain(refusal->card, refusal->error);
		refusal->reported = true;
	}
}

static bool explain_no_match(struct cards *cards)
{
	const struct selection *selection = &cards->selection;
	/* A card that is not listed was never tried, and only the attempt tells why. */
	int error = selection->one_card ? ensure_open(cards, selection->card) : 0;

	if (cards->first)
		return true;
	if (error) {
		explain(selection->card, error);
		return false;
	}
	if (selection->connector)
		message("no CRTC drives %s", selection->connector);
	else if (!selection->crtc_id)
		message("card %u has no CRTCs", selection->card);
	else if (selection->one_card)
		message("no such CRTC on card %u: %u", selection->card, selection->crtc_id);
	else
		message("no such CRTC: %u", selection->crtc_id);
	remedy("Run 'presentstat list' to see the CRTCs and their ids.");
	return false;
}

bool cards_open(struct cards *cards, const struct selection *selection)
{
	int error;

	*cards = (struct cards){ .selection = *selection };
	error = scan(cards);
	if (error == -ENOPKG)
		explain(0, error);
	else if (error)
		message("cannot list the cards: %s", presentstat_strerror(error));
	if (error)
		return false;
	cards_report_refusals(cards, 0);
	if (cards->first)
		return true;
	if (cards->refusal_count)
		return false;
	if (selection_names_displays(selection))
		return explain_no_match(cards);
	message("the module is loaded, but no graphics card has a CRTC");
	return true;
}

void cards_remove(struct cards *cards, struct card *card)
{
	*find_link(cards, card->info->card) = card->next;
	card_close(card);
}

void cards_close(struct cards *cards)
{
	while (cards->first) {
		struct card *card = cards->first;

		cards->first = card->next;
		card_close(card);
	}
}
