"""The `easy` and `normal` bots: a search over ways to split the hand, and rules of thumb.

A move's worth is the burden that it sheds (see `split`), plus what the habits add to that.
"""

from dataclasses import dataclass
from functools import cached_property

from cardhall.doudizhu.bots.packed import above, bombs_in, lacking, plain, runs
from cardhall.doudizhu.bots.position import LANDLORD, Position, pack, split_of
from cardhall.doudizhu.bots.tie_breaks import SMALL, wasted_kickers
from cardhall.doudizhu.engine.bidding import BIDS, SEATS
from cardhall.doudizhu.engine.plays import FOURS, SHAPES, Kind, Play
from cardhall.doudizhu.engine.ranks import RANKS, TWO, ranks_of, without
from cardhall.doudizhu.engine.view import DouDizhuView
from cardhall.doudizhu.engine.wild import sparing_plays

WINS, RUNS_OUT, URGENT, WASTE = 10_000, 1000, 100, 30
"""The worth of going out, of a run of plays to the end and of a block; the cost of waste."""
BID_BURDENS = (34, 26, 17)
"""The most burden with which to bid 1, 2 and 3."""
YES_BURDENS = {"call": 26, "grab": 8, "double": 15, "open": -20}
"""The most burden with which to say each of these."""
PEASANT_CAUTION = 20
"""How much less burden a peasant needs to double: the landlord chose that role."""
WILD_EASE, UNSHUFFLED_EASE = 20, 33
"""How much less burden a hand usually has with wild cards, and with no shuffle."""


@dataclass(frozen=True)
class Style:
    counts_cards: bool
    """Whether it knows which of its plays can no longer be beaten."""
    eagerness: float
    """The burden that it will take on to stop an opponent who still has many cards."""
    length: float
    """Its liking for each card in a lead."""
    lowness: float
    """Its liking for a lead, for each rank lower."""


EASY = Style(counts_cards=False, eagerness=-1.5, length=-0.5, lowness=0)
NORMAL = Style(counts_cards=True, eagerness=9, length=1.5, lowness=0.5)


def answer(view: DouDizhuView) -> str:
    """The move to make before the first lead."""
    burden = split_of(ranks_of(view.hand), view.wild).burden
    # Everyone's cards are better in these games, so a hand must be too.
    burden += WILD_EASE * bool(view.wild) + UNSHUFFLED_EASE * (view.rules.deal.shuffle == "none")
    if view.phase == "bidding" and view.rules.bidding.style == "points":
        wish = sum(burden <= most for most in BID_BURDENS)
        return BIDS[wish if wish > max(view.bids, default=0) else 0]
    no, yes = view.legal_moves()
    if view.landlord not in (None, view.seat):
        burden += PEASANT_CAUTION
    return yes if burden <= YES_BURDENS[yes] else no


def ranked(position: Position, style: Style) -> list[Play | None]:
    """The position's options, best first."""
    return sorted(position.options, key=_Judge(position, style).worth, reverse=True)


@dataclass
class _Judge:
    position: Position
    style: Style

    def __post_init__(self) -> None:
        role, counts = self.position.role, self.position.counts
        self.foes = self.position.foe_counts
        self.partner = 0 if role == LANDLORD else counts[SEATS - role]
        """How many cards the partner holds."""
        self._runs_out: dict[str, bool] = {}

    def worth(self, play: Play | None) -> float:
        position = self.position
        if play is None:
            return 0
        if position.goes_out(play):
            return WINS
        rest = without(position.hand, play.spent)
        shed = position.split_after(None).burden - position.split_after(play).burden
        worth = shed - play.rank / 100 - WASTE * self._waste(play)
        if self._holds_lead(play) and self._can_run_out(rest):
            return RUNS_OUT + worth
        if position.to_beat is None:
            return worth + self._leading(play, rest)
        if LANDLORD in (position.role, position.holder):
            return worth + self._opposing(play, rest)
        return worth + self._overtaking(play, position.to_beat)

    def _waste(self, play: Play) -> int:
        """Bombs broken, and 2s and jokers thrown away as kickers."""
        if play.explosive:
            return 0
        hand = plain(pack(self.position.hand), pack(self.position.wild))
        return bombs_in(hand) - bombs_in(lacking(hand, pack(play.spent))) + wasted_kickers(play)

    def _leading(self, play: Play, rest: str) -> float:
        worth = self.style.length * len(play.cards) - self.style.lowness * play.rank
        if play.explosive or play.kind in FOURS:
            worth -= WASTE
        if play.kind not in SMALL:
            return worth
        size = len(play.cards)
        # The peasant after the landlord reaches its partner first, whatever the landlord holds.
        if self.partner == size and (self.position.role == 1 or size not in self.foes):
            sure = size == 1 and self.position.role == 1
            if sure or (play.rank < RANKS.index("J") and 1 not in self.foes):
                return worth + (RUNS_OUT / 2 - 20 * play.rank if sure else WASTE - play.rank)
        if size in self.foes and not self._holds_lead(play):
            return worth - (URGENT * 4 - 20 * play.rank if size == 1 else WASTE - 2 * play.rank)
        return worth

    def _opposing(self, play: Play, rest: str) -> float:
        position = self.position
        left = position.counts[position.holder]
        worth = self.style.eagerness + max(0, 10 - min(self.foes))
        if play.explosive:
            worth -= 3 * split_of(rest, position.wild).plays
        if left <= 2:
            worth += URGENT
        if self._must_block(play):
            worth += URGENT + 20 * self._height(play)
        elif position.role == 1 and self.partner == 1 and self._holds_lead(play):
            worth += URGENT
        return worth

    def _overtaking(self, play: Play, partners: Play) -> float:
        if self._must_block(play) and not self._holds_lead(partners) and not play.explosive:
            return URGENT + 20 * self._height(play) if play.rank > partners.rank + 1 else -URGENT
        cheap = play.kind in SMALL and play.rank <= RANKS.index("K")
        return -2 if cheap and self.partner > 2 else -URGENT

    def _must_block(self, play: Play) -> bool:
        """Whether a low single lets an opponent out. The first peasant leaves it to the last."""
        return play.kind is Kind.SINGLE and 1 in self.foes and self.position.role != 1

    def _height(self, play: Play) -> int:
        """The play's rank, up to that which is enough to hold the lead."""
        top = RANKS.index(self.position.unseen[-1])
        return min(play.rank, top) if self.style.counts_cards else play.rank

    @cached_property
    def _unseen(self) -> int:
        return pack(self.position.unseen)

    def _holds_lead(self, play: Play) -> bool:
        """Whether only a bomb could beat the play."""
        if play.explosive or len(play.cards) > max(self.foes):
            return True
        if not self.style.counts_cards:
            return play.rank >= TWO
        width = SHAPES[play.kind].width
        if self.position.wild and self.position.wild in self.position.unseen and play.length == 1:
            width = max(width - 1, 1)
        return not above(runs(self._unseen, width, play.length), play.rank)

    def _can_run_out(self, hand: str) -> bool:
        """Whether, given the lead, every play but the last would hold it."""
        if hand not in self._runs_out:
            wild = self.position.wild
            plays = split_of(hand, wild).plays
            self._runs_out[hand] = plays <= (4 if self.style.counts_cards else 1) and any(
                play.spent == hand
                or (
                    self._holds_lead(play)
                    and split_of(rest := without(hand, play.spent), wild).plays < plays
                    and self._can_run_out(rest)
                )
                for play in sparing_plays(hand, wild, fours=False)
            )
        return self._runs_out[hand]
