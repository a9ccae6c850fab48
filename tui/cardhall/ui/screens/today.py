"""What is waiting for a player today, for the line above the lobby's list."""

from functools import partial
from typing import NamedTuple

from cardhall.core.language import Phrase
from cardhall.hall.daily import DailyDeals
from cardhall.hall.session import Session
from cardhall.settings.presets import Preset, PresetLoader
from cardhall.store.progress import due_today
from cardhall.ui import navigation as nav


class Reminder(NamedTuple):
    says: Phrase
    request: nav.Request
    action: str = ""
    """That of the lobby which leads there too."""
    done: bool = False


def reminders(session: Session) -> list[Reminder]:
    """The most pressing first. Reads the store and files."""
    hall, guest, found = session.hall, session.guest, []
    if hall.unfinished_match(guest):
        going_on = nav.OpenTable(partial(hall.resume_match, guest))
        found.append(Reminder(Phrase("lobby.today.match"), going_on, "match"))
    deals = DailyDeals(hall, guest)
    finished, streak = [listing.finished for listing in deals.listings()], deals.streak
    state = "done" if all(finished) else "half" if any(finished) else "waiting"
    daily = Phrase(f"lobby.today.{state}")
    if streak:
        daily = Phrase("lobby.today.streak", daily=daily, count=streak)
    found.append(Reminder(daily, nav.OpenDaily(), "daily", all(finished)))
    for key, count in sorted(due_today(session.archive).items(), key=lambda due: -due[1]):
        if isinstance(preset := PresetLoader(session.presets).attempt(key), Preset):
            due = Phrase("lobby.today.due", count=count)
            return [*found, Reminder(due, nav.OpenDrills(preset), "drills")]
    return found
