import json
from functools import cache, partial
from itertools import combinations
from random import Random

import pytest

from cardhall.core.cards import parse_cards
from cardhall.core.game import Deal
from cardhall.doudizhu.advice import hints
from cardhall.doudizhu.bots import certain
from cardhall.doudizhu.bots.certain import certain_doubles
from cardhall.doudizhu.bots.levels import ranked
from cardhall.doudizhu.bots.position import Position
from cardhall.doudizhu.bots.protocol import BotRequest, answer, position_of
from cardhall.doudizhu.engine.plays import move_of, plays_in
from cardhall.doudizhu.engine.ranks import PACK, in_order, without
from cardhall.doudizhu.engine.rules import DouDizhuRules, Plays, Scoring
from cardhall.doudizhu.game import GAME
from tests.doudizhu import tables
from tests.doudizhu.tables import played, stacked

ROCKET_WINS = {
    "seat": 1,
    "hand": "8999JJBR",
    "kitty": "9JA",
    "plays": "3 4 A 2 pass pass 5 K pass 2 pass pass J Q pass K 2 pass pass 33366 pass 44QQQ "
    "pass pass 789TJ",
}
BOMB_DOUBLES = {
    "seat": 0,
    "hand": "82222R",
    "kitty": "4KR",
    "plays": "44 55 77 QQ pass pass 5TTT pass 3JJJ 7AAA pass pass KK pass pass",
}
NO_SPRINGS = DouDizhuRules(scoring=Scoring(spring_doubles=False))
ending = partial(tables.ending, rules=NO_SPRINGS)


def request(case):
    return case | {"plays": case["plays"].split()}


def doubles(position):
    moves = {move_of(play): certain_doubles(position, play)[0] for play in position.options}
    return {move: count for move, count in moves.items() if count is not None}


def test_the_expert_takes_a_certain_win():
    assert answer(json.dumps(request(ROCKET_WINS)).encode(), "expert") == {"play": "BR"}
    first, second = ranked(position_of(BotRequest(**request(ROCKET_WINS))), "expert")
    assert first.chance == 1 > second.chance


def test_the_expert_takes_the_most_doubles_that_are_certain():
    assert doubles(position_of(BotRequest(**request(BOMB_DOUBLES)))) == {
        "82222R": 0,
        "8": 1,
        "R": 1,
    }
    assert answer(json.dumps(request(BOMB_DOUBLES)).encode(), "expert")["play"] in ("8", "R")


def test_a_bomb_that_does_not_double_is_no_reason_to_wait():
    rules = DouDizhuRules(scoring=Scoring(bombs_double=False, spring_doubles=False))
    position = ending(0, "82222R", "3456789", (6, 3, 4), rules=rules)
    assert ranked(position, "expert")[0].move == "82222R"


def test_a_spring_counts_as_a_double():
    position = ending(0, "3BR", "456789", (3, 3, 3), rules=DouDizhuRules())
    assert doubles(position) == {"BR": 2, "3": 1, "B": 1, "R": 1}


def test_a_partner_with_one_card_is_fed_after_the_bomb():
    found = doubles(ending(1, "356666", "457K", (3, 6, 1)))
    assert (found["6666"], found["3"], found["356666"]) == (1, 0, 0)


def test_the_kitty_rules_out_a_pair():
    assert "33" not in doubles(ending(1, "335", "44KK9", (2, 3, 3)))
    assert "33" in doubles(ending(1, "335", "449KK", (2, 3, 3), kitty="9"))


def test_an_open_hand_is_read():
    assert not doubles(ending(2, "3K", "45A2", (2, 2, 2)))
    assert doubles(ending(2, "3K", "45A2", (2, 2, 2), open_hand="45")) == {"K": 0, "3": 0}
    deal = stacked(bidding={"open_hand": True})
    assert [
        len(Position.of(played(deal, "bid 3", word, "3").view(1)).known)
        for word in ("open", "no open")
    ] == [19, 3]


