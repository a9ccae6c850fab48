"""Stacked shoes, presets from a few keys, and an audit of the store."""

import asyncio
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random

from cardhall.blackjack.engine.contradictions import contradictions
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.core.cards import parse_cards
from cardhall.core.game import Deal, Spot
from cardhall.core.games import game_of
from cardhall.hall.hall import Hall
from cardhall.protocol.commands import MakeMove, NoChips, PlaceWager
from cardhall.protocol.people import BotChoice
from cardhall.protocol.snapshots import Status
from cardhall.settings.keys import build, keys_of, values_of
from cardhall.settings.presets import Preset, Presets
from cardhall.store import writes
from cardhall.store.archive import LOCAL_PLAYER, Archive
from cardhall.store.database import Database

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
    return Hall(Database(home.database), rng=Stacked(*tops) if tops else None, **options)


class Player:
    """Someone at a table, through its client. `now` is the latest snapshot."""

    def __init__(self, hall, guest, client, at_rest=None):
        self.guest, self.client = guest, client
        self._at_rest = at_rest or client.at_rest
        self.archive = Archive(hall.database, guest.person.id)
        self.snapshots = []

    @property
    def now(self):
        while news := self.client.receive():
            self.snapshots += news
        return self.snapshots[-1]

    @property
    def notices(self):
        assert self.now
        return " ".join(str(line) for s in self.snapshots for n in s.notices for line in n.lines)

    @property
    def moves(self):
        """Those of everyone in the latest hand."""
        last = self.now.hand
        hands = {
            s.hand.steps: s.hand for s in self.snapshots if s.hand and s.hand.shoe is last.shoe
        }
        return [hand.step.move for hand in hands.values() if hand.step.move]

    async def refusal(self, command):
        notice = await self.client.send(command)
        await self._at_rest()
        return notice and " ".join(map(str, notice.lines))

    async def send(self, command):
        assert await self.refusal(command) is None

    async def bet(self, chips=0):
        await self.send(wager(chips))

    async def move(self, move):
        await self.send(MakeMove(move))

    async def play_out(self, bet, moves=""):
        """One hand of blackjack: the given moves, then the safest until it ends."""
        await self.bet(bet)
        for move in moves.split():
            await self.move(move)
        while self.now.status is Status.MOVING:
            await self.move("stand" if "stand" in self.now.view.legal_moves else "decline")


def wager(chips=0):
    return PlaceWager((Spot(chips),) if chips else NoChips())


def enter(hall, name=None, **bots):
    guest = hall.register(name.lower(), name) if name else hall.register()
    guest.bots = BotChoice(**bots)
    hall.enter(guest)
    return guest


async def sit(hall, table="vegas-strip", name=None, **bots):
    guest = enter(hall, name, **bots)
    client = await hall.sit_alone(guest, preset(table) if isinstance(table, str) else table)
    await client.at_rest()
    return Player(hall, guest, client)


def store_hands(home, cards, hands, table="vegas-strip", identity=LOCAL_PLAYER, name=""):
    """Play `hands`, each a bet or a bet and its moves. It works with or without a running loop."""

    async def play():
        hall = open_hall(home, *[cards] if isinstance(cards, str) else cards)
        with closing(hall.database):
            guest = hall.register(identity, name)
            rules = preset(table) if isinstance(table, str) else table
            player = Player(hall, guest, await hall.sit_alone(guest, rules))
            for hand in hands:
                await player.play_out(*hand if isinstance(hand, tuple) else [hand])

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, play()).result()


async def until(test):
    async with asyncio.timeout(30):
        while not test():
            await asyncio.sleep(0.005)


def audit(path):
    """Asserts that each bankroll and match total adds up from its results. Gives the hand count."""
    with closing(sqlite3.connect(path)) as store:
        assert store.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        purses = store.execute("SELECT player, preset, for_chips, start, balance FROM bankrolls")
        for player, name, for_chips, start, balance in purses.fetchall():
            parts = store.execute(
                "SELECT net FROM results WHERE player = :who AND preset = :name"
                " AND (bet > 0) = :chips UNION ALL"
                " SELECT amount FROM top_ups WHERE player = :who AND preset = :name AND :chips",
                {"who": player, "name": name, "chips": for_chips},
            )
            assert (type(balance), balance) == (int, start + sum(amount for (amount,) in parts))
        entrants = """SELECT total - (SELECT total(net) FROM results r
            WHERE r.match_id = e.match_id AND r.player = e.player), json
            FROM entrants e JOIN matches m ON m.id = e.match_id JOIN rules ON rules.id = m.rules
            WHERE player IS NOT NULL"""
        has_matches = store.execute("PRAGMA user_version").fetchone() > (1,)
        for start, rules in store.execute(entrants).fetchall() if has_matches else ():
            stakes = json.loads(rules).get("stakes", {})
            assert start == (100 * stakes["bankroll"] if stakes.get("mode") == "chips" else 0)
        return store.execute("SELECT count(*) FROM hands").fetchone()[0]


BONUSES = [
    {"name": "Five-card 21", "total": 21, "count": 5, "pays": "3:2"},
    {"name": "Long hand", "count": [4, 21], "total": [18, 20], "pays": "6:5"},
    {"name": "6-7-8", "ranks": "6 7 8", "pays": "7:3"},
    {"name": "Two kings", "ranks": "K K", "pays": "2:1"},
    {"name": "Run", "ranks": "run", "pays": "5:4"},
    {"name": "All alike", "ranks": "same", "pays": "4:3"},
    {"name": "One colour", "suits": "colour", "count": 3, "pays": "3:2"},
    {"name": "21 in spades", "total": 21, "suits": "spades", "pays": "3:1"},
    {"name": "Suited blackjack", "ranks": "natural", "suits": "same", "pays": "2:1"},
]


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
        elif rng.random() < 0.5:
            values["payout.bonuses"] = rng.sample(BONUSES, rng.randint(1, 4))
        if values["stakes.mode"] == "chips" and rng.random() < 0.5:
            values["side_bets"] = Presets().load("downtown").rules.side_bets
        rules = build(BlackjackRules, values)
        if not list(contradictions(rules)):
            return rules


def keep_reviews(archive, reviews):
    writes.keep_reviews(archive.database, archive.player, archive.standard_key, reviews)


def places(thing):
    """Every table or list within it, with each of its keys."""
    if not isinstance(thing, dict | list):
        return []
    keys = thing if isinstance(thing, dict) else range(len(thing))
    return [place for key in keys for place in [(thing, key), *places(thing[key])]]
