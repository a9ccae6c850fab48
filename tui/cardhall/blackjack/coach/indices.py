"""A table's indices, kept in memory. NumPy is loaded by the first call that has to work any out."""

from threading import Lock

from msgspec.structs import replace

from cardhall.blackjack.coach import rules_of_play
from cardhall.blackjack.counting.index_plays import Indices
from cardhall.blackjack.counting.systems import HI_LO, System
from cardhall.blackjack.engine.rules import BlackjackRules

_MOST_KNOWN = 32
_known: dict[tuple[BlackjackRules, System], Indices] = {}
_lock = Lock()


def indices(rules: BlackjackRules, system: System = HI_LO) -> Indices:
    """Takes seconds the first time. Safe on any thread. The infinite deck has none."""
    if (found := known(rules, system)) is None:
        from cardhall.blackjack.odds.indices import work_out

        remember(rules, system, found := work_out(*subject(rules, system)))
    return found


def known(rules: BlackjackRules, system: System) -> Indices | None:
    """Those that take no work."""
    return Indices() if rules.decks is None else _known.get(subject(rules, system))


def remember(rules: BlackjackRules, system: System, found: Indices) -> None:
    with _lock:
        _known[subject(rules, system)] = found
        if len(_known) > _MOST_KNOWN:
            del _known[next(iter(_known))]


def subject(rules: BlackjackRules, system: System) -> tuple[BlackjackRules, System]:
    """All that indices depend on."""
    played = rules_of_play(rules)
    shoe = replace(played.shoe, penetration=rules.shoe.penetration)
    return replace(played, shoe=shoe), replace(system, name="")
