"""The house edges of the built-in presets, so that a lobby has no analysis to do.

They are found by the rules of play, never by name. A test works each one out again, and prints
the table anew when a preset or a key has changed.
"""

from hashlib import sha256

import msgspec

from cardhall.blackjack.coach import rules_of_play
from cardhall.blackjack.engine.rules import BlackjackRules

EDGES = {
    "2e815533e6b76acf": -0.0035476236937,  # atlantic-city
    "a8ad103e5e639b5f": -0.0424622757515,  # classic
    "ec5677dd2bd2df82": -0.0038024200213,  # double-deck
    "29bd01f7e69f7a98": -0.0075934412302,  # double-exposure
    "3b189aac9b7a5e10": -0.0061538912292,  # downtown
    "308419eec6c555aa": -0.0935854071448,  # duel
    "bb58f6b778d7ca9f": -0.0066118983414,  # european
    "247eeaef2776349b": 0.0052399193668,  # five-card
    "5f6582be90c90fb6": -0.0101434066986,  # free-bet
    "cb70c4e36fae380d": -0.0016207118208,  # macau
    "d697d62b1c28d740": -0.0550788627399,  # match
    "5286136ddc31fdfe": -0.0154651423567,  # single-deck
    "57b8d2916b45c43f": -0.0036397667690,  # spanish-21
    "4d8cc1cbf9fb8864": -0.0026139545783,  # vegas-strip
}


def fingerprint(rules: BlackjackRules) -> str:
    return sha256(msgspec.json.encode(rules_of_play(rules))).hexdigest()[:16]
