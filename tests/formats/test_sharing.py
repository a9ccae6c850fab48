"""One hand, shared as a file or as a line."""

import json
from hashlib import sha256
from importlib.resources import files
from random import Random

import pytest
from msgspec.structs import replace

from cardhall.core.cards import parse_cards
from cardhall.core.errors import CardhallError
from cardhall.core.game import Deal
from cardhall.core.record import HandRecord
from cardhall.formats.export import shared_file
from cardhall.formats.hand_file import HandFile
from cardhall.formats.hand_line import MARK, read_line, write_line
from cardhall.store.bankrolls import same_play
from tests.formats.lines import GOOD, forged
from tests.support import DATA, preset, store_hands

CARDS = "Ts 9d 9h 8c  8s 6d 8h Tc 3d Kh Qs 9s  5h"


@pytest.fixture
def two_hands(home):
    store_hands(home, CARDS, [10, (25, "split double")])


def test_one_hand_is_shared_without_the_rest_of_a_shoe_in_play(two_hands, run, tmp_path):
    (file := tmp_path / "hand.toml").write_text(run("export", "--id", "2").stdout)
    assert run("replay", file, "--json").stdout == '{"hand": 1, "net": [75]}\n'
    record, hand = HandFile(file).play(1)
    assert (len(record.deal.cards), record.proof.shoe) == (hand.drawn, None)
    assert record.deal.seen == parse_cards("T 9 9 8")
    line = run("export", "--id", "2", "--format", "line").stdout.strip()
    assert line.isalnum() and len(line) < 100
    shared = read_line(line)
    assert shared.play().view(0).seats == hand.view(0).seats
    assert shared.deal.seen == parse_cards("8 9 9 T")
    wrapped = f"look: cardhall replay {line[:30]}│\n│{line[30:]}. Nice, eh?"
    assert json.loads(run("replay", wrapped, "--json").stdout)["net"] == [75]


def test_an_id_that_is_not_the_players_is_named(two_hands, run):
    result = run("export", "--id", "3")
    assert (result.exit_code, "no hand with the id 3" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "name",
    ["blackjack-hands", "real-tables-hands", "dealer-bets-hands", "doudizhu-hands", "wild-hands"],
)
def test_a_line_gives_the_hand_and_its_rules_back(name):
    file = HandFile(DATA / f"{name}.toml")
    for number in range(1, min(len(file), 40)):
        record, hand = file.play(number)
        read = read_line(write_line(record))
        assert (read.play().net, read.play().moves) == (hand.net, hand.moves)
        assert same_play(read.deal.rules, record.deal.rules)


@pytest.mark.parametrize(
    ("side_bets", "net", "most"), [((), 1000, 70), ([{"match": 5}], 3000, 400)]
)
def test_a_line_has_a_later_side_bet_only_if_it_was_placed(side_bets, net, most):
    deal = Deal(preset("spanish-21").rules, parse_cards("Ks Kd Qh 8c"), [10], side_bets=side_bets)
    line = write_line(HandRecord("spanish-21", deal, ["stand"]))
    assert (len(line) <= most, read_line(line).play().net) == (True, [net])


@pytest.mark.parametrize(
    ("name", "most"),
    [
        ("doudizhu", 200),
        ("doudizhu-grab", 200),
        ("doudizhu-wild", 250),
        ("doudizhu-no-shuffle", 250),
    ],
)
def test_a_deal_of_dou_dizhu_fits_in_a_chat_message(name, most):
    table, rng = preset(name), Random(1)
    for _ in range(10):
        deal = Deal(table.rules, table.game.shuffle(table.rules, rng), [0, 0, 0])
        hand = table.game.start(deal)
        while hand.turn is not None:
            hand.apply(rng.choice(hand.legal_moves()))
        line = write_line(HandRecord(name, deal, hand.moves))
        assert len(line) <= most and read_line(line).play().net == hand.net


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (forged(*GOOD)[:-3], "cut short"),
        (forged(*GOOD).replace(MARK, "hand2"), "newer Cardhall"),
        ("hello", "not a shared hand"),
        (MARK + "a" * 20_000, "at most 8,000"),
        (forged("../x", *GOOD[1:]), "newer Cardhall"),
        (forged(*GOOD[:2], b"", [10]), "too few cards"),
        (forged(*GOOD[:2], b"\x08", [10]), "cut short"),
        (forged(*GOOD, None, 1), "cut short"),
        (forged(*GOOD[:3], [7]), "outside the table's limits"),
        (forged(*GOOD, None, 0, {"shoe.decks": 99}), "shoe.decks"),
        (forged(*GOOD, None, 0, {"name": "x" * 10**6}), "cut short"),
        (forged(*GOOD, None, 0, {}, [], [], bytes([25])), "25"),
        (forged(*GOOD, None, 0, {}, [], [], b"", [1]), "cut short"),
    ],
    ids=range(13),
)
def test_a_bad_line_gets_its_reason(line, reason):
    assert read_line(forged(*GOOD)).play().net == [1000]
    with pytest.raises(CardhallError, match=reason):
        read_line(line)


