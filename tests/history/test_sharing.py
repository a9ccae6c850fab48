"""One hand, shared as a file or as a line."""

import json
from random import Random

import pytest

from cardhall.errors import CardhallError
from cardhall.game import Deal
from cardhall.history.bankrolls import same_play
from cardhall.history.hand_file import HandFile
from cardhall.history.hand_line import MARK, read_line, write_line
from cardhall.history.record import HandRecord
from tests.history.lines import GOOD, forged
from tests.support import DATA, preset, store_hands

CARDS = "Ts 9d 9h 8c  8s 6d 8h Tc 3d Kh Qs 9s  5h"


@pytest.fixture
def two_hands(home):
    store_hands(home, CARDS, [10, (25, "split double")])


def test_one_hand_is_shared_without_the_rest_of_a_shoe_in_play(two_hands, run, tmp_path):
    (file := tmp_path / "hand.toml").write_text(run("export", "--id", "2").stdout)
    assert run("replay", file, "--json").stdout == '{"hand": 1, "net": [75]}\n'
    record, hand = HandFile(file).play(1)
    assert (len(record.deal.cards), record.deal.seen, record.proof.shoe) == (hand.drawn, (), None)
    line = run("export", "--id", "2", "--format", "line").stdout.strip()
    assert line.isalnum() and len(line) < 80
    assert read_line(line).play().view(0) == hand.view(0)
    wrapped = f"look: cardhall replay {line[:30]}│\n│{line[30:]}. Nice, eh?"
    assert json.loads(run("replay", wrapped, "--json").stdout)["net"] == [75]


def test_an_id_that_is_not_the_players_is_named(two_hands, run):
    result = run("export", "--id", "3")
    assert (result.exit_code, "no hand with the id 3" in result.stderr) == (2, True)


@pytest.mark.parametrize("name", ["blackjack-hands", "real-tables-hands", "doudizhu-hands"])
def test_a_line_gives_the_hand_and_its_rules_back(name):
    file = HandFile(DATA / f"{name}.toml")
    for number in range(1, min(len(file), 40)):
        record, hand = file.play(number)
        read = read_line(write_line(record))
        assert (read.play().net, read.play().moves) == (hand.net, hand.moves)
        assert same_play(read.deal.rules, record.deal.rules)


@pytest.mark.parametrize("name", ["doudizhu", "doudizhu-grab"])
def test_a_deal_of_dou_dizhu_fits_in_a_chat_message(name):
    table, rng = preset(name), Random(1)
    for _ in range(10):
        deal = Deal(table.rules, table.game.shuffle(table.rules, rng), [0, 0, 0])
        hand = table.game.start(deal)
        while hand.turn is not None:
            hand.apply(rng.choice(hand.legal_moves()))
        line = write_line(HandRecord(name, deal, hand.moves))
        assert len(line) <= 200 and read_line(line).play().net == hand.net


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
    ],
    ids=range(11),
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
