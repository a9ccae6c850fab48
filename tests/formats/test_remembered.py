"""Hands as people remember them, and importing hands into the history."""

import csv
import io
import json
import shutil
import tomllib
from pathlib import Path

import pytest
from msgspec.structs import replace

from cardhall.core.cards import parse_remembered
from cardhall.formats.hand_file import HandFile
from cardhall.formats.hand_line import read_line, write_line
from cardhall.settings.writing import toml_value
from tests.support import audit, save, store_hands

DATA = Path(__file__).parents[1] / "data"
FRIDAY = {"preset": "european", "bets": [12], "player": "6 5 T", "dealer": "9 8"}
FRIDAY |= {"moves": ["double"], "note": "Friday, third base"}
DEAL = {"preset": "doudizhu", "seat": 1, "player": "3456789TJQKAAA22B", "kitty": "2R2", "bids": [3]}
DEAL |= {"moves": ["3456789TJQKA", "pass", "pass", "AA", "3333"]}


def hand_file(folder, *hands):
    tables = ("".join(f"{k} = {toml_value(v)}\n" for k, v in hand.items()) for hand in hands)
    path = folder / "hands.toml"
    save(path, "".join(f"[[hand]]\n{table}" for table in tables))
    return path


def blackjack(player, dealer, moves, preset="vegas-strip"):
    return {
        "preset": preset,
        "bets": [7],
        "player": player,
        "dealer": dealer,
        "moves": moves.split(),
    }


def rows(run, *options):
    return list(map(json.loads, run("history", "--json", *options).stdout.splitlines()))


@pytest.mark.parametrize(
    ("hand", "net"),
    [
        (FRIDAY, 24),
        (blackjack("T 6 K", "T ?", "hit"), -7),
        (blackjack("T 6 K", "T", "hit", "european"), -7),
        (blackjack("T 6 K", "5 9 8", "hit"), -7),
        (blackjack("A K", "6", ""), 10.5),
        (blackjack("6 5 ?", "6 T T", "double"), 14),
        (blackjack("10 9", "a 7", "stand"), 7),
        (blackjack("T 9", "A K", ""), -7),
        (blackjack("T 6 5", "T 9", "hit stand"), 7),
        (blackjack("8 8 3 T T", "6 T 3", "split double stand"), 7),
    ],
)
def test_a_remembered_hand_gives_its_net(run, tmp_path, hand, net):
    result = run("replay", str(hand_file(tmp_path, hand)), "--json")
    assert json.loads(result.stdout) == {"hand": 1, "net": [net]}


@pytest.mark.parametrize(
    ("hand", "reason"),
    [
        (blackjack("T 9", "T ?", "stand"), "`dealer`: the result depends"),
        (blackjack("T 6", "6 T", "stand"), "`dealer`: the result depends"),
        (blackjack("A K", "T", ""), "`dealer`: the result depends"),
        (blackjack("T 2 ?", "6 T T", "double"), "`player`: the result depends"),
        (blackjack("2 3 ? T", "6 T T", "hit hit stand"), "showed before move 2"),
        (blackjack("T 9", "T ?", ""), "move 1"),
        (blackjack("T 9 2", "T 7", "stand"), "the moves do not draw 2"),
        (blackjack("T 9", "A 6 3", "stand"), "the dealer does not draw 3"),
        (blackjack("T 9", "2 3 2 3 4 5", "stand", "five-card"), "the dealer does not draw 5"),
        (blackjack("T", "T 7", "stand"), "your first two cards"),
        (blackjack("T 9", "? 7", "stand"), "the up card first"),
        (FRIDAY | {"bets": [10, 10]}, "has one bet"),
        (FRIDAY | {"bets": [0]}, "from 1 to"),
        (FRIDAY | {"cards": "6 9 5 8 T"}, "either `cards` or"),
        (FRIDAY | {"net": [12]}, "24"),
        (FRIDAY | {"time": "0001-01-01T00:00:00"}, "a year from"),
        (DEAL, "cannot have held 3"),
        (DEAL | {"kitty": "2R"}, "its 3 cards"),
        (DEAL | {"player": "345"}, "17 cards"),
        (DEAL | {"moves": ["3"]}, "move 3"),
    ],
)
def test_a_bad_hand_is_named_and_nothing_is_imported(run, tmp_path, hand, reason):
    result = run("import", str(hand_file(tmp_path, FRIDAY, hand)))
    assert (result.exit_code, rows(run)) == (2, [])
    assert "hand 2" in result.stderr
    assert reason in result.stderr


