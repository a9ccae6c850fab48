import io
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from cardhall.cli import cardhall
from cardhall.doudizhu.bots.protocol import answers
from cardhall.doudizhu.game import GAME
from tests.doudizhu.tables import DATA

GOOD = {"seat": 1, "hand": "334556789TJQKAA2B", "kitty": "5K2", "plays": ["44"]}


def line(**changes):
    return json.dumps(GOOD | changes).encode()


@pytest.mark.parametrize("level", GAME.bot_levels)
def test_each_reference_request_gets_exactly_its_options(level):
    cases = list(map(json.loads, (DATA / "doudizhu-options.jsonl").read_text().splitlines()))
    requests = "".join(json.dumps(case["request"] | {"options": True}) + "\n" for case in cases)
    result = CliRunner().invoke(cardhall, ["bot", "--level", level], input=requests)
    replies = list(map(json.loads, result.stdout.splitlines()))
    assert len(replies) == 168
    for case, reply in zip(cases, replies, strict=True):
        assert sorted(reply["options"]) == sorted(case["options"])
        assert reply["play"] == reply["options"][0]


@pytest.mark.parametrize(
    ("request_line", "reason"),
    [
        (b"", "one JSON object"),
        (b"{", "one JSON object"),
        (b'{"hand": "\xff"}', "one JSON object"),
        (b'{"other": ' + b"[" * 60_000, "one JSON object"),
        (b"[]", "Expected `object`"),
        (b'{"seat": 1}', "missing required field `hand`"),
        (b" " * 200_000, "at most 65536 bytes"),
        (line(seat=True), "Expected `int`"),
        (line(seat=3), "$.seat"),
        (line(seat=2), "turn of seat 1"),
        (line(hand="33\x1b[2J"), 'hand: "33[2J" is not'),
        (line(hand=""), "count is 17, not 0"),
        (line(hand="33333456789TJQKAA"), "more of rank 3"),
        (line(kitty="5K"), "3 cards, not 2"),
        (line(kitty="BK2"), "more of rank B"),
        (line(plays=["4444"]), "more of rank 4"),
        (line(plays=["45"]), "two cards must be a pair"),
        (line(plays=["pass"]), "leader may not pass"),
        (line(plays=["44", "33"]), 'turn 2, "33": needs a pair above 4'),
        (line(plays=["33445566778899TTJJQQ"]), "the game is over"),
        (line(seat=0, hand="3334445556667778889T", plays=[]), "does not hold"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_gets_an_error_and_the_bot_reads_on(request_line, reason):
    bad, good = answers(io.BytesIO(request_line + b"\n" + line()), "normal")
    assert reason in bad["error"]
    assert good == {"play": "55"}


def test_a_request_may_use_any_order_and_case():
    mixed = line(hand="b2aakqj109876554 33", kitty="2k5")
    assert list(answers(io.BytesIO(mixed), "normal")) == [{"play": "55"}]


def test_each_answer_is_flushed_before_the_next_request_is_read():
    command = [sys.executable, "-m", "cardhall", "bot"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bot:
        for _ in range(2):
            bot.stdin.write(line() + b"\n")
            bot.stdin.flush()
            assert json.loads(bot.stdout.readline())["play"] in ("33", "55", "AA", "pass")
    assert bot.returncode == 0
