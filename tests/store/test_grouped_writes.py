"""Writes that wait together share a commit, and each still succeeds or fails whole."""

import asyncio
import threading
from contextlib import closing

import pytest

from cardhall.store.database import Database
from cardhall.store.reader import StoreError


@pytest.fixture
def database(home):
    with closing(Database(home.database)) as opened:
        with opened.writing() as connection:
            connection.execute("CREATE TABLE notes (n PRIMARY KEY)")
        yield opened


def stored(database):
    with database.reading() as connection:
        return [n for (n,) in connection.execute("SELECT n FROM notes ORDER BY n")]


async def together(database, *statements):
    """Each write gives what a reader could see just after it."""

    def write(each):
        with database.writing() as connection:
            for statement in each:
                connection.execute(statement)
        return stored(database)

    gate = threading.Event()
    jobs = [database.run(gate.wait)]
    jobs += [database.run(lambda each=each: write(each), grouped=True) for each in statements]
    everything = asyncio.gather(*jobs, return_exceptions=True)
    asyncio.get_running_loop().call_soon(gate.set)
    return (await everything)[1:]


def note(number, how=""):
    return f"INSERT {how} INTO notes VALUES ({number})"


async def test_a_write_that_fails_is_undone_alone(database):
    first, second, third = await together(database, [note(1)], [note(2), note(1)], [note(3)])
    assert (first, type(second), third, stored(database)) == ([], StoreError, [], [1, 3])


async def test_when_the_whole_transaction_is_lost_none_of_its_writes_succeeds(database):
    results = await together(database, [note(1)], [note(1, "OR ROLLBACK")], [note(3)])
    assert [type(each) for each in results] == [StoreError, StoreError, list]
    assert stored(database) == [3]
