"""What each of the player's hands gets by standing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardhall.blackjack import counting
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.odds import dealer
from cardhall.blackjack.odds.hands import BUST, CARD_VALUES, CARDS, NATURAL, SIZE, Floats, Ints
from cardhall.blackjack.odds.holdings import Draws, holdings_of, suit_shares
from cardhall.blackjack.odds.position import most_cards
from cardhall.blackjack.odds.shoe import Composition
from cardhall.core.cards import Card

# OpenBLAS shares a product of more multiplications than this among threads, which for ours only
# costs time, and takes cores from the other tables.
_ONE_THREAD = 2**18
# So many rows of chances stay in the processor's cache.
_ROWS = 96


class Standing(NamedTuple):
    """Weighted; by hand, case and up."""

    returns: Floats
    wins: Floats | None
    """The chance of a win, under rules that can pay more for one than a loss would cost."""


class _Alike(NamedTuple):
    """Hands of the player's that every hand of the dealer's treats the same."""

    hands: Ints
    ends: Ints
    worth: Floats
    """By the dealer's hand and up."""
    chances: Floats
    """By the player's hand and the dealer's."""


class Showdown:
    """Every hand that can grow from `start` against the dealer, who shows one of some ups.

    `counts` has the shoe's number of cards of each value, those of `start` and the up among them;
    `None` is the infinite deck. `tens` has its number of each rank of ten, without them.
    The cards `suited` are out of it, and say which suits are left.
    """

    def __init__(
        self,
        rules: BlackjackRules,
        counts: Sequence[float] | None,
        tens: Sequence[int],
        ups: tuple[int, ...],
        start: int,
        suited: Sequence[Card] = (),
    ) -> None:
        self.rules = rules
        infinite = counts is None
        self.shoe = shoe = Composition(counts or counting.one_deck(rules), infinite=infinite)
        # A hand that starts with a ten has room for only one more.
        depletes = not (infinite or CARDS[start, 9])
        suits = suit_shares(rules.decks, suited)
        self.draws = Draws(holdings_of(rules.payout.bonuses), tens, suits, depletes=depletes)
        self.ups = ups
        self._up_values = np.array([np.repeat(CARD_VALUES, CARDS[up, :10]) for up in ups])
        self._may_be_natural = dealer.may_be_natural(rules, ups)
        wins = bool(rules.player.free_doubles or rules.player.free_splits or rules.payout.bonuses)
        self._columns = len(ups) * (1 + wins)
        found = (CARDS[start] <= CARDS).all(axis=1) & (SIZE >= 2) & (most_cards(rules) >= SIZE)
        self.hands: Ints = np.flatnonzero(found & shoe.holds(CARDS))
        self._groups: list[_Alike] = []
        strengths = dealer.strengths(rules)[self.hands]
        parts = [
            (self.hands[strengths == each], *dealer.ends_against(rules, each, ups, wins=wins))
            for each in np.flatnonzero(np.bincount(strengths)).tolist()
        ]
        # Fresh memory costs more than the sums done in it, so it is taken once, in one piece.
        sizes = [len(held) * len(ends) for held, ends, _ in parts]
        self._scratch = np.empty((2, _ROWS * max(len(ends) for _, ends, _ in parts)))
        spaces = np.split(np.empty(sum(sizes)), np.cumsum(sizes[:-1], dtype=int))
        for (held, ends, worth), space in zip(parts, spaces, strict=True):
            held = held[np.argsort(SIZE[held], kind="stable")]
            chances = space.reshape(len(held), len(ends))
            shoe.chances_together(CARDS[held], ends, out=chances)
            for size, part in _runs(np.minimum(SIZE[held], len(worth) - 1)):
                self._groups.append(_Alike(held[part], ends, worth[size], chances[part]))

    def dealt(self, out: Ints) -> Floats:
        """The chance of the cards `out`, and then of each up."""
        return self.shoe.chances_then(out, self._up_values)

    def clear(self, out: Ints) -> Floats:
        """The part of `dealt` in which the dealer has no natural."""
        if not self._may_be_natural.any():
            return self.dealt(out)
        natural = self.shoe.chance(out + CARDS[NATURAL])[..., None]
        return self.dealt(out) - natural * self._may_be_natural

    def asked(self, out: Ints) -> Floats:
        """The part of `dealt` in which the player gets to move."""
        return self.clear(out) if self.rules.peeks or self.rules.exposed else self.dealt(out)

    def played(self, out: Ints) -> Floats:
        """The part of `dealt` in which the moves count. In the rest, the opening bet is lost."""
        return self.dealt(out) if self.rules.dealer.hole_card == "no-peek" else self.clear(out)

    def standing(self, hands: Ints) -> Standing:
        returns = np.empty((BUST, 1, self._columns))
        for group in self._groups:
            returns[group.hands, 0] = _product(group.chances, group.worth)
        return self._apart(returns[hands])

    def standing_after(self, hands: Ints, value: int, weights: Floats) -> Standing:
        """As `standing`. Each case's `weights` are for 1, 2 and so on more cards of one value gone.

        Those cards multiply a chance by a number that depends only on how many cards, and how
        many of that value, the two hands hold. So the dealer's hands are first summed in blocks.
        """
        most = weights.shape[1]
        returns = np.empty((BUST, most, self._columns))
        wanted = np.bincount(hands, minlength=BUST) > 0
        runs = self.shoe.runs(value, most)
        key = np.zeros(11, np.int64)
        key[[value - 1, 10]] = len(runs), 1
        runs = runs.reshape(-1, most)
        ends = None
        for group in self._groups:
            if not (rows := np.flatnonzero(wanted[group.hands])).size:
                continue
            if group.ends is not ends:
                ends, keys = group.ends, group.ends @ key
                order = np.argsort(keys, kind="stable")
                blocks = _runs(keys[order])
                widest = max(at.stop - at.start for _, at in blocks)
                step = min(_ROWS, _ONE_THREAD // (widest * self._columns))
            worth = group.worth.take(order, axis=0)
            for start in range(0, len(rows), step):
                some = rows[start : start + step]
                picked, chances = self._scratch[:, : len(some) * len(order)].reshape(
                    2, len(some), -1
                )
                # Any other mode would fill a copy of `out` first.
                group.chances.take(some, axis=0, mode="clip", out=picked)
                picked.take(order, axis=1, mode="clip", out=chances)
                sums = np.empty((len(blocks), len(some), self._columns))
                for block, (_, at) in zip(sums, blocks, strict=True):
                    np.matmul(chances[:, at], worth[at], out=block)
                held = group.hands[some]
                gone = (CARDS[held] @ key)[:, None] + [block for block, _ in blocks]
                returns[held] = runs.take(gone, axis=0).transpose(0, 2, 1) @ sums.transpose(1, 0, 2)
        return self._apart(weights @ returns[hands])

    def _apart(self, columns: Floats) -> Standing:
        returns, wins = np.split(columns, [len(self.ups)], axis=-1)
        return Standing(returns, wins if wins.size else None)


def _runs(values: Ints) -> list[tuple[int, slice]]:
    """Each value in a sorted array, and where it stands."""
    starts = [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist()]
    places = map(slice, starts, [*starts[1:], len(values)])
    return list(zip(values[starts].tolist(), places, strict=True))


def _product(left: Floats, right: Floats) -> Floats:
    step = _ONE_THREAD // right.size
    if len(left) <= step:
        return left @ right
    return np.concatenate([left[at : at + step] @ right for at in range(0, len(left), step)])
