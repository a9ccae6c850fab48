"""Two players never show under one name."""

import asyncio
import shutil
import sqlite3
from contextlib import closing

import pytest

from cardhall.errors import CardhallError
from cardhall.hall.hall import Hall, Sharing
from cardhall.hall.session import Session
from cardhall.history.accounts import Accounts
from cardhall.history.database import Database
from cardhall.history.names import separate_names
from cardhall.settings.folders import Home
from tests.released import RELEASE


@pytest.fixture
def arrive(home):
    def arrive(identity, name):
        session = Session(hall, Home.at(home.players / identity), {}, identity=identity, name=name)
        hall.enter(session.guest)
        return session

    with closing(Database(home.database, fast=True)) as database:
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


def test_released_players_who_share_a_name_are_told_apart(tmp_path):
    path = shutil.copy(RELEASE / "folder" / "cardhall.db", tmp_path)
    with closing(sqlite3.connect(path)) as old, old:
        old.execute("UPDATE players SET name = 'ANNIE' WHERE name = 'bob'")
    with closing(Database(tmp_path / "cardhall.db")) as database:
        separate_names(database)
        assert [account.name for account in Accounts(database).everyone()] == ["Annie", "ANNIE 2"]
