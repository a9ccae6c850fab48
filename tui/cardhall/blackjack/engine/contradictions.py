"""Rules that cannot stand together. A rule that another only makes idle is no contradiction."""

from collections.abc import Iterator, Sequence

from cardhall.blackjack.engine.paytable import (
    HIGHEST_DEALER,
    LONGEST_HAND,
    LONGEST_NAME,
    MOST_SIDE_BETS,
    Line,
    can_match,
    can_match_up_card,
)
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.core.errors import plain
from cardhall.core.language import Phrase

Clashes = Iterator[tuple[str, Phrase]]
_NO_MATCH = {
    "hand": "no_2_cards",
    "hand+up": "no_3_cards",
    "dealer": "no_dealer_hand",
    "bonus": "no_hand",
}


def contradictions(rules: BlackjackRules) -> Clashes:
    """Each place that is at fault, with the reason."""
    for key, value, others in _needs(rules):
        for other, wanted, met in others:
            if not met:
                yield key, _clash("needs", value=value, other=other, wanted=wanted)
    stakes = rules.stakes
    if stakes.min > stakes.max:
        yield "stakes.min", _clash("min_above_max", min=stakes.min, max=stakes.max)
    if stakes.bankroll < stakes.min:
        yield "stakes.bankroll", _clash("bankroll", bankroll=stakes.bankroll, min=stakes.min)
    yield from _lines(rules, "payout.bonuses", rules.payout.bonuses, "bonus")
    yield from _side_bets(rules)


def _needs(rules: BlackjackRules) -> Iterator[tuple[str, str, list[tuple[str, str, bool]]]]:
    """A key and its value, then each other key with what it must be, and whether it is."""
    dealer, player, payout = rules.dealer, rules.player, rules.payout
    one_hand = ("player.max_hands", "1", player.max_hands == 1)
    if dealer.free_draw != "never":
        # Such a dealer draws until the player is beaten, and would gain by aiming for 22.
        no_push = ("dealer.pushes_on_22", "false", not dealer.pushes_on_22)
        yield "dealer.free_draw", f'"{dealer.free_draw}"', [one_hand, no_push]
    for name, bet in rules.offered.items():
        if bet.cards == "dealer":
            by_rule = ("dealer.free_draw", '"never"', dealer.free_draw == "never")
            yield f"side_bets.{name}.cards", '"dealer"', [by_rule]
    if rules.for_points:
        no_chips = [
            ("payout.blackjack", '"none"', not rules.naturals),
            ("player.double", '"none"', player.double == "none"),
            one_hand,
            ("player.surrender", '"none"', player.surrender == "none"),
            ("payout.bonuses", "[]", not payout.bonuses),
            *((f"side_bets.{name}.lines", "[]", False) for name in rules.offered),
        ]
        yield "stakes.mode", '"points"', no_chips
    if rules.exposed:
        late = ("player.surrender", '"none" / "late"', not player.surrender.startswith("early"))
        yield "dealer.hole_card", '"exposed"', [late]
    if player.rescue:
        yield "player.rescue", "true", [("player.free_doubles", "false", not player.free_doubles)]
    if payout.charlie != "none":
        no_five = ("payout.five_cards", '"none"', payout.five_cards == "none")
        yield "payout.charlie", str(payout.charlie), [no_five]


def _side_bets(rules: BlackjackRules) -> Clashes:
    if len(rules.offered) > MOST_SIDE_BETS:
        yield "side_bets", _clash("many_side_bets", found=len(rules.offered), most=MOST_SIDE_BETS)
        return
    for name, bet in rules.offered.items():
        if not 0 < len(name) <= LONGEST_NAME or plain(name) != name:
            yield "side_bets", _clash("side_bet_id", most=LONGEST_NAME)
        else:
            yield from _lines(rules, f"side_bets.{name}.lines", bet.lines, bet.cards)


def _lines(rules: BlackjackRules, key: str, lines: Sequence[Line], cards: str) -> Clashes:
    """`cards` is a side bet's key of that name, or "bonus"."""
    for number, line in enumerate(lines, 1):
        faults = dict(_bad_keys(line, cards))
        for name, reason in faults.items():
            yield f"{key}[{number}].{name}", reason
        if not faults and not _can_match(rules, line, cards):
            yield f"{key}[{number}]", _clash(_NO_MATCH[cards], name=line.name)


def _bad_keys(line: Line, cards: str) -> Clashes:
    for name, span in {"total": line.total, "count": line.count}.items():
        if isinstance(span, tuple) and span[0] > span[1]:
            yield name, _clash("backwards", low=span[1], high=span[0])
    for name, number in {"matches": line.matches, "suited_matches": line.suited_matches}.items():
        if number is not None and cards != "hand+up":
            yield name, _clash("matches")
    if (
        cards == "hand+up"
        and line.matches is not None
        and line.matches < (line.suited_matches or 0)
    ):
        yield "suited_matches", _clash("suited_matches", most=line.matches)
    if cards == "bonus" and line.dealer_natural is not None:
        yield "dealer_natural", _clash("bonus_natural")
    if cards == "dealer" and line.suits:
        yield "suits", _clash("dealer_suits")
    if cards == "dealer" and line.ranks not in (None, "natural"):
        yield "ranks", _clash("dealer_ranks")


def _can_match(rules: BlackjackRules, line: Line, cards: str) -> bool:
    sizes = range(2, LONGEST_HAND + 1)
    match cards:
        case "hand":
            return can_match(line, [2], range(22))
        case "hand+up":
            return can_match_up_card(line)
        case "bonus":
            return can_match(line, sizes, range(22))
    if line.dealer_natural:
        return can_match(line, [2], range(21, 22))
    if line.ranks and line.dealer_natural is False and rules.naturals:
        return False
    lowest = 0 if rules.payout.five_cards == "twenty-one" else 17
    return can_match(line, sizes, range(lowest, HIGHEST_DEALER + 1))


def _clash(reason: str, /, **values: object) -> Phrase:
    return Phrase(f"blackjack.clash.{reason}", **values)