def test_a_line_of_the_first_format_opens():
    line = (
        "hand1vRhGTE1LuPvA4XVvPS3vNJsWlHyN2beWjBxFEwXAfp9atvLNMmumNr5jrkZtLRbsE4u7eeeZFa7"
        "EDuiWAkewqkUms1"
    )
    assert read_line(line).play().net == [-1800, -1800, 3700]


@pytest.mark.parametrize(
    ("number", "line", "net"),
    [
        (1, "hand1eRXnyQ4OD4b9NsXl7mqYLq4JtML0V65clLd8K3qrR64GPLleRxGEPVZuKBCp0RlNwp", 4000),
        (2, "hand13BhLQvOc3aSgthdRp0pRRbdwVeAHqavS2ii8mOYh1mWCo2T2pljkpATXSKInAUEmL", 26500),
    ],
    ids=["double-exposure", "downtown"],
)
def test_a_released_line_and_file_keep_the_rules_that_their_preset_had(number, line, net):
    record, (filed, hand) = read_line(line), HandFile(DATA / "export-2.toml").check(number)
    assert (record.deal.rules, record.moves) == (filed.deal.rules, filed.moves)
    assert record.play().net == hand.net == [net]
    assert not same_play(record.deal.rules, preset(record.preset).rules)


def test_the_rules_that_lines_build_on_never_change():
    text = (files("cardhall.formats") / "line_presets.json").read_text()
    assert sha256(text.encode()).hexdigest().startswith("96565b5cbe3295d1")


def through_a_file(record, folder):
    (file := folder / "shared.toml").write_text(shared_file(record))
    return HandFile(file).check(1)[0]


def test_a_friend_gets_the_review_that_the_player_got(tmp_path):
    seen, rules = parse_cards("2 3 4 5 6 " * 3), preset("double-deck").rules
    record = HandRecord(
        "double-deck", Deal(rules, parse_cards("T 2 2 T 9"), [10], seen=seen), ["stand"]
    )
    [verdict] = record.review(0).verdicts
    assert (verdict.best, verdict.cost, verdict.usual) == ("stand", 0, "hit")
    assert read_line(write_line(record)).review(0) == record.review(0)
    assert through_a_file(record, tmp_path).review(0) == record.review(0)


def test_the_suits_seen_are_shared_where_a_bonus_asks_for_them(tmp_path):
    seen, rules = parse_cards("8s " * 5), preset("spanish-21").rules
    deal = Deal(rules, parse_cards("6s Kd 7s Kh"), [10], seen=seen)
    record = HandRecord("spanish-21", deal, ["stand"])
    assert read_line(write_line(record)).deal.seen == seen
    assert through_a_file(record, tmp_path).deal.seen == seen


@pytest.mark.parametrize("name", ["blackjack-hands", "doudizhu-online-hands"])
def test_automatic_moves_are_not_judged_wherever_the_hand_goes(name, tmp_path):
    file = HandFile(DATA / f"{name}.toml")
    records = (file.play(number)[0] for number in range(1, len(file)))
    record = next(r for r in records if len(r.review(0).verdicts) > 1)
    first, *others = record.review(0).verdicts
    left = replace(record, automatic=frozenset(verdict.index for verdict in others))
    assert left.review(0).verdicts == [first]
    assert read_line(write_line(left)).automatic == left.automatic
    assert through_a_file(left, tmp_path).automatic == left.automatic


def test_an_automatic_move_that_the_hand_lacks_is_named(tmp_path):
    record = replace(read_line(forged(*GOOD)), automatic=frozenset({1}))
    with pytest.raises(CardhallError, match="automatic: found 2; allowed: 1 to 1"):
        through_a_file(record, tmp_path)
