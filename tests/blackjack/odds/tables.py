"""Rules and positions for the tests of the coach and the simulator."""

from collections import Counter

from cardhall.blackjack.engine.contradictions import contradictions
from cardhall.blackjack.engine.paytable import Line
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.game import GAME
from cardhall.core.cards import Card, parse_cards
from cardhall.core.game import Deal
from cardhall.settings.keys import build, keys_of
from cardhall.settings.presets import Presets

BUILT_IN = {
    name: rules
    for name in Presets.built_in()
    if isinstance(rules := Presets().load(name).rules, BlackjackRules)
}
_KEYS = {key.partition(".")[2]: key for key in keys_of(BlackjackRules)}
VARIANTS = ("downtown", "macau", "spanish-21", "free-bet", "double-exposure")
SPANISH = BUILT_IN["spanish-21"].payout.bonuses
# Those that go by values alone, those that tell tens apart, and those that ask for suits.
BY_VALUES = (
    Line(name="Long", count=(4, 21), pays="4:3"),
    Line(name="Three-card 21", total=21, count=3, pays="2:1"),
    Line(name="Natural", ranks="natural", pays="7:4"),
)
BY_TENS = (
    Line(name="Ace and jack", ranks="A J", pays="3:1"),
    Line(name="Alike", ranks="same", pays="5:2"),
    Line(name="Run", ranks="run", pays="3:2"),
    Line(name="King high", ranks="K 5 6", pays="5:1"),
)
BY_SUITS = (
    Line(name="One colour", suits="colour", count=3, pays="4:3"),
    Line(name="Flush", suits="same", count=(2, 3), total=(17, 21), pays="2:1"),
    Line(name="Black jack", ranks="A J", suits="spades", pays="10:1"),
)
_CHOICES = {
    "decks": [1, 1, 2, 6, 8, "infinite"],
    "penetration": [0, 0.5, 0.9, 0.9],
    "soft_17": ["stand", "hit"],
    "hole_card": ["peek", "no-peek", "original-bets-only", "exposed"],
    "free_draw": ["never", "never", "never", "soft", "always"],
    "double": ["any", "any", "9-11", "10-11", "none"],
    "double_after_split": [True, False],
    "max_hands": [1, 2, 3, 4, 4],
    "resplit_aces": [True, False],
    "hit_split_aces": [True, False],
    "hit_soft_21": [True, False],
    "surrender": ["none", "late", "early", "early-ten"],
    "insurance": [True, False],
    "blackjack": ["3:2", "3:2", "6:5", "4:3", "none"],
    "ties": ["push", "more-cards", "dealer"],
    "five_cards": ["none", "none", "twenty-one", "win"],
    "charlie": ["none", 5, 6, 8],
    "bonuses": [(), (), BY_VALUES, BY_TENS, BY_SUITS, SPANISH],
    **{
        key: [True, False]
        for key in (
            "pip_tens",
            "pushes_on_22",
            "double_any_cards",
            "rescue",
            "free_doubles",
            "free_splits",
            "twenty_one_wins",
            "natural_wins_ties",
        )
    },
}


def table(**keys):
    rules = build(BlackjackRules, {_KEYS[key]: value for key, value in keys.items()})
    assert not list(contradictions(rules))
    return rules


def random_table(rng, **fixed):
    keys = {key: rng.choice(choices) for key, choices in _CHOICES.items()} | fixed
    if keys["free_draw"] != "never":
        keys |= {"max_hands": 1, "pushes_on_22": False}
    if keys["hole_card"] == "exposed" and keys["surrender"] != "none":
        keys["surrender"] = "late"
    if keys["rescue"]:
        keys["free_doubles"] = False
    if keys["five_cards"] != "none":
        keys["charlie"] = "none"
    return table(**keys)


def all_but(rules, cards):
    """The cards that must have been seen, for the shoe to hold only these."""
    shoe = Counter(Card(card.rank) for card in rules.deck * rules.decks)
    return list((shoe - Counter(cards)).elements())


def view_after(rules, cards, *moves, seen=(), bets=(10,), bankrolls=None):
    """The view of the seat that is to move."""
    round_ = GAME.start(Deal(rules, parse_cards(cards), bets, bankrolls, seen))
    for move in moves:
        round_.apply(move)
    return round_.view(round_.turn)
