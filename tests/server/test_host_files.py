"""The host's presets and themes are everyone's, and follow their files."""

import logging

import pytest

from cardhall.core.errors import CardhallError
from cardhall.core.money import chips
from cardhall.hall.hall import Sharing
from cardhall.server import host_watcher
from cardhall.settings import preset_files
from cardhall.settings.draft import Draft
from cardhall.settings.folders import Home
from cardhall.store.leaderboard import leaderboard
from cardhall.ui.drawing.themes import load_theme, theme_names
from tests.server.hosting import UNPACED, folder_of, open_table, press
from tests.support import Player, Stacked, audit, open_hall, save
from tests.terminal import DOWN, ENTER, ESCAPE
from tests.visiting import Visit

HOME, LEFT, RIGHT = "\x1b[H", "\x1b[D", "\x1b[C"
NATURAL = "A 9 K 7"
FRIDAY = 'extends = "vegas-strip"\nname = "Friday night"\npayout.blackjack = "2:1"'
RICHER = FRIDAY.replace("2:1", "3:1")


class Evening:
    """A hall whose host has the preset `friday`. Every shoe starts with a natural."""

    def __init__(self, home):
        self.home = home
        self.file = save(home.presets / "friday.toml", FRIDAY)
        self.hall = open_hall(home, *[NATURAL] * 9, sharing=Sharing())
        self.watcher = host_watcher.HostWatcher(home, self.hall)

    async def write(self, text, file=None):
        save(file or self.file, text)
        await self.notice()

    async def notice(self):
        assert self.watcher.is_stale()
        self.watcher.read()
        assert not self.watcher.is_stale()
        await self.hall.follow_files(changed=True)

    def visit(self, name="ann"):
        return Visit(self.hall, Home.at(self.home.players / name), {}, identity=name, name=name)

    def own(self, name, text):
        return save(self.visit().home.presets / f"{name}.toml", text)

    async def sit(self, preset="friday", name="ann", shared=False):
        session = self.visit(name)
        if not shared:
            return await session.player_at(preset)
        table = await self.hall.open_table(session.guest, session.presets.load(preset))
        return Player(self.hall, session.guest, table)

    async def lobby(self):
        return await self.visit().balances()

    def leaders(self):
        found = leaderboard(self.hall.database, self.visit().presets.load("friday@host"))
        return [(row.name, row.net) for row in found]


@pytest.fixture
def evening(home, caplog):
    caplog.set_level(logging.INFO, "cardhall")
    return Evening(home)


async def test_one_bankroll_serves_solo_and_shared_tables(evening):
    await (await evening.sit()).play_out(10)
    await (await evening.sit(shared=True)).play_out(10)
    assert (await evening.lobby())["friday@host"] == chips(1040)
    assert audit(evening.home.database) == 2


@pytest.mark.parametrize("name", ["friday", "vegas-strip"])
async def test_a_name_that_the_host_takes_later_leaves_a_guests_chips_alone(evening, name):
    evening.file.unlink()
    await evening.notice()
    evening.own("friday", 'extends = "vegas-strip"')
    await (await evening.sit(name)).play_out(10)
    await evening.write(RICHER, evening.home.presets / f"{name}.toml")
    lobby = await evening.lobby()
    assert (lobby[name], lobby[f"{name}@host"]) == (chips(1015), chips(1000))


async def test_the_leaderboard_outlasts_a_change_and_has_no_guests_own_rules(evening):
    evening.own("friday", 'extends = "friday"\npayout.blackjack = "9999:1"')
    await (await evening.sit()).play_out(10)
    bob = await evening.sit(name="bob")
    await bob.play_out(10)
    await evening.write(RICHER)
    await bob.play_out(10)
    assert evening.leaders() == [("bob", chips(50))]
    await evening.write('extends = "classic"')
    assert evening.leaders() == []


@pytest.mark.parametrize("shared", [False, True])
async def test_a_change_applies_from_the_next_round(evening, shared):
    evening.hall.rng = Stacked("T 9 T T", NATURAL)
    ann = await evening.sit(shared=shared)
    await ann.bet(10)
    await evening.write(RICHER + '\npayout.ties = "dealer"')
    assert "next round" in ann.notices and ann.now.rules.payout.ties == "push"
    await ann.move("stand")
    await ann.play_out(10)
    assert ann.now.purse.balance == chips(1040)


async def test_a_guests_preset_follows_the_hosts_that_it_extends(evening):
    evening.own("mine", 'extends = "Friday"')
    ann = await evening.sit("mine")
    await evening.write(RICHER)
    await ann.play_out(10)
    assert ann.now.purse.balance == chips(1030)


