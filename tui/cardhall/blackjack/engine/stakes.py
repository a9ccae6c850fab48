"""Which bets are allowed, and what each seat brings to a round."""

from collections.abc import Sequence

from cardhall.blackjack.engine.events import Stake
from cardhall.blackjack.engine.legality import refused
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.core.errors import IllegalMove, quoted
from cardhall.core.game import Deal, Spot
from cardhall.core.language import Phrase, named
from cardhall.core.money import CHIP, chips, format_chips


def seat_counts(rules: BlackjackRules) -> range:
    """A dealer who draws against the player can face only one."""
    return range(1, 8 if rules.dealer.free_draw == "never" else 2)


def most_spots(rules: BlackjackRules) -> int:
    return min(rules.stakes.max_spots, seat_counts(rules)[-1])


def wager_refusal(
    rules: BlackjackRules, spots: Sequence[Spot], bankroll: int | None
) -> Phrase | None:
    """Why one person may not play these spots; `None` if they may."""
    if not 1 <= len(spots) <= most_spots(rules):
        return refused("spots", found=len(spots), count=most_spots(rules))
    if reason := next(filter(None, (_spot_refusal(rules, spot) for spot in spots)), None):
        return reason
    staked = sum(spot.staked for spot in spots)
    if bankroll is not None and not rules.for_points and chips(staked) > bankroll:
        return refused("bet_chips", bet=staked, bankroll=format_chips(bankroll))
    return None


def stakes_of(deal: Deal[BlackjackRules]) -> list[Stake]:
    """Raises `IllegalMove`. A round for points is worth one chip."""
    rules = deal.rules
    bets = deal.bets or ([0] if rules.for_points else [])
    if len(bets) not in (allowed := seat_counts(rules)):
        raise IllegalMove(refused("seats", found=len(bets), count=allowed[-1]))
    bankrolls = [None] * len(bets) if deal.bankrolls is None else deal.bankrolls
    side_bets, owners = deal.side_bets or [{}] * len(bets), deal.owners or range(len(bets))
    for key, given in {"bankrolls": bankrolls, "side_bets": side_bets, "owners": owners}.items():
        if len(given) != len(bets):
            raise IllegalMove(refused("for_each_bet", key=key, count=len(bets)))
    spots: dict[int, list[Spot]] = {}
    for seat, owner in enumerate(owners):
        if owner != seat and owner not in spots:
            raise IllegalMove(refused("owner", seat=seat + 1, found=owner + 1))
        if bankrolls[seat] != bankrolls[owner]:
            raise IllegalMove(refused("one_bankroll", seat=seat + 1, owner=owner + 1))
        spots.setdefault(owner, []).append(Spot(bets[seat], dict(side_bets[seat])))
    for owner, own in spots.items():
        if reason := wager_refusal(rules, own, bankrolls[owner]):
            raise IllegalMove(reason)
    if rules.for_points:
        return [Stake(CHIP, None, owner) for owner in owners]
    return [
        Stake(chips(bet), bankroll, owner, {name: chips(n) for name, n in beside.items()})
        for bet, bankroll, owner, beside in zip(bets, bankrolls, owners, side_bets, strict=True)
    ]


def _spot_refusal(rules: BlackjackRules, spot: Spot) -> Phrase | None:
    stakes, bet = rules.stakes, spot.bet
    if rules.for_points:
        return refused("no_bets") if bet or spot.side_bets else None
    if not stakes.min <= bet <= stakes.max or (bet - stakes.min) % stakes.step:
        return refused("limits", bet=bet, min=stakes.min, max=stakes.max, step=stakes.step)
    for name, amount in spot.side_bets.items():
        if (offered := rules.offered.get(name)) is None:
            reason = "unknown_side_bet" if rules.offered else "no_side_bets"
            return refused(reason, found=quoted(name), known=", ".join(rules.offered))
        if not 1 <= amount <= offered.max:
            return refused("side_limits", name=named(offered.name), bet=amount, max=offered.max)
    return None
