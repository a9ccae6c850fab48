"""The bots with wild cards, and with no shuffle."""

import json
from dataclasses import replace
from functools import cache, partial
from itertools import combinations, islice
from random import Random

import pytest

from cardhall.doudizhu.advice import hints
from cardhall.doudizhu.bots.certain import certain_wins
from cardhall.doudizhu.bots.levels import ranked
from cardhall.doudizhu.bots.protocol import answer
from cardhall.doudizhu.engine.plays import move_of
from cardhall.doudizhu.engine.ranks import PACK, in_order, ranks_of, without
from cardhall.doudizhu.engine.wild import wild_plays
from cardhall.doudizhu.game import GAME
from tests.doudizhu import tables
from tests.doudizhu.tables import ONLINE, played, reference_hands, shuffled

every_level = pytest.mark.parametrize("level", GAME.bot_levels)
ending = partial(tables.ending, wild="7")


def early(hand, to_beat=None):
    return ending(0, hand, without(PACK, hand), (len(hand), 17, 17), to_beat)


@every_level
@pytest.mark.parametrize("rules", [{"plays": {"wild": True}}, {"deal": {"shuffle": "none"}}])
def test_every_hint_is_legal(level, rules):
    for seed in range(3):
        round = played(shuffled(seed, bidding=ONLINE, **rules), "call")
        while round.turn is not None:
            moves = [hint.move for hint in hints(round.view(round.turn), level)]
            assert not any(map(round.refusal, moves))
            round.apply(moves[0])


@every_level
@pytest.mark.parametrize(
    ("hand", "to_beat", "move"),
    [
        pytest.param("789TQ", None, "89T(J)Q", id="fills a straight to go out"),
        pytest.param("7999", "KK", "999(9)", id="makes a bomb to go out"),
        pytest.param("7999", "AAA(A)", "pass", id="knows a higher soft bomb"),
        pytest.param("5555", "AAA(A)", "5555", id="beats a soft bomb with a hard one"),
        pytest.param("7777", "2222", "7777", id="beats a hard bomb with four wild cards"),
    ],
)
def test_wild_cards_go_out(level, hand, to_beat, move):
    assert ranked(early(hand, to_beat), level)[0].move == move


@every_level
def test_a_wild_card_is_not_spent_where_a_plain_one_would_do(level):
    move = ranked(early("45799JJQKKKA22", "55"), level)[0].move
    assert move in ("99", "JJ")


def test_a_wild_card_that_is_unseen_spoils_a_certain_win():
    for unseen, certain in (("4569KK", True), ("4567KK", False)):
        position = ending(0, "3QQQ", unseen + "2", (4, 4, 3), "JJJ")
        assert bool(certain_wins(position, position.options)) == certain


def surely_wins(hand, unseen, first, wild):
    """The landlord's leads that win on every deal, even if the peasants see all the cards."""

    @cache
    def after(hands, turn, holder, to_beat, play):
        if play:
            hands = (*hands[:turn], without(hands[turn], play.spent), *hands[turn + 1 :])
            if not hands[turn]:
                return turn == 0
            holder, to_beat = turn, play
        turn = (turn + 1) % 3
        to_beat = None if turn == holder else to_beat
        plays = [*wild_plays(hands[turn], wild, to_beat), *[None] * bool(to_beat)]
        return (all if turn else any)(after(hands, turn, holder, to_beat, p) for p in plays)

    deals = {(hand, "".join(c), without(unseen, c)) for c in combinations(unseen, first)}
    return {p for p in wild_plays(hand, wild) if all(after(d, 0, 0, None, p) for d in deals)}


def test_no_win_is_called_certain_that_some_deal_would_lose():
    rng, claimed = Random(1), 0
    for _ in range(40):
        cards = rng.sample(PACK[-18:], 10)
        hand, unseen, first = in_order(cards[:4]), in_order(cards[4:]), rng.randint(1, 5)
        position = ending(0, hand, unseen, (4, first, 6 - first), wild="K")
        found = set(certain_wins(position, position.options))
        assert found <= surely_wins(hand, unseen, first, "K")
        claimed += bool(found)
    assert claimed > 5


def test_the_review_judges_any_legal_play_however_wasteful():
    for deal, moves, _ in islice(reference_hands("wild-hands.toml"), 2):
        judged = {v.index for seat in range(3) for v in GAME.review(deal, moves, seat).verdicts}
        assert judged >= {index for index, move in enumerate(moves) if "(" in move}


@every_level
def test_the_protocol_takes_a_wild_rank(level):
    deal, moves, _ = next(reference_hands("wild-hands.toml"))
    round = played(deal, *moves[:2])
    for move in moves[2:11]:
        view = round.view(round.turn)
        request = {
            "seat": len(view.history) % 3,
            "hand": ranks_of(view.hand),
            "kitty": ranks_of(view.kitty),
            "plays": [move_of(turn.play) for turn in view.history],
            "wild": "10",
            "options": True,
        }
        reply = answer(json.dumps(request).encode(), level)
        assert sorted(reply["options"]) == sorted(round.legal_moves())
        assert reply["play"] == reply["options"][0] == GAME.bot_move(replace(view, bids=()), level)
        round.apply(move)


@pytest.mark.parametrize("wild", ["B", "34", "x"])
def test_the_protocol_refuses_a_rank_that_cannot_be_wild(wild):
    request = {"seat": 1, "hand": "334556789TJQKAA2B", "kitty": "5K2", "plays": ["44"]}
    reply = answer(json.dumps(request | {"wild": wild}).encode(), "easy")
    assert reply == {"error": f'wild: "{wild}" is not one rank from 3 to 2'}
