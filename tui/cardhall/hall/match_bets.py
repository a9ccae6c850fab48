"""How a bot bets in a match: to finish first, whatever that does to its average."""

from collections.abc import Sequence

from cardhall.core.game import Limits

# Until this share of the hands is left, a bot that is behind waits for the others to lose.
END_GAME = 1 / 3


def match_bet(
    limits: Limits, own: int, rivals: Sequence[tuple[int, int | None]], left: int, hands: int
) -> int:
    """Amounts are whole chips. Each rival has a total, and a bet if that is showing.

    `left` counts this hand. Hands at one table mostly win or lose together, so a leader copies
    the nearest rival's bet, and a bot that is behind bets enough to pass the leader if both win.
    """
    best, their_bet = max(rivals, key=lambda rival: rival[0], default=(0, None))
    lead, shown = own - best, their_bet or limits.min
    if lead > 0:
        # On the last hand it may also stake what it can lose and still be ahead.
        wanted = max(shown, lead - limits.step if left == 1 else 0)
    elif left > max(hands * END_GAME, 1):
        wanted = limits.min
    else:
        wanted = shown - lead + limits.step
    steps = (min(wanted, own, limits.max) - limits.min) // limits.step
    return limits.min + limits.step * max(steps, 0)