@pytest.mark.parametrize(
    "name",
    [
        "blackjack-hands",
        "dealer-bets-hands",
        "doudizhu-hands",
        "doudizhu-online-hands",
        "wild-hands",
    ],
)
def test_the_reference_hands_give_their_net_as_remembered(name, tmp_path):
    """And through a shared line. Others' cards are in no view unless they were all played."""
    file, checked = HandFile(DATA / f"{name}.toml"), 0
    for number in range(1, len(file) + 1, 1 + len(file) // 25):
        record, played = file.play(number)
        deal, game, seat = record.deal, record.game, number % played.seats
        if game.name == "blackjack" and played.seats > 1:
            continue
        deal = replace(deal, cards=deal.cards[: played.drawn], remembered=True)
        told = game.held(deal, record.moves, seat)
        held = {key: parse_remembered(cards) for key, cards in told.items()}
        cards, moves = game.remember(deal, held, record.moves, seat)
        record = replace(record, deal=replace(deal, cards=cards), moves=moves, seat=seat)
        again = read_line(write_line(record)).play()
        assert again.net == played.net
        if game.name == "doudizhu":
            hands = again.view(seat, reveal=True).hands
            others = [card for n in range(3) if n != seat for card in hands[n] or ()]
            assert set(others) <= set(cards[51:54])
        checked += 1
    assert checked >= 5


def test_importing_skips_what_is_stored_and_moves_no_chips(run, home, tmp_path):
    def imported(source, **options):
        return list(json.loads(run("import", str(source), "--json", **options).stdout).values())

    store_hands(home, "8s Td 8h 9c", [(10, "stand")])
    save(played := tmp_path / "played.toml", run("export").stdout)
    assert imported(played) == imported(run("export", "--format", "line").stdout.strip()) == [0, 1]
    assert imported(hand_file(tmp_path, FRIDAY, FRIDAY)) == [2, 0]
    assert imported(hand_file(tmp_path, FRIDAY, FRIDAY, FRIDAY)) == [1, 2]
    assert imported(hand_file(tmp_path, FRIDAY | {"time": "2020-01-03T20:00:00Z"})) == [1, 0]
    assert imported(hand_file(tmp_path, FRIDAY | {"preset": "vegas-strip"})) == [1, 0]
    save(everything := tmp_path / "all.toml", run("export").stdout)
    assert imported(everything) == [0, 6]
    assert len(rows(run, "--result", "imported", "--preset", "european")) == 4
    assert run("replay", "--check").exit_code == 0
    audit(home.database)


def test_an_export_gives_the_form_back_with_its_note_star_and_review(run, tmp_path):
    bust = blackjack("T 9 K", "T ?", "hit") | {"note": "=1+1", "star": True}
    deal = DEAL | {"moves": [*DEAL["moves"][:4], "pass", "pass", "2222", "pass", "pass", "BR"]}
    run("import", str(hand_file(tmp_path, FRIDAY, bust, deal)))
    exported = tomllib.loads(run("export").stdout)["hand"]
    for given, back in zip((FRIDAY, bust, deal), exported, strict=True):
        assert {"seat": 1} | back == {"seat": 1} | back | given
        assert "cards" not in back
    table = list(csv.DictReader(io.StringIO(run("export", "--format", "csv").stdout)))
    assert [(row["note"], row["mistakes"]) for row in table[:2]] == [
        ("Friday, third base", "0"),
        ("'=1+1", "1"),
    ]
    (row,) = rows(run, "--result", "starred")
    assert (row["cards"], row["balance"]) == ("T T 9 ? K", None)
    assert row["cost"] == pytest.approx(5.5, abs=0.3)
    assert [len(rows(run, "--find", word)) for word in ("bomb", "Rocket", "peasant")] == [1, 1, 0]


def test_a_search_finds_any_decision_of_a_hand_or_words_of_its_note(run, tmp_path):
    hands = [
        blackjack("8 8", "K 9", "stand"),
        blackjack("5 4 7", "T 9", "hit stand"),
        blackjack("A 7", "9 9", "stand") | {"note": "Straße: 100% sure"},
        blackjack("K 6", "A 7", "stand"),
        blackjack("A K", "5 5", ""),
    ]
    run("import", str(hand_file(tmp_path, *hands)))
    searches = {
        (1, 2): ["16 v 10", "hard 16 vs T", "16v10", "v 10", "１６ 对 10"],
        (1, 2, 4): ["hard 16", "16"],
        (1,): ["8 8 v T", "8-8", "88", "8,8 against a 10", "v K"],
        (2,): ["9 v 10", "7 5 4"],
        (3,): ["soft 18 vs 9", "A7", "7 a", "STRASSE", "sure %"],
        (4,): ["v A", "T 6", "K6"],
        (): ["A K", "v 5", "hard 18", "Q 6", "_", "*", "sure thing"],
    }
    for wanted, texts in searches.items():
        for text in texts:
            assert tuple(row["id"] for row in rows(run, "--find", text))[::-1] == wanted, text


@pytest.mark.parametrize("release", ["release-0.1.0", "release-67f9ed7"])
def test_a_released_folder_is_searched_and_knows_its_own_export(run, home, release):
    shutil.copytree(DATA / release / "folder", home.data, dirs_exist_ok=True)
    stored = rows(run)
    ups = [row["id"] for up in "23456789TA" for row in rows(run, "--find", f"v {up}")]
    assert sorted(ups) == sorted(r["id"] for r in stored if r["game"] == "blackjack" and r["moves"])
    roles = rows(run, "--find", "landlord") + rows(run, "--find", "peasant")
    assert len(roles) == sum(row["game"] == "doudizhu" and row["net"] != 0 for row in stored) > 0
    result = run("import", str(DATA / release / "exports" / "local.toml"), "--json")
    assert json.loads(result.stdout)["imported"] == 0


def test_imported_hands_follow_their_preset_to_a_new_name(run, home, tmp_path):
    save(home.presets / "friday.toml", 'extends = "european"')
    assert run("import", hand_file(tmp_path, FRIDAY | {"preset": "friday"})).exit_code == 0
    assert run("preset", "rename", "friday", "saturday").exit_code == 0
    assert [row["preset"] for row in rows(run, "--preset", "saturday")] == ["saturday"]
