"""No amount overflows, and a database in which one did opens."""

import json
import shutil

import pytest

from cardhall.core.game import Spot
from cardhall.core.money import MOST, chips
from cardhall.hall.hall import Sharing
from cardhall.protocol.commands import PlaceWager
from cardhall.protocol.messages import ResetBankroll
from cardhall.protocol.options import TableOptions
from cardhall.protocol.people import BotChoice
from cardhall.protocol.snapshots import Status
from cardhall.settings.presets import Presets
from cardhall.store.archive import EVERYTHING
from cardhall.store.leaderboard import leaderboard
from cardhall.store.statistics import statistics
from tests.support import DATA, Player, audit, enter, open_hall, preset, save, sit
from tests.visiting import Visit

BET = 999_999_999
ALWAYS = "{name = 'Any', total = [2, 21], pays = '999999:1'}"
JACKPOT = "extends = 'vegas-strip'\nstakes.bankroll = 999999999\n" + "".join(
    f"[side_bets.{name}]\nmax = {BET}\nlines = [{ALWAYS}]\n" for name in "abcdef"
)


@pytest.fixture
def jackpot(home):
    save(home.presets / "jackpot.toml", JACKPOT)
    return Presets(home.presets).load("jackpot")


async def win(player, hands):
    for _ in range(hands):
        rich = player.now.purse.balance > chips(20 * BET)
        spots = (Spot(10, dict.fromkeys("abcdef", BET)),) * 3 if rich else (Spot(10, {"a": 999}),)
        await player.send(PlaceWager(spots))
        while player.now.status is Status.MOVING:
            await player.move(preset().game.stand_in_move(player.now.view))


async def test_a_bankroll_stops_at_the_most_and_its_history_still_adds_up(home, jackpot, run):
    hall = open_hall(home, "", sharing=Sharing())
    ann = await sit(hall, jackpot, "Ann")
    session = Visit(hall, home, {}, identity="ann", name="Ann")
    for _ in range(2):
        await win(ann, 26)
        assert (ann.now.purse.balance, "all that one player" in ann.notices) == (MOST, True)
        await session.hall.ask(ResetBankroll(jackpot))
    total = statistics(ann.archive, EVERYTHING)
    (leader,) = leaderboard(hall.database, jackpot)
    assert leader.net == total.net + total.side_net == -total.adjusted > 2**63
    assert audit(home.database) == 52


async def test_a_total_in_a_match_stops_at_the_most(home, jackpot):
    hall, options = open_hall(home, ""), TableOptions(bots=BotChoice(1), hands=30)
    guest = enter(hall)
    me = Player(hall, guest, await hall.match_alone(guest, jackpot, options))
    await win(me, 26)
    again = Player(hall, guest, await hall.resume_match(guest))
    assert me.now.match.ranks[0].total == again.now.match.ranks[0].total == MOST


async def test_a_database_whose_balance_became_a_float_opens(home, jackpot, run):
    shutil.copy(DATA / "store-3-overflowed.db", home.database)
    hands = [json.loads(line) for line in run("history", "--json").stdout.splitlines()]
    assert (len(hands), chips(hands[0]["balance"])) == (audit(home.database), MOST)
    assert (
        run("replay", save(home.data / "all.toml", run("export").stdout), "--check").exit_code == 0
    )
    assert run("export", "--id", len(hands), "--format", "line").exit_code == 0
    me = await sit(open_hall(home), jackpot)
    await me.play_out(10)
    assert statistics(me.archive, EVERYTHING).hands == audit(home.database) == len(hands) + 1
