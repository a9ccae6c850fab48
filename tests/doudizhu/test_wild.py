"""The rules of wild cards."""

import re
from itertools import combinations, combinations_with_replacement
from random import Random

import msgspec
import pytest

from cardhall.core.cards import Card, parse_cards
from cardhall.core.errors import IllegalMove
from cardhall.core.game import Deal
from cardhall.core.language import Words
from cardhall.core.money import chips
from cardhall.doudizhu.engine.legality import check_play
from cardhall.doudizhu.engine.plays import FOURS, Play, move_of
from cardhall.doudizhu.engine.ranks import PACK, in_order, without
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.spelling import play_in
from cardhall.doudizhu.engine.wild import WILD_RANKS, readings, sparing_plays, wild_plays
from cardhall.doudizhu.game import GAME
from tests.doudizhu.tables import (
    DATA,
    played,
    played_at_random,
    reference_hands,
    shuffled,
    stacked,
    with_sevens_wild,
)

WILD = {"wild": True}
RULES = msgspec.convert({"plays": WILD}, DouDizhuRules)


def test_the_reference_hands_give_their_net():
    hands = list(reference_hands("wild-hands.toml"))
    assert hands
    for deal, moves, net in hands:
        assert played(deal, *moves).net == tuple(map(chips, net))


def test_each_illegal_reference_hand_is_refused_at_its_move():
    faults = re.findall(r"# (\S+) does not beat", (DATA / "wild-illegal.toml").read_text("utf-8"))
    for (deal, moves, _), fault in zip(reference_hands("wild-illegal.toml"), faults, strict=True):
        round = played(deal)
        with pytest.raises(IllegalMove):
            list(map(round.apply, moves))
        assert moves[len(round.moves)] == fault


def every_play(hand, wild):
    """By trying every spelling of every part of the hand."""
    plain, found = hand.replace(wild, ""), set()
    for part in {"".join(c) for n in range(len(plain) + 1) for c in combinations(plain, n)}:
        for count in range(hand.count(wild) + 1):
            for ranks in combinations_with_replacement(WILD_RANKS, count):
                move = part + "".join(r if r == wild else f"({r})" for r in ranks)
                found.add(check_play(move, hand, None, RULES, wild))
    return {play for play in found if isinstance(play, Play)}


@pytest.mark.parametrize(
    ("hand", "wild"),
    [("3334457", "7"), ("44455577", "7"), ("9TQA22BR", "2"), ("555KKK", "5"), ("334444", "4")],
)
def test_the_plays_listed_are_those_that_the_check_allows(hand, wild):
    legal, listed = every_play(hand, wild), list(wild_plays(hand, wild))
    assert sorted(listed) == sorted(legal)
    assert set(readings(hand, wild)) == {play for play in legal if play.spent == hand}
    assert set(wild_plays(hand, wild, fours=False)) == {p for p in legal if p.kind not in FOURS}
    others = sorted(wild_plays(in_order("333445566" + wild * 2), wild))
    for to_beat in Random(1).sample(others, 25):
        beating = {play for play in legal if play.beats(to_beat)}
        assert set(wild_plays(hand, wild, to_beat)) == beating
        assert set(sparing_plays(hand, wild, to_beat)) <= beating


@pytest.mark.parametrize("seed", range(6))
def test_every_move_listed_reads_back_as_its_play(seed):
    rng = Random(seed)
    wild = rng.choice(WILD_RANKS)
    hand = in_order([*rng.sample(without(PACK, wild * 4), 14), *wild * (1 + seed % 3)])
    plays = list(wild_plays(hand, wild))
    assert len(set(plays)) == len(plays)
    assert set(sparing_plays(hand, wild)) <= set(plays)
    for play in rng.sample(plays, min(len(plays), 200)):
        assert check_play(move_of(play), hand, None, RULES, wild) == play
        assert play_in(move_of(play), wild) == play


def test_wild_cards_make_no_five_of_a_kind():
    plays = wild_plays("3334445556667779999K", "K")
    assert not [play for play in plays if "9" * 5 in play.cards]


def test_sparing_plays_waste_no_wild_card_unless_to_go_out():
    moves = set(map(move_of, sparing_plays("3334567K", "7")))
    assert {"333(3)", "34567", "4(4)", "333K"} <= moves
    assert not {"3(3)", "333(4)"} & moves
    assert "4(4)AAA" in map(move_of, sparing_plays("47AAA", "7", play_in("KKK33", "7")))


def test_the_strongest_reading_comes_first():
    assert [move_of(play) for play in readings("45679", "9")] == ["4567(8)", "(3)4567"]
    assert move_of(readings("3337", "7")[0]) == "333(3)"
    assert [move_of(play) for play in readings("77", "7")] == ["77"]


