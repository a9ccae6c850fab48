"""Renaming and deleting presets, and starting afresh, lose no hand and no chip."""

import pytest
from msgspec.structs import replace

from cardhall.core.errors import CardhallError
from cardhall.hall.hall import Sharing
from cardhall.protocol import messages as to
from cardhall.protocol.options import TableOptions
from cardhall.protocol.people import BotChoice
from cardhall.protocol.progress import Progress
from cardhall.settings.folders import Home
from cardhall.settings.presets import Presets
from cardhall.store.archive import Filter
from cardhall.store.progress import drill_progress
from cardhall.store.statistics import statistics
from tests.support import Player, audit, open_hall, preset, save, store_hands, wager
from tests.visiting import Visit

WIN = "Th 9d Kh 8c"


@pytest.fixture
async def session(home):
    save(home.presets / "friday.toml", "# ours\nshoe.decks = 2\n")
    hall = open_hall(home, *[f"{WIN} Ts 9s Ks 8s"] * 6, sharing=Sharing())
    session = Visit(hall, home)
    yield session
    await hall.close()
    hall.database.close()
    audit(home.database)


async def seated(session, name="friday", hands=1):
    player = await session.player_at(name)
    for _ in range(hands):
        await player.play_out(10)
    return player


async def standing(session, name):
    balance = (await session.balances()).get(name)
    return balance, len(session.archive.page(Filter(name)))


async def test_everything_follows_a_new_name(session, home):
    child = save(home.presets / "child.toml", 'Extends = "friday.toml"  # base\n')
    player = await seated(session)
    await player.bet(10)
    await session.hall.ask(to.SaveDrill("friday", "hard 16", Progress(3, 1, 2)))
    assert await session.hall.ask(to.RenamePreset("friday", "Late night")) == "late-night"
    assert child.read_text() == 'Extends = "late-night"  # base\n'
    assert "# ours" in (home.presets / "late-night.toml").read_text()
    assert (await standing(session, "late-night"), await standing(session, "friday")) == (
        (101000, 1),
        (None, 0),
    )
    assert drill_progress(session.archive, "late-night") == {"hard 16": Progress(3, 1, 2)}
    assert (await session.preset_to_play(None)).rules.name == "Late night"
    await (await seated(session, "late-night", 0)).move("stand")
    assert await standing(session, "late-night") == (102000, 2)


async def test_a_table_that_is_open_under_the_old_name_stores_nothing_more(session):
    player = await seated(session)
    await session.hall.ask(to.RenamePreset("friday", "other"))
    await player.refusal(wager(10))
    assert "renamed or deleted" in player.notices
    assert await standing(session, "other") == (101000, 1)


async def test_a_deleted_presets_hands_stay_and_a_new_one_of_its_name_starts_afresh(session, home):
    for hands in (1, 2):
        await seated(session)
        await session.hall.ask(to.DeletePreset("friday"))
        assert await standing(session, "friday") == (None, hands)
        save(home.presets / "friday.toml", "stakes.bankroll = 50")
        assert await standing(session, "friday") == (5000, hands)
    assert {record.preset for _, record in session.archive.stream()} == {"friday"}


async def test_chips_left_by_a_file_removed_by_hand_are_not_inherited(session, home):
    gone = save(home.presets / "gone.toml", "")
    await seated(session, "gone", 2)
    await seated(session)
    gone.unlink()
    await session.hall.ask(to.RenamePreset("friday", "gone"))
    assert await standing(session, "gone") == (101000, 3)


async def test_a_preset_that_hid_a_built_in_one_takes_only_its_own_chips(session, home):
    await seated(session, "vegas-strip", 2)
    save(home.presets / "vegas-strip.toml", 'extends = "vegas-strip"\nshoe.decks = 2')
    await seated(session, "vegas-strip")
    await session.hall.ask(to.RenamePreset("vegas-strip", "mine"))
    assert [await standing(session, name) for name in ("vegas-strip", "mine")] == [
        (102000, 2),
        (101000, 1),
    ]


async def test_an_unfinished_match_goes_on_under_the_new_name(session):
    hall, guest = session.live, session.guest
    options = TableOptions(bots=BotChoice(1), hands=5)
    client = await hall.match_alone(guest, session.presets.load("friday"), options)
    await Player(hall, guest, client).play_out(10)
    await session.hall.ask(to.RenamePreset("friday", "other"))
    await Player(hall, guest, await hall.resume_match(guest)).play_out(10)
    assert await standing(session, "other") == (100000, 2)