async def test_a_broken_file_is_for_the_log_alone(evening, caplog):
    ann = await evening.sit(shared=True)
    await evening.write("shoe.decks = 99")
    await evening.write("decks =", evening.home.presets / "never.toml")
    await evening.write(FRIDAY, evening.home.presets / "note.toml.txt")
    await ann.play_out(10)
    assert (ann.notices, ann.now.purse.balance) == ("", chips(1020))
    assert [key for key in (await evening.lobby()) if "@" in key] == ["friday@host"]
    for place in ("friday.toml:1", "never.toml:1", "note.toml.txt"):
        assert caplog.text.count(f"{evening.home.presets}/{place}") == 1


async def test_a_removed_preset_leaves_the_lobby_and_its_table_plays_on(evening):
    ann = await evening.sit()
    evening.file.unlink()
    await evening.notice()
    await ann.play_out(10)
    assert "friday@host" not in (await evening.lobby())
    await evening.write(FRIDAY)
    assert (await evening.lobby())["friday@host"] == chips(1020)


@pytest.mark.parametrize(
    ("text", "why"), [('game = "doudizhu"', "another game"), ('extends = "duel"', "too few seats")]
)
async def test_rules_that_do_not_fit_the_table_are_held_back(evening, text, why):
    ann = await evening.sit(shared=True)
    await evening.hall.join(evening.visit("bob").guest, 1)
    await evening.write(text)
    await evening.hall.follow_files(changed=False)
    assert (ann.notices.count(why), ann.now.rules.name) == (1, "Friday night")


async def test_new_rules_reach_a_table_where_people_take_turns(evening):
    await evening.write('game = "doudizhu"')
    ann = await evening.sit(shared=True)
    for name in ("bo", "cy", "di"):
        await evening.hall.join(evening.visit(name).guest, 1)
    await evening.write('game = "doudizhu"\nplays.wild = true')
    assert (len(ann.now.company.members), ann.now.rules.plays.wild) == (4, True)


async def test_a_file_that_the_host_extends_is_followed_and_out_of_reach(evening, tmp_path):
    base, presets = tmp_path / "private" / "base.toml", evening.visit().presets
    await evening.write(f"extends = '{base}'  # in {tmp_path}")
    await evening.write("shoe.decks = 3", base)
    hosted = presets.load("friday")
    assert (hosted.rules.shoe.decks, hosted.files, hosted.parent) == (3, (), None)
    assert b"decks = 3" in (text := preset_files.get(presets, "friday"))
    assert tmp_path.name.encode() not in text
    for reference in (str(base), "base", "../../../presets/friday.toml"):
        with pytest.raises(CardhallError, match="no preset"):
            presets.load(reference)
    draft, opened = Draft.open(presets, hosted)
    assert tmp_path.name not in opened.text
    copy = draft.save_as("friday", opened.text)
    assert (copy.files, copy.rules.shoe.decks) == ((presets.folder / "friday.toml",), 3)


async def test_a_theme_is_the_guests_own_or_else_the_hosts(evening):
    folder, offered = evening.visit().home.themes, evening.hall.host_files
    await evening.write('felt = "#5a1226"', evening.home.themes / "claret.toml")
    await evening.write('felt = "grene"', evening.home.themes / "claret.toml")
    assert "claret" in theme_names(folder, offered.themes)
    assert load_theme("Claret", folder, offered.themes).felt == "#5a1226"
    save(folder / "claret.toml", 'felt = "#000001"')
    assert load_theme("claret", folder, offered.themes).felt == "#000001"


def test_a_friend_sees_each_change_without_a_key(serve, monkeypatch, tmp_path):
    def backgrounds():
        return {cell.bg for line in ann.screen.buffer.values() for cell in line.values()}

    monkeypatch.setattr("cardhall.blackjack.game.house_edge", lambda rules: 0.0)
    theme = save(tmp_path / "hall/themes/claret.toml", 'background = "#5a1226"')
    server = serve()
    folder = folder_of(server.home, server.key("ann", 'theme = "claret"\n' + UNPACED))
    with server.connect("ann") as ann:
        ann.wait_for("enter play")
        assert "5a1226" in backgrounds()
        save(theme, 'background = "#123456"')
        file = save(server.home / "presets/friday.toml", FRIDAY)
        ann.wait_until(lambda: "123456" in backgrounds() and "Friday night" in ann.text)
        press(ann, "s", "Theme", DOWN * 2 + LEFT, "◂ retro ▸", RIGHT, "◂ claret ▸")
        press(ann, ESCAPE, "enter play")
        press(ann, HOME, "The host's house rules", "e", "Edit: Friday night")
        press(ann, "\x13", "A name for it", "copy" + ENTER, "Saved as copy.toml")
        assert file.read_text() == FRIDAY and (folder / "presets/copy.toml").exists()
    with server.connect("ann") as ann:
        open_table(ann)
        save(file, RICHER)
        ann.wait_for("New rules apply")
