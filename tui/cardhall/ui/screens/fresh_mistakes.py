"""Reviews each hand that someone plays alone as soon as it is over, for the table's log."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from cardhall.core.language import Phrase
from cardhall.protocol.snapshots import Snapshot
from cardhall.store.archive import Archive
from cardhall.ui.background import in_background
from cardhall.ui.screens.page import Page


class Mistake(NamedTuple):
    """A hand's costliest."""

    result: int
    move: int
    """Its place among the hand's moves."""
    right: Phrase


def review_latest(page: Page, now: Snapshot[Any, Any], then: Callable[[Mistake], object]) -> None:
    """Among people or in a match it would be advice that the others do not get."""
    result, session = now.tally.latest[0].history_id, page.session
    if result is None or now.company or now.match or not session.preferences.aids.mark_mistakes:
        return

    async def review() -> None:
        if mistake := await session.in_bulk(partial(_costliest, session.archive, result)):
            then(mistake)

    in_background(page, f"review {result}", review)


def _costliest(archive: Archive, result: int) -> Mistake | None:
    record = archive.record(result)
    found = [v for seat in record.seats for v in record.review(seat, archive.standard).mistakes]
    worst = max(found, key=lambda verdict: verdict.cost * verdict.worth, default=None)
    return Mistake(result, worst.index, record.game.briefly(worst.best)) if worst else None
