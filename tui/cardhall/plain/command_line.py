"""What several commands need."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from cardhall.core.errors import CardhallError
from cardhall.core.language import Words, language_of
from cardhall.settings.folders import Home
from cardhall.settings.numbers import read_whole

# Imported when they are used: a command that needs neither starts in half the time.
if TYPE_CHECKING:
    from cardhall.settings.presets import Presets

CHECK_FAILED = 1
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


class Whole(click.IntRange):
    """A whole number as people type it: 10000, 10,000, 10k or 1e4."""

    name = "whole number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        with suppress(ValueError):
            value = read_whole(value)
        return super().convert(value, param, ctx)

    def _describe_range(self) -> str:
        """Of a range without limits, click's help would say "x<=None"."""
        return "" if self.min is None and self.max is None else super()._describe_range()


def user_presets() -> "Presets":
    from cardhall.settings.presets import Presets

    return Presets(Home.default().presets)


def user_words() -> Words:
    """In the language of the settings. The screen is where their faults are reported."""
    language = "auto"
    with suppress(CardhallError):
        if os.path.lexists(path := Home.default().settings):
            from cardhall.settings.preferences import read_preferences

            language = read_preferences(path)[0].language
    return Words(language_of(os.environ) if language == "auto" else language)


def complete_preset(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [name for name in user_presets().names() if name.startswith(typed)]
