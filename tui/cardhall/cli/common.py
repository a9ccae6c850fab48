"""What several commands need."""

import os

import click

from cardhall.language import Words, language_of
from cardhall.settings.folders import Home
from cardhall.settings.presets import Presets

CHECK_FAILED = 1


def user_presets() -> Presets:
    return Presets(Home.default().presets)


def user_words() -> Words:
    return Words(language_of(os.environ))


def complete_preset(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [name for name in user_presets().names() if name.startswith(typed)]