def test_a_win_that_the_partner_cannot_spoil_comes_first():
    assert ranked(ending(1, "55R", "3KK7", (1, 3, 3)), "expert")[0].move == "R"


def test_when_the_work_is_spent_nothing_false_is_claimed(monkeypatch):
    monkeypatch.setattr(certain, "MOST_WORK", 0)
    assert doubles(position_of(BotRequest(**request(BOMB_DOUBLES)))) == {"82222R": 0}


def landlords_doubles(hand, unseen, counts):
    """The same answer by another road: keep every deal that is still possible."""

    def after(hand, deals, turn, holder, to_beat, play):
        if play and turn:
            deals = frozenset(
                tuple(without(h, play.cards) if n == turn else h for n, h in enumerate(deal))
                for deal in deals
                if not without(play.cards, deal[turn])
            )
            if not all(deal[turn] for deal in deals):
                return -99
        elif play and not (hand := without(hand, play.cards)):
            return int(play.explosive)
        holder, to_beat = (turn, play) if play else (holder, to_beat)
        turn = (turn + 1) % 3
        gain = bool(play and play.explosive)
        return gain + value(hand, deals, turn, holder, None if turn == holder else to_beat)

    @cache
    def value(hand, deals, turn, holder, to_beat):
        hands = {deal[turn] for deal in deals} if turn else {hand}
        plays = [*{p for cards in hands for p in plays_in(cards, to_beat)}, *[None] * bool(to_beat)]
        choose = min if turn else max
        return choose(after(hand, deals, turn, holder, to_beat, play) for play in plays)

    firsts = map("".join, combinations(unseen, counts[1]))
    deals = frozenset(("", first, without(unseen, first)) for first in firsts)
    values = {play.cards: after(hand, deals, 0, 0, None, play) for play in plays_in(hand)}
    return {move: count for move, count in values.items() if count >= 0}


def test_the_search_agrees_with_trying_every_deal():
    rng, won = Random(1), 0
    for _ in range(30):
        cards = rng.sample(PACK[-18:], 9)
        hand, unseen, first = in_order(cards[:4]), in_order(cards[4:]), rng.randint(1, 4)
        counts = (4, first, 5 - first)
        found = doubles(ending(0, hand, unseen, counts))
        assert found == landlords_doubles(hand, unseen, counts)
        won += bool(found)
    assert 5 < won < 25


@pytest.mark.parametrize(
    ("moves", "missed"),
    [
        (["3456789TJQKA"], None),
        (["2222", "pass", "pass", "BR", "pass", "pass", "5"], "win"),
        (["3456789TJQKA", "pass", "pass", "AA2222", "pass", "pass"], "double"),
    ],
)
def test_the_review_points_out_what_was_certain(moves, missed):
    # The kitty is the last three cards of the pack.
    deal = stacked("3456789TJQKAAA222", scoring={"spring_doubles": False})
    review = GAME.review(deal, ["bid 3", *moves], 0)
    verdict = review.verdicts[-1]
    assert (verdict in review.mistakes) == bool(missed)
    assert (verdict.chance, verdict.missed) == (1, missed)
    assert (verdict.cost > 0) == (missed == "win")
    assert verdict.best == hints(played(deal, "bid 3", *moves[: verdict.index - 1]).view(0))[0].move


def test_a_move_is_not_blamed_for_a_search_that_ran_out():
    """Nobody else can hold a bomb, so after any answer to the pair, this hand's two bombs win."""
    hand = "3333456789TJQKA2R"
    cards = parse_cards(" ".join(hand + without(PACK, hand + "444") + "444" + "4"))
    deal = Deal(DouDizhuRules(plays=Plays(wild=True)), cards)
    verdict = GAME.review(deal, ["bid 3", "5(5)"], 0).verdicts[-1]
    assert (verdict.chance, verdict.missed) == (1, None)
