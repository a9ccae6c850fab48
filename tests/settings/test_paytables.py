"""Side bets and bonuses in a preset's file: what is wrong with them, and how they are shown."""

import pytest

from cardhall.settings.presets import Presets
from tests.support import save


def side_bet(*lines):
    return "[side_bets.x]\nlines = [\n" + "".join(f'{{ name = "n", {x} }},\n' for x in lines) + "]"


LINE = "side_bets.x.lines"


@pytest.mark.parametrize(
    ("text", "start", "fix"),
    [
        (side_bet("pays = 5", 'pays = "x"'), f"4: {LINE}[2].pays", 'such as "25:1"'),
        (side_bet('pays = 5, ranks = "6 7 8"'), f"3: {LINE}[1]: no two cards", "hand+up"),
        (side_bet("pays = 5, total = [20, 17]"), f"3: {LINE}[1].total", "write [17, 20]"),
        (side_bet('pays = 5, total = "17-20"'), f"3: {LINE}[1].total", "such as [17, 20]"),
        (side_bet(*["pays = 5"] * 33), f"2: {LINE}: found a list of 33", "up to 32"),
        (side_bet("pays = 25:1"), "3: ", "in quotes"),
        (side_bet("pays = 5, ranks = same"), "3: ", "in quotes"),
        (side_bet("pays = 5,"), "3: ", "no comma just before"),
        (side_bet("pays = 5", "pays = 6").replace("},", "}"), "4: ", "put a comma"),
        ("[side_bets.21+3]", "1: ", '"21+3"]'),
        ("[[side_bets]]", "1: side_bets", "[side_bets.ID]"),
        ('[payout]\nbonuses = [{name = "n", total = 22, pays = 2}]', "2: payout.bonuses[1]", "21"),
        ('extends = "classic"\n' + side_bet("pays = 5"), "2: side_bets", f"{LINE} = []"),
        ('extends = "spanish-21"\n\nplayer.free_doubles = true', "3: player.free_d", "= false"),
    ],
)
def test_an_error_names_the_file_the_line_the_place_and_the_fix(run, home, text, start, fix):
    path = save(home.presets / "mine.toml", text)
    (said,) = run("preset", "check", "mine").stderr.splitlines()
    assert said.startswith(f"{path}:{start}") and fix in said


@pytest.mark.parametrize("base", ["downtown", "spanish-21"])
def test_the_template_and_show_have_a_line_for_each_line(run, home, base):
    run("preset", "new", "mine", "--from", base)
    path, shown = home.presets / "mine.toml", run("preset", "show", "mine").stdout
    path.write_text(path.read_text().replace("\n# ", "\n").replace(f'extends = "{base}"', ""))
    assert run("preset", "show", "mine").stdout == shown
    assert ' ranks = "same", pays = "6:1" },\n' in shown or ' "7 7 7", pays = "3:2" },\n' in shown


def test_the_templates_examples_work_uncommented(run, home):
    run("preset", "new", "mine")
    path, lines, inside = home.presets / "mine.toml", [], False
    for line in path.read_text().splitlines():
        lines.append(line.removeprefix("## ") if inside else line)
        inside = bool(line) and (inside or "this example" in line)
    path.write_text("\n".join(lines))
    rules = Presets(home.presets).load("mine").rules
    assert (list(rules.offered), len(rules.payout.bonuses)) == (["lucky"], 1)
