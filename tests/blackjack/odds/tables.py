"""Rules and positions for the tests of the coach and the simulator."""

from collections import Counter

from cardhall.blackjack.contradictions import contradictions
from cardhall.blackjack.game import GAME
from cardhall.blackjack.rules import BlackjackRules
from cardhall.cards import Card, parse_cards
from cardhall.game import Deal
from cardhall.settings.keys import build, keys_of
from cardhall.settings.presets import Presets

BUILT_IN = {
    name: rules
    for name in Presets.built_in()
    if isinstance(rules := Presets().load(name).rules, BlackjackRules)
}
_KEYS = {key.partition(".")[2]: key for key in keys_of(BlackjackRules)}
_CHOICES = {
    "decks": [1, 1, 2, 6, 8, "infinite"],
    "penetration": [0, 0.5, 0.9, 0.9],
    "soft_17": ["stand", "hit"],
    "hole_card": ["peek", "no-peek"],
    "free_draw": ["never", "never", "never", "soft", "always"],
    "double": ["any", "any", "9-11", "10-11", "none"],
    "double_after_split": [True, False],
    "max_hands": [1, 2, 3, 4, 4],
    "resplit_aces": [True, False],
    "hit_split_aces": [True, False],
    "hit_soft_21": [True, False],
    "surrender": ["none", "late", "early"],
    "insurance": [True, False],
    "blackjack": ["3:2", "3:2", "6:5", "4:3", "none"],
    "ties": ["push", "more-cards", "dealer"],
    "five_cards": ["none", "twenty-one", "win"],
}


def table(**keys):
    rules = build(BlackjackRules, {_KEYS[key]: value for key, value in keys.items()})
    assert not list(contradictions(rules))
    return rules


def random_table(rng, **fixed):
    keys = {key: rng.choice(choices) for key, choices in _CHOICES.items()} | fixed
    if keys["free_draw"] != "never":
        keys["max_hands"] = 1
    return table(**keys)


def all_but(rules, cards):
    """The cards that must have been seen, for the shoe to hold only these."""
    shoe = Counter({Card(rank): 4 * rules.decks for rank in "A23456789TJQK"})
    return list((shoe - Counter(cards)).elements())


def view_after(rules, cards, *moves, seen=(), bets=(10,), bankrolls=None):
    """The view of the seat that is to move."""
    round_ = GAME.start(Deal(rules, parse_cards(cards), bets, bankrolls, seen))
    for move in moves:
        round_.apply(move)
    return round_.view(round_.turn)
