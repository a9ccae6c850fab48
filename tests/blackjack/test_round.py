from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardhall.blackjack.game import GAME
from cardhall.cards import Card
from cardhall.errors import IllegalMove, OutOfCards
from cardhall.game import Deal
from cardhall.money import chips
from cardhall.settings.presets import Presets
from tests.support import DATA, deal, preset, random_rules


@pytest.mark.parametrize(("file", "count"), [("hands", 800), ("cases", 25)])
def test_reference_hands_give_their_net(run, file, count):
    result = run("replay", DATA / f"blackjack-{file}.toml", "--check")
    assert (result.exit_code, result.stdout) == (
        0,
        f"All {count} hands are legal and give their net.\n",
    )


def test_every_illegal_reference_hand_is_refused(run):
    result = run("replay", DATA / "blackjack-illegal.toml", "--json")
    assert result.exit_code == 1
    assert [line.count('"error"') for line in result.stdout.splitlines()] == [1] * 120


def test_a_natural_is_rounded_down_to_a_hundredth():
    assert deal(preset(payout__blackjack="4:3"), "A 9 K 7").net == [1333]


@pytest.mark.parametrize(
    ("table", "cards", "moves", "move", "reason"),
    [
        ("vegas-strip", "2 9 3 7 4", "hit", "double", "only a hand of two cards can double"),
        ("european", "A 9 7 7", "", "double", "this table doubles only on a hard 9 to 11"),
        ("european", "8 9 8 7 8", "split", "split", "this table allows 2 hands at most"),
        ("vegas-strip", "A 9 A 7 A", "split", "hit", "split aces get one card each"),
        ("vegas-strip", "T A 9 7", "", "hit", "first answer the offer: insure or decline"),
        ("vegas-strip", "A 9 K 7", "", "hit", "the round is over"),
    ],
)
def test_a_refused_move_says_why_and_changes_nothing(table, cards, moves, move, reason):
    hand = deal(table, cards, moves=moves)
    before = hand.view(0)
    with pytest.raises(IllegalMove, match=reason):
        hand.apply(move)
    assert hand.view(0) == before


def test_running_out_of_cards_changes_nothing():
    hand = deal("vegas-strip", "8 6 8 T 3", moves="split")
    before = hand.view(0)
    with pytest.raises(OutOfCards):
        hand.apply("double")
    assert (hand.view(0), hand.moves) == (before, ["split"])


def test_a_bankroll_must_cover_the_second_bet_after_insurance():
    hand = deal("vegas-strip", "5 A 6 7", bankrolls=[chips(20)], moves="insure")
    assert hand.legal_moves() == ["hit", "stand", "surrender"]


def test_the_built_in_presets_are_the_nine_and_dou_dizhu():
    nine = "vegas-strip atlantic-city double-deck single-deck european five-card classic duel match"
    assert {found.key for found in Presets().valid()} == {*nine.split(), "doudizhu"}


def random_round(seed):
    rng = Random(seed)
    rules = random_rules(rng)
    seats = rng.choice(GAME.seats(rules))
    bets = [0 if rules.for_points else rng.randrange(10, 55, 5) for _ in range(seats)]
    bankrolls = [chips(bet) + rng.randrange(6000) for bet in bets]
    # Two shoes' worth, so that seven seats cannot run dry.
    cards = GAME.shuffle(rules, rng) + GAME.shuffle(rules, rng)
    hand = GAME.start(Deal(rules, cards, bets, bankrolls))
    while hand.turn is not None:
        assert len(hand.moves) < 300, "every round ends"
        moves = hand.legal_moves()
        hand.apply("split" if "split" in moves else rng.choice(moves))
    return hand, cards, bankrolls


@given(st.integers(0, 10**9))
def test_cards_and_chips_are_conserved(seed):
    hand, cards, bankrolls = random_round(seed)
    view = hand.view(None)
    assert Counter(view.showing) == Counter(cards[: hand.drawn])
    for seat, net, bankroll in zip(view.seats, hand.net, bankrolls, strict=True):
        assert net == sum(h.payment.net for h in seat.hands) + seat.insurance_net
        assert net >= -seat.staked
        assert view.rules.for_points or seat.staked <= bankroll


def cards_in(thing):
    if isinstance(thing, Card):
        return [thing]
    parts = (
        thing
        if isinstance(thing, tuple)
        else [getattr(thing, n) for n in getattr(thing, "__slots__", ())]
    )
    return [card for part in parts for card in cards_in(part)]


@given(st.integers(0, 10**9))
def test_no_view_holds_a_hidden_card(seed):
    hand, _, _ = random_round(seed)
    dealt, me = [], seed % hand.seats
    face_down = hand.view(me).rules.shoe.face_down
    for at, event in enumerate(hand.events, 1):
        if type(event).__name__ == "Turned":
            break
        if hasattr(event, "card"):
            opening = len(dealt) < 2 * (hand.seats + 1)
            hole = len(dealt) == 2 * hand.seats + 1
            pitched = face_down and opening and event.seat not in (me, None)
            dealt.append(None if hole or pitched else event.card)
        assert Counter(cards_in(hand.view(me, at))) <= Counter(filter(None, dealt))
