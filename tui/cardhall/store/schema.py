"""The database's tables, as the steps that make them."""

import sqlite3
from collections.abc import Callable

from cardhall.store.names import separate_names
from cardhall.store.repairs import cap_amounts, separate_own_rules
from cardhall.store.results import index_results

APPLICATION_ID = 0x43617264  # "Card"

# Step n is the statements that take a database from version n to n + 1. A released step never
# changes: add another. Amounts are hundredths of a chip, and times are seconds since 1970.
MIGRATIONS: list[tuple[str | Callable[[sqlite3.Connection], None], ...]] = [
    (
        """CREATE TABLE players (
            id INTEGER PRIMARY KEY, identity TEXT NOT NULL UNIQUE, name TEXT NOT NULL
        )""",
        "CREATE TABLE rules (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE, edge REAL)",
        """CREATE TABLE shoes (
            id INTEGER PRIMARY KEY, salt TEXT NOT NULL, cards TEXT NOT NULL,
            finished INTEGER NOT NULL DEFAULT 0
        )""",
        """CREATE TABLE tables (
            id INTEGER PRIMARY KEY AUTOINCREMENT, owner INTEGER REFERENCES players,
            preset TEXT NOT NULL, claim TEXT NOT NULL, rules INTEGER REFERENCES rules,
            shoe INTEGER REFERENCES shoes, dealt INTEGER NOT NULL DEFAULT 0, unfinished TEXT,
            UNIQUE (owner, preset)
        )""",
        """CREATE TABLE bankrolls (
            player INTEGER NOT NULL REFERENCES players, preset TEXT NOT NULL,
            for_chips INTEGER NOT NULL, start INTEGER NOT NULL, balance INTEGER NOT NULL,
            last_bet INTEGER NOT NULL DEFAULT 0,
            held_by INTEGER REFERENCES tables ON DELETE SET NULL,
            PRIMARY KEY (player, preset, for_chips), CHECK (balance >= 0 OR NOT for_chips)
        )""",
        """CREATE TABLE top_ups (
            id INTEGER PRIMARY KEY, player INTEGER NOT NULL REFERENCES players,
            preset TEXT NOT NULL, time INTEGER NOT NULL, amount INTEGER NOT NULL
        )""",
        """CREATE TABLE hands (
            id INTEGER PRIMARY KEY, rules INTEGER NOT NULL REFERENCES rules,
            shoe INTEGER NOT NULL REFERENCES shoes, dealt INTEGER NOT NULL, json TEXT NOT NULL
        )""",
        """CREATE TABLE results (
            id INTEGER PRIMARY KEY, hand INTEGER NOT NULL REFERENCES hands,
            player INTEGER NOT NULL REFERENCES players, seat INTEGER NOT NULL,
            time INTEGER NOT NULL, preset TEXT NOT NULL, game TEXT NOT NULL, bet INTEGER NOT NULL,
            net INTEGER NOT NULL, balance INTEGER NOT NULL, special TEXT, moves TEXT NOT NULL,
            summary TEXT NOT NULL, seen_from INTEGER NOT NULL, expected REAL
        )""",
        "CREATE INDEX results_by_player ON results (player)",
        "CREATE INDEX results_by_preset ON results (player, preset)",
        """CREATE TABLE mistakes (
            result INTEGER NOT NULL REFERENCES results, number INTEGER NOT NULL,
            habit TEXT NOT NULL, cost REAL NOT NULL, PRIMARY KEY (result, number)
        )""",
        """CREATE TABLE drills (
            player INTEGER NOT NULL REFERENCES players, preset TEXT NOT NULL,
            situation TEXT NOT NULL, asked INTEGER NOT NULL, missed INTEGER NOT NULL,
            streak INTEGER NOT NULL, PRIMARY KEY (player, preset, situation)
        )""",
    ),
    (
        "ALTER TABLE players ADD COLUMN invited INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE players ADD COLUMN muted INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE players ADD COLUMN banned INTEGER NOT NULL DEFAULT 0",
        """CREATE TABLE devices (
            fingerprint TEXT PRIMARY KEY, player INTEGER NOT NULL REFERENCES players,
            added INTEGER, address TEXT NOT NULL, removed INTEGER NOT NULL
        )""",
        "CREATE INDEX devices_by_player ON devices (player)",
        """CREATE TABLE passwords (
            player INTEGER PRIMARY KEY REFERENCES players, login TEXT NOT NULL UNIQUE,
            hash TEXT NOT NULL, added INTEGER NOT NULL, address TEXT NOT NULL
        )""",
        """CREATE TABLE invitations (
            digest TEXT PRIMARY KEY, player INTEGER REFERENCES players, name TEXT NOT NULL,
            by_host INTEGER NOT NULL, expires INTEGER NOT NULL
        )""",
        """CREATE TABLE matches (
            id INTEGER PRIMARY KEY, preset TEXT NOT NULL, built_in INTEGER NOT NULL,
            rules INTEGER NOT NULL REFERENCES rules, host INTEGER NOT NULL REFERENCES players,
            code TEXT, options TEXT NOT NULL, shared INTEGER NOT NULL,
            started INTEGER NOT NULL, ended INTEGER
        )""",
        """CREATE TABLE entrants (
            id INTEGER PRIMARY KEY, match_id INTEGER NOT NULL REFERENCES matches,
            table_id INTEGER NOT NULL, player INTEGER REFERENCES players, name TEXT NOT NULL,
            level TEXT NOT NULL, total INTEGER NOT NULL
        )""",
        "CREATE INDEX entrants_by_match ON entrants (match_id)",
        "ALTER TABLE tables ADD match_id INTEGER REFERENCES matches",
        "ALTER TABLE tables ADD played INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE results ADD match_id INTEGER REFERENCES matches",
        "ALTER TABLE results ADD shared INTEGER NOT NULL DEFAULT 0",
        """UPDATE results SET shared = 1
            WHERE hand IN (SELECT hand FROM results GROUP BY hand HAVING count(*) > 1)""",
    ),
    (
        "ALTER TABLE bankrolls ADD last_wager TEXT",
        "ALTER TABLE results ADD side_bet INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE results ADD side_net INTEGER NOT NULL DEFAULT 0",
        # A review stands only under the standard that it was made by, so older ones are made again.
        "ALTER TABLE results ADD standard TEXT",
        "ALTER TABLE results ADD decisions INTEGER",
        "ALTER TABLE results ADD mistake_count INTEGER",
        "ALTER TABLE results ADD more REAL",
        """CREATE TABLE daily_deals (
            day TEXT NOT NULL, game TEXT NOT NULL, hands INTEGER NOT NULL, json TEXT NOT NULL,
            PRIMARY KEY (day, game)
        )""",
        """CREATE TABLE daily_hands (
            day TEXT NOT NULL, game TEXT NOT NULL, player INTEGER NOT NULL REFERENCES players,
            number INTEGER NOT NULL, moves TEXT NOT NULL, score INTEGER,
            PRIMARY KEY (day, game, player, number)
        )""",
        "CREATE INDEX daily_hands_by_player ON daily_hands (player)",
        "ALTER TABLE drills ADD due INTEGER",
        "ALTER TABLE drills ADD reviews INTEGER NOT NULL DEFAULT 0",
        "UPDATE drills SET due = 0 WHERE missed > 0 AND streak < 2",
        """CREATE TABLE lessons (
            player INTEGER NOT NULL REFERENCES players, preset TEXT NOT NULL,
            lesson TEXT NOT NULL, best INTEGER NOT NULL, passed INTEGER NOT NULL,
            PRIMARY KEY (player, preset, lesson)
        )""",
    ),
    (
        separate_own_rules,
        # Database 4 has these presets built in, so what was stored under their names is own rules.
        *(
            f"UPDATE {table} SET preset = preset || '@own'"
            " WHERE preset IN ('doudizhu-wild', 'doudizhu-no-shuffle')"
            for table in ("bankrolls", "top_ups", "results", "tables")
        ),
        separate_names,
        cap_amounts,
        # The coach's values and the true count have been corrected, so reviews are made again.
        "UPDATE results SET standard = NULL",
        "ALTER TABLE results ADD cost REAL",
        "ALTER TABLE mistakes ADD leak TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE results ADD imported INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE results ADD star INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE results ADD note TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE results ADD note_words TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE results ADD opening TEXT",
        "ALTER TABLE results ADD tags TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE results ADD digest INTEGER",
        index_results,
        "CREATE INDEX results_by_digest ON results (player, digest)",
        # A deleted hand's rows are found by these, and so are any that still refer to them.
        "CREATE INDEX results_by_hand ON results (hand)",
        "CREATE INDEX hands_by_shoe ON hands (shoe)",
        # A match's bets for the next hand, in JSON.
        "ALTER TABLE tables ADD bets TEXT",
        "ALTER TABLE invitations ADD language TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE matches ADD rotation TEXT NOT NULL DEFAULT '[]'",
        "ALTER TABLE matches ADD paused INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE entrants ADD with_bot INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE players ADD promoted INTEGER NOT NULL DEFAULT 0",
        """CREATE TABLE last_setups (
            player INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE,
            preset TEXT NOT NULL, options TEXT NOT NULL, time INTEGER NOT NULL
        )""",
        "ALTER TABLE matches ADD gathering INTEGER NOT NULL DEFAULT 0",
        """UPDATE matches SET options = '{"aids":true,' || substr(options, 2) WHERE NOT shared""",
    ),
]
