from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardhall.blackjack.game import GAME
from cardhall.core.cards import Card
from cardhall.core.errors import IllegalMove, OutOfCards
from cardhall.core.game import Deal
from cardhall.core.money import chips
from cardhall.settings.presets import Presets
from tests.support import DATA, deal, preset, random_rules


@pytest.mark.parametrize(
    ("file", "count"),
    [
        ("blackjack-hands", 800),
        ("blackjack-cases", 25),
        ("real-tables-hands", 600),
        ("dealer-bets-hands", 300),
    ],
)
def test_reference_hands_give_their_net(run, file, count):
    result = run("replay", DATA / f"{file}.toml", "--check")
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


def test_every_built_in_preset_loads():
    nine = "vegas-strip atlantic-city double-deck single-deck european five-card classic duel match"
    five = "downtown macau spanish-21 free-bet double-exposure"
    found = {
        found.key for found in Presets().load_all().values() if found.rules.game == "blackjack"
    }
    assert found == {*nine.split(), *five.split()}


def random_round(seed):
    rng = Random(seed)
    rules = random_rules(rng)
    seats = rng.choice(GAME.seats(rules))
    bets = [0 if rules.for_points else rng.randrange(10, 55, 5) for _ in range(seats)]
    side_bets = [
        {key: rng.randint(1, 9) for key in rules.offered if rng.random() < 0.5} for _ in bets
    ]
    owners = []
    for seat in range(seats):
        joins = owners and owners.count(owners[-1]) < rules.stakes.max_spots and rng.random() < 0.3
        owners.append(owners[-1] if joins else seat)
    purses = Counter({owner: rng.randrange(6000) for owner in owners})
    for owner, bet, beside in zip(owners, bets, side_bets, strict=True):
        purses[owner] += chips(bet + sum(beside.values()))
    bankrolls = [purses[owner] for owner in owners]
    # Two shoes' worth, so that seven seats cannot run dry.
    cards = GAME.shuffle(rules, rng) + GAME.shuffle(rules, rng)
    hand = GAME.start(Deal(rules, cards, bets, bankrolls, side_bets=side_bets, owners=owners))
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
    for place, (seat, net) in enumerate(zip(view.seats, hand.net, strict=True)):
        paid = [part.payment.net for part in (*seat.hands, *seat.side_bets.values())]
        assert net == sum(paid) + seat.insurance_net
        assert net >= -seat.staked
        assert view.rules.for_points or GAME.staked(hand.view(place)) <= bankrolls[place]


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
    rules, mine = hand.view(me).rules, hand.view(me).mine
    for at, event in enumerate(hand.events, 1):
        if type(event).__name__ == "Turned":
            break
        if hasattr(event, "card"):
            opening = len(dealt) < 2 * (hand.seats + 1)
            hole = len(dealt) == 2 * hand.seats + 1 and not rules.exposed
            pitched = rules.shoe.face_down and opening and event.seat not in (*mine, None)
            dealt.append(None if hole or pitched else event.card)
        assert Counter(cards_in(hand.view(me, at))) <= Counter(filter(None, dealt))
