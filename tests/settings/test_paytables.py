"""Side bets and bonuses in a preset's file: what is wrong with them, and how they are shown."""

from collections import Counter
from itertools import combinations

import pytest

from cardhall import deal, load_preset
from cardhall.blackjack.coach.side_odds import line_chances
from cardhall.blackjack.engine.paytable import best_line
from cardhall.core.cards import parse_cards
from cardhall.formats.hand_line import read_line
from cardhall.settings.presets import Presets
from tests.support import save


def side_bet(*lines):
    return "[side_bets.x]\nlines = [\n" + "".join(f'{{ name = "n", {x} }},\n' for x in lines) + "]"


LINE = "side_bets.x.lines"


@pytest.mark.parametrize(
    ("text", "start", "fix"),
    [
        (side_bet("pays = 5", 'pays = "x"'), f"4: {LINE}[2].pays", 'such as "25:1"'),
        (side_bet('pays = 5, ranks = "6 7 8"'), f"3: {LINE}[1]: no two cards", "hand+up"),
        (side_bet('pays = 5, ranks = "trips"'), f"3: {LINE}[1]: no two cards", "hand+up"),
        (side_bet("pays = 5, total = [20, 17]"), f"3: {LINE}[1].total", "write [17, 20]"),
        (side_bet('pays = 5, total = "17-20"'), f"3: {LINE}[1].total", "such as [17, 20]"),
        (side_bet(*["pays = 5"] * 33), f"2: {LINE}: found a list of 33", "up to 32"),
        (side_bet("pays = 25:1"), "3: ", "in quotes"),
        (side_bet("pays = 5, ranks = same"), "3: ", "in quotes"),
        (side_bet("pays = 5,"), "3: ", "no comma just before"),
        (side_bet("pays = 5", "pays = 6").replace("},", "}"), "4: ", "put a comma"),
        ("[side_bets.21+3]", "1: ", '"21+3"]'),
        ("[[side_bets]]", "1: side_bets", "[side_bets.ID]"),
        ('[payout]\nbonuses = [{name = "n", total = 22, pays = 2}]', "2: payout.bonuses[1]", "21"),
        ('extends = "classic"\n' + side_bet("pays = 5"), "2: side_bets", f"{LINE} = []"),
        ('extends = "spanish-21"\n\nplayer.free_doubles = true', "3: player.free_d", "= false"),
    ],
)
def test_an_error_names_the_file_the_line_the_place_and_the_fix(run, home, text, start, fix):
    path = save(home.presets / "mine.toml", text)
    (said,) = run("preset", "check", "mine").stderr.splitlines()
    assert said.startswith(f"{path}:{start}") and fix in said


@pytest.mark.parametrize("base", ["downtown", "spanish-21"])
def test_the_template_and_show_have_a_line_for_each_line(run, home, base):
    run("preset", "new", "mine", "--from", base)
    path, shown = home.presets / "mine.toml", run("preset", "show", "mine").stdout
    path.write_text(path.read_text().replace("\n# ", "\n").replace(f'extends = "{base}"', ""))
    assert run("preset", "show", "mine").stdout == shown
    assert ' ranks = "same", pays = "6:1" },\n' in shown or ' "7 7 7", pays = "3:2" },\n' in shown


def test_the_templates_examples_work_uncommented(run, home):
    run("preset", "new", "mine")
    path, lines, inside = home.presets / "mine.toml", [], False
    for line in path.read_text().splitlines():
        lines.append(line.removeprefix("## ") if inside else line)
        inside = bool(line) and (inside or "this example" in line)
    path.write_text("\n".join(lines))
    rules = Presets(home.presets).load("mine").rules
    assert (list(rules.offered), len(rules.payout.bonuses)) == (["lucky"], 1)


PAIRS = """
shoe.decks = 2
[side_bets.x]
cards = "hand+up"
lines = [
  { name = "Trips", ranks = "trips", pays = 30 },
  { name = "Suited", ranks = "pair", suits = "same", pays = 9 },
  { name = "Hearts", ranks = "pair", suits = "hearts", pays = 12 },
  { name = "Pair", ranks = "pair", pays = 2 },
]
"""


@pytest.mark.parametrize(
    ("cards", "name"),
    [
        ("8s 8h 3d", "Pair"),
        ("8s 3s 8d", "Pair"),
        ("3d 8s 8s", "Suited"),
        ("8h 3d 8h", "Hearts"),
        ("8s 8h 8d", "Trips"),
        ("Ts Js Qs", None),
    ],
)
def test_a_pair_is_two_cards_of_a_rank(home, cards, name):
    bet = Presets().load(str(save(home.presets / "p.toml", PAIRS))).rules.offered["x"]
    line = best_line(bet.lines, parse_cards(cards))
    assert (line and line.name) == name


def test_a_hand_that_a_release_settled_replays_to_what_it_paid():
    """Its table said "pair" for three cards, which 0.1.0 read and stored as "same"."""
    record = read_line(
        "hand11cix79oX7ozYM8ChLIo10kaR7XC8Xy3PkEAN7AT6KzMeaZDbUUmk6b7YSAb5ZPoLYVlIWx3YSuDTUyGf66M"
        "DQkNT3PNmOqUd4p5xsE2Ah8TMe74YR8MFYVMVUnim6aSbkMZtUAncpS1ojj8wHYARbRYJU002JBYPYmBWCnCeXT6"
        "hi33Cg8VxGnFBnsDbJ0ZVXf5NX1njS9Q6f"
    )
    assert (record.deal.cards[:3], list(record.play().net)) == (parse_cards("4h 6h 6c"), [-1500])


def test_the_chances_of_pairs_are_those_of_counting_the_hands(home):
    rules = Presets().load(str(save(home.presets / "p.toml", PAIRS))).rules
    bet, paid = rules.offered["x"], Counter()
    # Any two ranks stand for all: of 13, a pair and its odd card can be chosen in 78 ways.
    for cards in combinations([card for card in rules.deck * 2 if card.rank in "38"], 3):
        paid[best_line(bet.lines, cards)] += 13 / 2 if len({c.rank for c in cards}) == 1 else 78
    counted = [paid[line] / (104 * 103 * 102 / 6) for line in bet.lines]
    assert line_chances(rules, bet) == pytest.approx(counted)


@pytest.mark.parametrize(
    ("ranks", "nets"), [("pair", [50, 10]), ("trips", [10, 50]), ("same", [50, 50])]
)
def test_a_bonus_tells_a_pair_from_trips(ranks, nets):
    table = load_preset(
        "vegas-strip", {"payout.bonuses": [{"name": "n", "ranks": ranks, "pays": 5}]}
    )
    two, three = deal(table, cards="9 7 9 K"), deal(table, cards="6 7 6 K 6")
    two.apply("stand"), three.apply("hit"), three.apply("stand")
    assert two.net + three.net == nets


@pytest.mark.parametrize("word", ["CSM", " csm", "Continuous shuffler", "every round"])
def test_a_shuffling_machine_shuffles_before_every_round(word):
    assert load_preset("vegas-strip", {"shoe.penetration": word}).rules["shoe.penetration"] == 0
