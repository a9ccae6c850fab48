"""How long the standings take to work out, and a match's rotation to plan."""

import time
from contextlib import closing
from datetime import date
from random import Random

from cardhall.hall.rotation import plan_rotation
from cardhall.store import rows
from cardhall.store.archive import player_id
from cardhall.store.database import Database
from cardhall.store.standings import read_standings
from tests.support import preset


def add_matches(database, count, rng):
    """Each has five of twenty people. They have no hands."""
    people = [player_id(database, f"player {number}") for number in range(20)]
    with database.writing() as store:
        rules, now = rows.rules_id(store, preset("doudizhu").rules), int(time.time())
        for _ in range(count):
            match = store.execute(
                "INSERT INTO matches"
                " (preset, built_in, rules, host, options, shared, started, ended)"
                " VALUES ('doudizhu', 1, ?, 1, '{}', 1, ?, ?)",
                [rules, now, now],
            ).lastrowid
            store.executemany(
                "INSERT INTO entrants (match_id, table_id, player, name, level, total)"
                " VALUES (?, 0, ?, '', '', ?)",
                [(match, player, rng.randrange(-50, 50)) for player in rng.sample(people, 5)],
            )


def milliseconds(work):
    start = time.process_time()
    work()
    return f"{(time.process_time() - start) * 1000:.0f} ms"


def main():
    for count in (1, 500, 5000):
        with closing(Database(None)) as database:
            add_matches(database, count, Random(0))
            took = milliseconds(lambda: read_standings(database, date.today()))
            print(f"Standings of {count} matches: {took}")
    print(f"Rotation of 24 people for 50 hands: {milliseconds(lambda: plan_rotation(24, 3, 50))}")


if __name__ == "__main__":
    main()
