"""The way into the course."""

from cardhall.language import Phrase
from cardhall.settings.presets import Preset
from cardhall.ui.blackjack.course.contents import CourseScreen
from cardhall.ui.blackjack.course.drill import DrillScreen
from cardhall.ui.blackjack.course.study import Study
from cardhall.ui.screens.page import Page


def _open(preset: Preset, habit: Phrase | None) -> Page:
    study = Study(preset)
    return DrillScreen(study, habit) if habit else CourseScreen(study)


DRILLS = _open