def test_bombs_rank_soft_then_hard_then_wild_then_the_rocket():
    moves = ["3(3)(3)(3)", "222(2)", "3333", "2222", "7777", "BR"]
    plays = [play_in(move, "7") for move in ["34567", *moves]]
    for low, high in combinations(plays, 2):
        assert (high.beats(low), low.beats(high)) == (True, False)


@pytest.mark.parametrize(
    ("move", "to_beat", "reason"),
    [
        ("34577", "", "in brackets, as in 345(6)7"),
        ("B(R)", "", "cannot stand for a joker"),
        ("3456(7)", "", "as a 7 has no brackets"),
        ("(2)(2)", "", "are their own rank, 7"),
        ("7(8)", "", "are their own rank, 7"),
        ("34(5)(6)7", "", "takes 3 wild cards (7), and the hand has 2"),
        ("9999(9)", "", "more than four of a rank"),
        ("K(K)", "", "the hand lacks K"),
        ("3(4)", "", "two cards must be a pair"),
        ("3(3", "", "is not a play"),
        ("3()", "", "is not a play"),
        ("33(3)(3)", "444(4)", "a soft bomb above 4, or any hard bomb"),
        ("33(3)(3)", "222(2)", "needs a hard bomb:"),
        ("999(9)", "4444", "a hard bomb above 4"),
        ("9999", "2222", "only the four wild cards or the rocket"),
        ("9999", "7777", "only the rocket"),
    ],
)
def test_a_refusal_names_its_cause(move, to_beat, reason):
    assert reason in Words()(
        check_play(move, "3345779999B", play_in(to_beat or "pass", "7"), RULES, "7")
    )


def test_brackets_are_refused_without_wild_cards():
    assert "no wild cards" in str(played(stacked("33"), "bid 3").refusal("3(3)"))


@pytest.mark.parametrize("typed", ["7 (6) 5 4 3", "３４５（６）７", "3,4,5,( 6 ),7"])
def test_a_move_is_kept_in_one_spelling(typed):
    assert played(with_sevens_wild("34577"), "bid 3", typed).moves[-1] == "345(6)7"


def test_a_stand_in_that_names_its_suit_takes_that_wild_card():
    first = parse_cards("7s 7h 9c")
    rest = [card for card in shuffled(1).cards if card not in first]
    deal = Deal(RULES, [*first, *rest, Card("7")])
    round = played(deal, "bid 3", "9c (9h)")
    assert set(round.view(1).history[0].cards) == set(first[1:])
    assert GAME.bare_move(round.moves[-1]) == "9(9)"
    assert played(deal, *round.moves).view(0) == round.view(0)


@pytest.mark.parametrize("bids", [["bid 1", "bid 0", "bid 2"], ["bid 0"] * 3])
def test_nothing_tells_the_wild_rank_before_there_is_a_landlord(bids):
    pack = shuffled(1).cards
    one, other = (played(Deal(RULES, [*pack, Card(rank)]), *bids) for rank in "7K")
    assert one.events == other.events
    for at in range(len(one.events) + 1):
        view = one.view(0, at, reveal=True)
        assert view.wild == ("" if view.landlord is None else "7")
        assert (view == other.view(0, at, reveal=True)) == (view.landlord is None)


def test_any_rank_but_a_joker_may_be_drawn():
    assert {shuffled(seed, plays=WILD).cards[-1].rank for seed in range(100)} == set(WILD_RANKS)


@pytest.mark.parametrize(
    ("scoring", "factor"),
    [
        ({}, 8),
        ({"hard_bombs_quadruple": True}, 32),
        ({"hard_bombs_quadruple": True, "bombs_double": False}, 1),
    ],
)
def test_only_a_soft_bomb_never_quadruples(scoring, factor):
    moves = ["333(3)", "pass", "pass", "4444", "pass", "pass", "BR"]
    round = played(with_sevens_wild("33344447BR", scoring=scoring), "bid 3", *moves)
    assert (round.view(0).stake.bombs, round.view(0).stake.multiplier) == (3, factor)


@pytest.mark.parametrize("seed", range(10))
def test_a_random_game_loses_no_card_and_plays_again_from_its_moves(seed):
    rules = {"plays": WILD, "deal": {"shuffle": ("full", "none")[seed % 2]}}
    round = played_at_random(seed, **rules)
    view = round.view(None)
    cards = [c for part in (*view.hands, *(turn.cards for turn in view.history)) for c in part]
    assert view.landlord is None or in_order(card.rank for card in cards) == PACK
    assert played(shuffled(seed, **rules), *round.moves).view(None) == view
    assert round.outcome(0).moves <= set(GAME.move_kinds)
