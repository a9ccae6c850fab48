"""Rules that cannot stand together. A rule that another only makes idle is no contradiction."""

from collections.abc import Iterator, Sequence

from cardhall.blackjack.engine.paytable import (
    LONGEST_HAND,
    LONGEST_NAME,
    MOST_SIDE_BETS,
    Line,
    can_match,
)
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.core.errors import plain
from cardhall.core.language import Phrase

Clashes = Iterator[tuple[str, Phrase]]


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
    yield from _lines("payout.bonuses", rules.payout.bonuses, None)
    yield from _side_bets(rules)


def _needs(rules: BlackjackRules) -> Iterator[tuple[str, str, list[tuple[str, str, bool]]]]:
    """A key and its value, then each other key with what it must be, and whether it is."""
    dealer, player, payout = rules.dealer, rules.player, rules.payout
    one_hand = ("player.max_hands", "1", player.max_hands == 1)
    if dealer.free_draw != "never":
        # Such a dealer draws until the player is beaten, and would gain by aiming for 22.
        no_push = ("dealer.pushes_on_22", "false", not dealer.pushes_on_22)
        yield "dealer.free_draw", f'"{dealer.free_draw}"', [one_hand, no_push]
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
            yield from _lines(f"side_bets.{name}.lines", bet.lines, bet.size)


def _lines(key: str, lines: Sequence[Line], size: int | None) -> Clashes:
    """A side bet has `size` cards. A bonus has those of any hand that is not bust."""
    sizes, highest = ([size], 30) if size else (range(2, LONGEST_HAND + 1), 21)
    for number, line in enumerate(lines, 1):
        spans = {"total": line.total, "count": line.count}
        backwards = {k: v for k, v in spans.items() if isinstance(v, tuple) and v[0] > v[1]}
        for name, (high, low) in backwards.items():
            yield f"{key}[{number}].{name}", _clash("backwards", low=low, high=high)
        if not backwards and not can_match(line, sizes, highest):
            reason = _clash(f"no_{size}_cards" if size else "no_hand", name=line.name)
            yield f"{key}[{number}]", reason


def _clash(reason: str, /, **values: object) -> Phrase:
    return Phrase(f"blackjack.clash.{reason}", **values)
