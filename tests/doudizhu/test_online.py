"""Call and grab, doubling, open hands and the cap."""

import json

import pytest

from cardhall.core.cards import parse_cards
from cardhall.core.game import Deal
from cardhall.core.money import chips
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.game import GAME
from tests.doudizhu.tables import DATA, played, played_at_random, shuffled, stacked

ONLINE = {"style": "grab", "doubling": True, "open_hand": True}
# The first seat of `stacked` plays all its cards unanswered: two bombs and a spring.
HAND = "333344456789TJQKA"
SWEEP = ["3333", "BR", "2", "4", "4", "456789TJQKA"]
SWEEP = [move for play in SWEEP for move in (play, "pass", "pass")][:-2]


def test_reference_hands_give_their_net(run):
    result = run("replay", DATA / "doudizhu-online-hands.toml", "--check")
    assert (result.exit_code, "50" in result.stdout) == (0, True)


@pytest.mark.parametrize(
    ("bids", "landlord", "stake"),
    [
        ("call pass pass", 0, 1),
        ("pass pass call", 2, 1),
        ("pass call grab pass", 2, 2),
        ("pass call grab grab", 1, 4),
        ("call grab grab grab", 0, 8),
        ("call grab pass pass", 1, 2),
        ("pass pass pass", None, 0),
    ],
)
def test_the_last_to_call_or_grab_is_the_landlord(bids, landlord, stake):
    round = played(shuffled(1, bidding={"style": "grab"}), *bids.split())
    view = round.view(None)
    assert (view.landlord, view.turn, view.stake.total) == (landlord, landlord, stake)
    assert GAME.write_moves(round.moves) == {"bids": bids.split(), "moves": []}


def test_the_peasants_double_first_and_an_open_hand_is_seen_by_all():
    round, asked = played(shuffled(1, bidding=ONLINE), "no call", "call", "no grab"), []
    while round.view(0).phase != "playing":
        assert round.view(0).hands[1] is None
        asked.append((round.turn, round.legal_moves()[1]))
        round.apply(round.legal_moves()[1])
    assert asked == [(2, "double"), (0, "double"), (1, "double"), (1, "open")]
    assert [hand and len(hand) for hand in round.view(0).hands] == [17, 20, None]
    assert [hand and len(hand) for hand in round.view(None).hands] == [None, 20, None]


@pytest.mark.parametrize(("cap", "net"), [("none", (96, -64, -32)), (48, (80, -48, -32))])
def test_each_peasant_settles_with_the_landlord_up_to_the_cap(cap, net):
    answers = ["call", "no grab", "no grab", "double", "no double", "double", "open"]
    round = played(stacked(HAND, bidding=ONLINE, scoring={"cap": cap}), *answers, *SWEEP)
    assert round.net == tuple(map(chips, net))
    assert {"bid", "double", "open"} < round.outcome(0).moves


@pytest.mark.parametrize("seed", range(8))
def test_a_hand_file_keeps_every_answer(seed):
    round = played_at_random(seed, bidding=ONLINE)
    keys = GAME.write_moves(round.moves)
    assert GAME.read_moves(round.rules, keys) == round.moves
    assert sum(round.net) == 0


@pytest.mark.parametrize(
    ("preset", "keys", "reason"),
    [
        ("doudizhu-grab", 'bids = ["grab"]', "nobody has called yet"),
        ("doudizhu-grab", 'bids = ["call", "call"]', "grab, or pass"),
        ("doudizhu-grab", "bids = [3]", "call, or pass"),
        ("doudizhu-grab", 'bids = ["call", "pass", "pass", "pass"]', "the bidding is over"),
        ("doudizhu-grab", 'bids = ["call"]\nmoves = ["pass", "pass"]', "bidding is not over"),
        ("doudizhu-grab", 'bids = ["pass", "pass", "pass"]\nopen_hand = true', "hand is over"),
        ("doudizhu-grab", "doubles = [true]", "doubles: found 1 items"),
        ("doudizhu-grab", "doubles = [1, 2, 3]", "doubles: found 1; allowed: true or false"),
        ("doudizhu-grab", 'moves = ["double"]', "belongs in `doubles`"),
        ("doudizhu", 'bids = ["call"]', '"call" is not a bid'),
        ("doudizhu", "bids = [3]\ndoubles = [true, false, false]", "has no doubling"),
        ("doudizhu", "bids = [3]\nopen_hand = true", "has no open hands"),
    ],
)
def test_a_hand_file_that_breaks_the_rules_is_told_why(run, tmp_path, preset, keys, reason):
    cards = " ".join(map(str, shuffled(1).cards))
    file = tmp_path / "hand.toml"
    file.write_text(f'format = 1\n[[hand]]\npreset = "{preset}"\ncards = "{cards}"\n{keys}\n')
    assert reason in json.loads(run("replay", file, "--json").stdout)["error"]


def test_a_play_that_names_its_suits_takes_those_cards():
    first = parse_cards("7s 7h 7d 9c")
    deal = Deal(DouDizhuRules(), first + [c for c in shuffled(1).cards if c not in first])
    round = played(deal, "bid 3", "7d 7h", "pass", "pass")
    assert round.view(1).history[0].cards == tuple(first[1:3])
    assert "the hand lacks" in str(round.refusal("7h"))
    round.apply("7s")
    assert round.moves == ["bid 3", "7h 7d", "pass", "pass", "7"]
    assert GAME.write_moves(round.moves)["moves"] == ["77", "pass", "pass", "7"]
    assert len(GAME.review(deal, round.moves, 0).verdicts) >= 1
