"""Other rules under a built-in name are another bankroll."""

import json

import pytest

from cardhall.core.money import chips
from cardhall.hall.hall import Sharing
from cardhall.protocol.commands import Refresh
from cardhall.settings.folders import Home
from cardhall.store.leaderboard import leaderboard
from tests.released import copy_release, fixed_key
from tests.support import audit, open_hall, preset
from tests.visiting import Visit

NATURAL = "A 9 K 7"
GENEROUS = 'extends = "vegas-strip"\npayout.blackjack = "9999:1"'


@pytest.fixture
def own_file(home):
    home.presets.mkdir(parents=True)
    return home.presets / "vegas-strip.toml"


def visit(home):
    hall = open_hall(home, NATURAL, sharing=Sharing())
    return Visit(hall, home, {}, identity="ann", name="Ann")


async def sit(home):
    return await visit(home).player_at("vegas-strip")


async def balance(home):
    return (await visit(home).balances())["vegas-strip"]


def leaders(home):
    return [row.net for row in leaderboard(visit(home).store, preset())]


async def test_each_keeps_its_own_chips_and_only_the_built_in_rules_are_ranked(home, own_file):
    await (await sit(home)).play_out(10)
    own_file.write_text(GENEROUS)
    await (await sit(home)).play_out(10)
    assert (await balance(home), leaders(home)) == (chips(100_990), [chips(15)])
    own_file.unlink()
    assert await balance(home) == (await sit(home)).now.purse.balance == chips(1015)
    assert [hand.preset for hand in visit(home).archive.page()] == ["vegas-strip"] * 2
    assert audit(home.database) == 2


async def test_a_new_name_for_the_same_rules_is_the_same_bankroll(home, own_file):
    await (await sit(home)).play_out(10)
    own_file.write_text('extends = "vegas-strip"\nname = "Home"')
    assert await balance(home) == chips(1015)


async def test_a_file_changed_during_play_never_brings_other_rules_to_a_bankroll(home, own_file):
    own_file.write_text('extends = "vegas-strip"')
    me = await sit(home)
    own_file.write_text(GENEROUS)
    await me.send(Refresh())
    await me.play_out(10)
    assert ("sit down again" in me.notices, me.now.purse.balance) == (True, chips(1015))


@pytest.mark.parametrize("has_file", [True, False])
async def test_chips_that_database_1_kept_under_the_built_in_name_stay_with_their_rules(
    home, has_file
):
    copy_release(home.data)
    (own,) = home.players.glob("*/presets/vegas-strip.toml")
    if not has_file:
        own.unlink()
    identity = fixed_key("bob").get_fingerprint()
    bob = Visit(open_hall(home, sharing=Sharing()), Home.at(own.parents[1]), {}, identity=identity)
    assert (await bob.balances())["vegas-strip"] == chips(2970 if has_file else 1000)
    assert bob.archive.balances()["vegas-strip@own", True] == chips(2970)
    assert audit(home.database)


async def test_the_commands_find_both_under_the_one_name(home, own_file, run):
    for text in ('extends = "vegas-strip"', GENEROUS):
        own_file.write_text(text)
        session = Visit(open_hall(home, NATURAL), home, {})
        await (await session.player_at("vegas-strip")).play_out(10)
    lines = run("history", "--json", "--preset", "vegas-strip").stdout.splitlines()
    found = [(row["preset"], row["net"]) for row in map(json.loads, lines)]
    assert found == [("vegas-strip", 99_990), ("vegas-strip", 15)]
