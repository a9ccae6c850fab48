"""Files whose shape could cost more than their size."""

import tracemalloc

import pytest

from cardhall.core.errors import CardhallError
from cardhall.settings import key_lines as places
from cardhall.settings.document import read_document
from cardhall.settings.editing import with_text_key
from cardhall.settings.presets import Presets
from tests.support import save

KEYS = "".join(f"k{number} = 1\n" for number in range(2000))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"[{'.'.join(['part'] * 190)}]\n{KEYS}[other]", "nested too deeply"),
        ('"\\"".' * 190 + "a = 1", "nested too deeply"),
        ("x = { " + "a." * 190 + "a = 1 }", "nested too deeply"),
        ('name = "e' + "\\u0301\\u0316" * 20 + '"', "more than 30 accents"),
    ],
    ids=["header", "quoted", "inline", "marks"],
)
def test_what_would_take_quadratic_time_is_refused(home, text, said):
    save(home.presets / "p.toml", text)
    with pytest.raises(CardhallError, match=said):
        Presets(home.presets).load("p")


def test_dots_and_accents_in_text_are_read(home):
    text = "a." * 40 + "e\u0301" * 40
    save(home.presets / "p.toml", f'description = "{text}"')
    assert Presets(home.presets).load("p").rules.description == "a." * 40 + "é" * 40


def test_a_long_table_name_is_not_copied_for_each_key(home):
    path = save(home.presets / "p.toml", f"[{'x' * 30_000}]\n{KEYS}[other]")
    tracemalloc.start()
    found = list(places.places_in(read_document(path).text))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found[-1] == ("other", 2002) and peak < 4_000_000


def test_a_file_is_searched_once_for_all_its_errors(home, monkeypatch):
    searches, search = [], places.places_in
    monkeypatch.setattr(places, "places_in", lambda text: searches.append(1) or search(text))
    document = read_document(save(home.presets / "p.toml", KEYS))
    said = [str(document.error([(key, "bad")])) for key in ("k1999", "k0")]
    assert ":2000: k1999" in said[0] and ":1: k0" in said[1] and len(searches) == 1


def test_a_file_of_thousands_of_keys_is_not_rewritten(home):
    document = read_document(save(home.presets / "p.toml", KEYS + "one_more = 1"))
    with pytest.raises(CardhallError, match="set it by hand"):
        with_text_key(document, "name", "Mine")
