"""What is waiting for a player today, for the line above the lobby's list."""

from collections.abc import Mapping
from typing import NamedTuple

from cardhall.core.language import Phrase
from cardhall.protocol import messages as to
from cardhall.session.daily import DailyDeals
from cardhall.session.session import Session
from cardhall.settings.presets import Preset
from cardhall.store.matches import unfinished_matches
from cardhall.store.progress import due_today
from cardhall.ui import navigation as nav
from cardhall.ui.destinations import drills_for


class Reminder(NamedTuple):
    says: Phrase
    request: nav.Request
    action: str = ""
    """That of the lobby which leads there too."""
    done: bool = False


def reminders(session: Session, presets: Mapping[str, object]) -> list[Reminder]:
    """The most pressing first. Reads the store."""
    found = []
    if unfinished_matches(session.store, session.hall.me.id):
        going_on = nav.OpenTable(to.ResumeMatch())
        found.append(Reminder(Phrase("lobby.today.match"), going_on, "match"))
    deals = DailyDeals(session.archive)
    finished, streak = [listing.finished for listing in deals.listings()], deals.streak
    state = "done" if all(finished) else "half" if any(finished) else "waiting"
    daily = Phrase(f"lobby.today.{state}")
    if streak:
        daily = Phrase("lobby.today.streak", daily=daily, count=streak)
    found.append(Reminder(daily, nav.OpenDaily(), "daily", all(finished)))
    for key, count in sorted(due_today(session.archive).items(), key=lambda due: -due[1]):
        if isinstance(preset := presets.get(key), Preset) and (drills := drills_for(preset)):
            due = Phrase("lobby.today.due", count=count)
            return [*found, Reminder(due, drills, drills.activity.action)]
    return found
