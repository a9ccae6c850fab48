"""`cardhall chart --format svg`."""

import json
from collections import defaultdict
from xml.etree.ElementTree import fromstring

import pytest

from tests.support import save

SVG = "{http://www.w3.org/2000/svg}"


def card(run, *words):
    result = run("chart", *words, "--format", "svg")
    assert result.exit_code == 0, result.stderr
    return fromstring(result.stdout)


def rows(panel):
    found = defaultdict(list)
    for text in panel.iter(f"{SVG}text"):
        found[text.get("y")].append(text.text)
    return list(found.values())


def test_the_card_has_the_chart_of_those_rules_in_greys(run):
    chart, svg = json.loads(run("chart", "european", "--json").stdout), card(run, "european")
    printed = rows(svg)
    for label, row in (("12", chart["hard"]["12"]), ("13–16", chart["hard"]["15"])):
        assert [label, *row.values()] in printed
    assert ["A-A", *chart["pair"]["A"].values()] in printed
    colours = {each.get(key) for each in svg.iter() for key in ("fill", "stroke")} - {None}
    assert all(colour[1:] == colour[1 : 1 + len(colour) // 3] * 3 for colour in colours)


def test_a_system_adds_its_tags_and_indices(run):
    printed = rows(card(run, "vegas-strip", "--system", "Hi-Lo")[-1])
    assert ["Insurance", "+3", "Insure", "Decline"] in printed
    assert [*["+1"] * 5, *"000", "−1", "−1"] in [row[1:] for row in printed]


def test_a_name_stays_text(run, tmp_path):
    name = "</text><script>&amp;]]> 澳门"
    svg = card(run, save(tmp_path / "mine.toml", f'name = "{name}\\u0007\\uFFFE"'))
    assert svg.find(f"{SVG}title").text == name
    assert {each.tag.removeprefix(SVG) for each in svg.iter()} == {
        "svg",
        "title",
        "g",
        "rect",
        "text",
    }


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("vegas-strip --format svg --json", "choose one"),
        ("vegas-strip --system ko", "goes with --format svg"),
        ("match --format svg --system ko", "infinite deck"),
    ],
)
def test_options_that_do_not_go_together(run, words, reason):
    result = run("chart", *words.split())
    assert (result.exit_code, result.stdout, reason in result.stderr) == (2, "", True)
