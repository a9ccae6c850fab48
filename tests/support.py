"""Stacked shoes, presets from a few keys, and an audit of the store."""

import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

from cardhall.blackjack.rules import BlackjackRules, contradictions
from cardhall.cards import parse_cards
from cardhall.game import Deal
from cardhall.games import game_of
from cardhall.hall.hall import Hall
from cardhall.history.database import Database
from cardhall.settings.keys import build, keys_of, values_of
from cardhall.settings.presets import Preset, Presets

DATA = Path(__file__).parent / "data"


class Stacked(Random):
    """Each shuffle puts the next of these runs of cards on top. The first seat bids first."""

    def __init__(self, *tops):
        super().__init__(1)
        self._tops = [parse_cards(top) for top in tops]

    def __new__(cls, *tops):
        return super().__new__(cls)

    def shuffle(self, pack):
        super().shuffle(pack)
        for place, card in enumerate(self._tops.pop(0) if self._tops else ()):
            matches = (n for n in range(place, len(pack)) if str(pack[n]).startswith(str(card)))
            found = next(matches)
            pack[place], pack[found] = pack[found], pack[place]

    def randrange(self, *limits):
        return 0


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def preset(name="vegas-strip", /, **changes):
    """`preset("classic", shoe__decks=2)` changes `shoe.decks`."""
    found = Presets().load(name)
    if not changes:
        return found
    keys = {key.replace("__", "."): value for key, value in changes.items()}
    return Preset(name, build(type(found.rules), values_of(found.rules) | keys))


def deal(table, cards, bets=(10,), bankrolls=None, moves=""):
    rules = (preset(table) if isinstance(table, str) else table).rules
    hand = game_of(rules).start(Deal(rules, parse_cards(cards), bets, bankrolls))
    for move in moves.split():
        hand.apply(move)
    return hand


def open_hall(home, *tops, **options):
    return Hall(Database(home.database, fast=True), rng=Stacked(*tops) if tops else None, **options)


def play_out(table, player, bet, moves=""):
    """One hand at a table with no bots: the given moves, then the safest until it ends."""
    table.ready(player, bet)
    for move in moves.split():
        table.move(player, move)
    while table.in_play:
        table.move(player, "stand" if "stand" in table.play.round.legal_moves() else "decline")


def audit(path):
    """Asserts that each bankroll is its start, top-ups and results. Gives the hand count."""
    with closing(sqlite3.connect(path)) as store:
        assert store.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        purses = store.execute("SELECT player, preset, for_chips, start, balance FROM bankrolls")
        for player, name, for_chips, start, balance in purses.fetchall():
            whose = "player = ? AND preset = ?"
            (won,) = store.execute(
                f"SELECT total(net) FROM results WHERE {whose} AND (bet > 0) = ?",
                [player, name, for_chips],
            ).fetchone()
            top_ups = f"SELECT total(amount) FROM top_ups WHERE {whose} AND ?"
            (added,) = store.execute(top_ups, [player, name, for_chips]).fetchone()
            assert balance == start + added + won
        return store.execute("SELECT count(*) FROM hands").fetchone()[0]


def random_rules(rng):
    """Blackjack with every rule drawn at random, and the usual limits."""
    while True:
        values = {}
        for name, key in keys_of(BlackjackRules).items():
            numbers = (
                range(key.meta.ge, key.meta.le + 1) if key.type is int and key.meta.le < 10 else ()
            )
            options = [*key.choices, *numbers, *key.usual] or [True, False] * (key.type is bool)
            if options:
                values[name] = rng.choice(options)
        if rng.random() < 0.7:
            values |= {"dealer.free_draw": "never", "stakes.mode": "chips"}
        else:
            values["player.max_hands"] = 1
        if values["stakes.mode"] == "points":
            values |= dict.fromkeys(
                ["payout.blackjack", "player.double", "player.surrender"], "none"
            )
        rules = build(BlackjackRules, values)
        if not list(contradictions(rules)):
            return rules