async def test_what_is_in_use_is_refused_and_nothing_changes(session, home):
    child = save(home.presets / "child.toml", 'extends = "friday"')
    with pytest.raises(CardhallError, match="extended by child"):
        await session.hall.ask(to.DeletePreset("friday"))
    child.unlink()
    await (await seated(session, hands=0)).bet(10)
    with pytest.raises(CardhallError, match="unfinished"):
        await session.hall.ask(to.DeletePreset("friday"))
    await session.live.open_table(session.guest, session.presets.load("friday"))
    with pytest.raises(CardhallError, match="shared table"):
        await session.hall.ask(to.RenamePreset("friday", "other"))
    assert (list(session.presets.own()), list(session.archive.unfinished())) == (["friday"],) * 2


async def test_the_files_go_back_if_the_last_step_fails(session, home, monkeypatch):
    await seated(session)
    path, real = home.presets / "friday.toml", type(home.presets).replace

    def refuse(self, target):
        if self == path:
            raise PermissionError(13, "Permission denied")
        return real(self, target)

    monkeypatch.setattr(type(path), "replace", refuse)
    with pytest.raises(CardhallError, match="cannot be written"):
        await session.hall.ask(to.RenamePreset("friday", "Other one"))
    assert (path.read_text(), await standing(session, "friday")) == (
        "# ours\nshoe.decks = 2\n",
        (101000, 1),
    )


async def test_the_hosts_rename_moves_the_players_chips_and_a_guests_only_their_own(session, home):
    hall, folder = session.live, Home.at(home.players / "ann")
    hosted = replace(session.presets.load("friday"), key="friday@host", files=())
    hall.host_files.presets = {hosted.key: hosted}
    copy = save(folder.presets / "copy.toml", 'extends = "friday"\n')
    ann = Visit(hall, folder, {}, identity="ann")
    await seated(ann, "friday@host")
    with pytest.raises(CardhallError, match="only your own"):
        await ann.hall.ask(to.DeletePreset("friday@host"))
    await session.hall.ask(to.RenamePreset("friday", "other"))
    assert ann.archive.balances() == {("other@host", True): 101000}
    assert copy.read_text() == 'extends = "other@host"\n'
    await seated(session, "other")
    save(folder.presets / "other.toml", "")
    await ann.hall.ask(to.RenamePreset("other", "hers"))
    await ann.hall.ask(to.DeletePreset("hers"))
    assert (await standing(session, "other"), list(folder.presets.iterdir())) == (
        (101000, 1),
        [copy],
    )


def test_the_commands_work_in_a_script(run, home):
    save(home.presets / "friday.toml", "shoe.decks = 2")
    save(home.presets / "broken.toml", "decks = ")
    store_hands(home, WIN, [10], Presets(home.presets).load("friday"))
    for words in (["friday", "classic"], ["friday", "broken"], ["friday", "../x"], ["duel", "x"]):
        assert run("preset", "rename", *words).exit_code == 2
    assert run("preset", "rename", "broken", "still-broken").exit_code == 0
    assert "now saturday" in run("preset", "rename", "Friday", "saturday").stdout
    assert run("preset", "delete", "saturday").exit_code == 0
    assert (home.presets / "saturday.toml.deleted").read_text() == "shoe.decks = 2"
    assert list(Presets(home.presets).own()) == ["still-broken"]
    exported = save(home.config / "hands.toml", run("export", "--preset", "saturday").stdout)
    assert run("replay", exported, "--check").exit_code == 0
    assert audit(home.database) == 1


async def test_starting_afresh_is_recorded_and_waits_for_the_hand(session):
    player = await seated(session, "vegas-strip")
    await player.bet(10)
    with pytest.raises(CardhallError, match="staked"):
        await session.hall.ask(to.ResetBankroll(preset()))
    await player.move("stand")
    for _ in range(2):
        await session.hall.ask(to.ResetBankroll(preset()))
    total = statistics(session.archive, Filter("vegas-strip"))
    assert (total.fresh_starts, total.adjusted, total.net) == (1, -2000, 2000)
    assert player.now.purse.balance == 100000
