"""Two players never show under one name."""

import asyncio
import shutil
from contextlib import closing

import pytest

from cardhall.core.errors import CardhallError
from cardhall.hall.hall import Hall, Sharing
from cardhall.settings.folders import Home
from cardhall.store.accounts import Accounts
from cardhall.store.archive import Archive
from cardhall.store.database import Database
from cardhall.store.names import separate_names
from tests.released import RELEASE
from tests.visiting import Visit


@pytest.fixture
def arrive(home):
    def arrive(identity, name):
        return Visit(hall, Home.at(home.players / identity), {}, identity=identity, name=name)

    with closing(Database(home.database)) as database:
        hall = Hall(database, sharing=Sharing())
        yield arrive


def test_a_name_that_is_taken_gets_a_number_at_login(arrive):
    wanted = ["Ann", "ANN", "Ａｎｎ", "a\u200dnn ", "x" * 16, "X" * 16]
    for _ in range(2):
        names = [arrive(str(n), name).guest.person.name for n, name in enumerate(wanted)]
        assert names == ["Ann", "ANN 2", "Ａｎｎ 3", "a\u200dnn 4", "x" * 16, "X" * 14 + " 2"]


async def test_renaming_takes_a_free_name_in_every_window(arrive):
    ann, window, bob = arrive("a", "Ann"), arrive("a", "Ann"), arrive("b", "Bob")
    with pytest.raises(CardhallError, match="Another player"):
        bob.change({"name": " ａNN"})
    for session in (ann, bob):
        session.change({"name": "Cy"})
    await asyncio.gather(ann.save({"name": "Cy"}), bob.save({"name": "Cy"}))
    assert [one.guest.person.name for one in (ann, window, bob)] == ["Cy", "Cy", "Cy 2"]
    assert arrive("d", "Ann").guest.person.name == "Ann"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Dana", "Dana\U000e0100"),
        ("Dana", "Da\u180bna"),
        ("Dana", "Dana\u3164"),
        ("Dana", "Dana\u2800"),
        ("Dana", "D\u0430na"),
        ("Dana", "d\u0410NA"),
        ("Ian", "lan"),
        ("Nico", "Ni\u03f2\u03bf"),
        ("HOPE", "\u041d\u041e\u0420\u0415"),
        ("José", "Jos\u0435\u0301"),
        ("ニコ", "二コ"),
    ],
)
def test_a_name_that_looks_like_another_is_refused(arrive, first, second):
    arrive("a", first)
    with pytest.raises(CardhallError, match="Another player"):
        arrive("b", "Bob").change({"name": second})


def test_names_that_a_reader_can_tell_apart_are_all_given(arrive):
    wanted = ["Mei", "Mel", "Ian", "Lan", "Marnie", "Mamie", "Jose", "José", "Дана", "小明", "小朋"]
    assert [arrive(str(n), name).guest.person.name for n, name in enumerate(wanted)] == wanted


def test_stored_players_who_look_alike_are_told_apart_and_keep_their_hands(tmp_path):
    shutil.copy(RELEASE / "folder" / "cardhall.db", tmp_path)
    with closing(Database(tmp_path / "cardhall.db")) as database:
        ann, bob = Accounts(database).everyone()
        hands = Archive(database, bob.id).page()
        with database.writing() as connection:
            connection.execute("UPDATE players SET name = 'ANNI\u0415' WHERE id = ?", [bob.id])
            separate_names(connection)
        hall = Hall(database, sharing=Sharing())
        people = [
            hall.register(*who).person
            for who in ((bob.identity, "ANNI\u0415"), (ann.identity, "Annie"))
        ]
        assert [(one.id, one.name) for one in people] == [
            (bob.id, "ANNI\u0415 2"),
            (ann.id, "Annie"),
        ]
        assert hands and Archive(database, bob.id).page() == hands
