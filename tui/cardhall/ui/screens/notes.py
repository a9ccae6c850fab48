"""A hand's note and its star, as the history and the replay set them."""

from collections.abc import Callable

from cardhall.core.record import LONGEST_NOTE
from cardhall.protocol import messages as to
from cardhall.ui.background import in_background
from cardhall.ui.screens.page import Page
from cardhall.ui.widgets.dialogs import Ask


def ask_note(page: Page, now: to.SaveNote, then: Callable[[to.SaveNote], object]) -> None:
    words = page.look.words
    question = Ask(
        words("actions.note"), words("study.ask_note"), str.strip, now.note, LONGEST_NOTE
    )
    question.open(page, lambda note: _save(page, to.SaveNote(now.result, note, now.star), then))


def toggle_star(page: Page, now: to.SaveNote, then: Callable[[to.SaveNote], object]) -> None:
    _save(page, to.SaveNote(now.result, now.note, not now.star), then)


def _save(page: Page, request: to.SaveNote, then: Callable[[to.SaveNote], object]) -> None:
    async def save() -> None:
        await page.session.hall.ask(request)
        then(request)

    in_background(page, f"note {request.result}", save)
