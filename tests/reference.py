"""Writes the reference's tables from the code: `python -m tests.reference`.

A page holds a table between `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import re

import click

from cardhall.blackjack.counting.systems import load_system, system_files
from cardhall.cli import cardhall
from cardhall.core.game import Rules
from cardhall.core.games import GAMES, game_named
from cardhall.settings.actions import ACTIONS, ANYWHERE, action_label
from cardhall.settings.keys import as_written, differences, keys_of, values_of
from cardhall.settings.preferences import Preferences
from cardhall.settings.preset_files import help_for, inherited
from cardhall.settings.presets import Presets
from cardhall.settings.writing import toml_value
from cardhall.ui.screens.setting_fields import help_of
from tests.pages import PAGES

GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
PLACES = {
    "doudizhu": "Dou Dizhu",
    "drills": "the course",
    "entry": "entering a hand",
    "form": "the editor and forms",
    "tables": "the list of shared tables",
}


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    cells = ([str(cell).replace("|", "\\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def code(words):
    return " ".join(f"`{word}`" for word in words)


def takes(key):
    if not key.single or key.type is bool:
        return ""
    return f" Takes {key.allowed}." if key.type else f" One of {key.allowed}."


def file_keys(keys, explain):
    rows = [
        (
            f"`{key.name}`",
            f"`{toml_value(as_written(key.default))}`" if not key.entry else "none",
            f"{explain(key)}{takes(key)}",
        )
        for key in keys
    ]
    return table(["Key", "Default", "Meaning"], rows)


def settings():
    keys = [key for key in keys_of(Preferences).values() if not key.name.startswith("keys.")]
    return file_keys(keys, help_of)


def rules(game):
    keys = keys_of(game_named(game).rules_type).values()
    own = [key for key in keys if key.name not in keys_of(Rules)]
    return file_keys(own, lambda key: help_for(game, key))


def presets():
    rows = []
    for name, preset in Presets(None).load_all().items():
        changed = differences(values_of(preset.rules), inherited(preset.rules, None))
        keys = [
            key if isinstance(value, dict | tuple) else f"{key} = {toml_value(value)}"
            for key, value in changed.items()
            if key not in keys_of(Rules)
        ]
        rows.append(
            (f"`{name}`", f"**{preset.rules.name}.** {preset.rules.description}", code(keys))
        )
    return table(["Name", "Shown as", "Keys that differ from the defaults"], rows)


def systems():
    rows = []
    for name in system_files(None):
        system = load_system(name)
        tags = [
            f"{tag + red:g} if red, else {tag - red:g}" if red else f"{tag:g}"
            for tag, red in zip(system.tags, system.red, strict=True)
        ]
        notes = ["unbalanced"] * (not system.balanced) + ["counts aces"] * bool(
            system.ace_side_count
        )
        rows.append([", ".join([f"`{name}`", *notes]), *tags])
    return table(["Name", *"A23456789T"], rows)


def actions():
    groups = {}
    for name, action in ACTIONS.items():
        places = ", ".join(PLACES.get(place, place) for place in sorted(action.places.split()))
        where = "anywhere" if action.places == ANYWHERE else places
        row = [code(action.keys.split(", ")), action_label(name), f"`{name}`"]
        groups.setdefault(where[0].upper() + where[1:], []).append(row)
    rows = [
        [f"**{where}**" if row is group[0] else "", *row]
        for where, group in groups.items()
        for row in group
    ]
    return table(["Where", "Keys", "Does", "Action"], rows)


def command_rows(command, path, explained):
    """An option that several commands share is explained at the first."""
    context = click.Context(command, **command.context_settings)
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from command_rows(command.get_command(context, name), f"{path} {name}", explained)
        return
    options = [p.get_help_record(context) for p in command.params if isinstance(p, click.Option)]
    shared = [flags.split()[0] for flags, text in options if (flags, text) in explained]
    usage = " ".join([path, *command.collect_usage_pieces(context)[1:]])
    about = re.sub(r"(?m)^\s*(cardhall .*|\{.*)", r"`\1`", command.help.replace("\b", ""))
    yield (
        f"**`{usage}`**",
        " ".join(about.split()) + f" Takes {code(shared)}, as above." * bool(shared),
    )
    for flags, text in options:
        if (flags, text) not in explained:
            explained.add((flags, text))
            text = re.sub(r"(\d+)<=x<=(\d+)", r"\1 to \2", text).replace("x>=", "from ")
            yield f"`{flags}`", " ".join(text.split())


def commands():
    context, explained, sections = click.Context(cardhall), set(), []
    for name in cardhall.list_commands(context):
        rows = command_rows(cardhall.get_command(context, name), f"cardhall {name}", explained)
        sections.append(f"## {name}\n\n" + table(["Command or option", "Meaning"], rows))
    return "\n".join(sections)


def up_to_date(page):
    """The page's text, with each generated table as the code has it."""
    tables = {make.__name__: make for make in (settings, presets, systems, actions, commands)}

    def fill(found):
        start, name, end = found.groups()
        return f"{start}\n{rules(name) if name in GAMES else tables[name]()}\n{end}"

    return GENERATED.sub(fill, page.read_text("utf-8"))


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(up_to_date(page), "utf-8")
