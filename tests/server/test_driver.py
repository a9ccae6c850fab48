"""What cardhall.server.worker.driver takes for granted of Textual's internals."""

import ast
import asyncio
import inspect
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pyte
import pytest
from textual.app import App
from textual.pilot import Pilot

from cardhall.server.metering import metered_task
from cardhall.server.worker import driver
from cardhall.server.worker.driver import RemoteApp
from cardhall.ui.terminal.key_splitter import Press
from tests.server.hosting import UNPACED
from tests.support import open_hall
from tests.visiting import Visit


class Remote:
    def __init__(self, home, environ):
        home.config.mkdir(exist_ok=True)
        home.settings.write_text(UNPACED)
        self.screen = pyte.Screen(80, 24)
        self.screen.reset_mode(pyte.modes.DECAWM)
        session = Visit(open_hall(home, "T 9 3 9 2"), home, environ, identity="key", name="好")
        self._stream = pyte.Stream(self.screen)
        self.app = RemoteApp(session, self._stream.feed)

    async def press(self, *keys, shows=""):
        """Waits until the text has been drawn, and the app has nothing left to do or to draw."""
        for key in keys:
            self.app.take_press(Press(key, 0))
        async with asyncio.timeout(20):
            while True:
                await self.app.session.at_rest()
                await Pilot(self.app)._wait_for_screen()
                self.app.paint_changes()
                if shows in "".join(self.screen.display) and not self._busy():
                    return
                await asyncio.sleep(0.005)

    def _busy(self):
        screen = self.app.screen
        return screen._dirty_widgets or any(
            node._repaint_required or node._layout_required or node.message_queue_size
            for node in (screen, *screen._compositor.visible_widgets)
        )

    def cells(self):
        """A blank shows no foreground, and is sent none."""
        cells = (self.screen.buffer[y][x] for y in range(24) for x in range(80))
        return [(c.data, c.bg, c.data.strip() and (c.fg, c.bold)) for c in cells]


@asynccontextmanager
async def remote(home, **environ):
    terminal = Remote(home, environ)
    running = asyncio.create_task(terminal.app.run_async(size=(80, 24)))
    await terminal.app.ready.wait()
    await terminal.press(shows="enter play")
    yield terminal
    terminal.app.exit()
    await running
    terminal.app.session.live.database.close()
    assert terminal.app.fault is None


@pytest.mark.parametrize("name", ["_display", "_handle_exception"])
def test_the_methods_that_are_replaced_still_exist(name):
    ours, theirs = (inspect.signature(getattr(app, name)).parameters for app in (RemoteApp, App))
    assert list(ours) == list(theirs)


@pytest.mark.parametrize("environ", [{}, {"TERM": "xterm", "LANG": "C"}])
async def test_painting_directly_gives_what_the_compositor_would(home, environ):
    async with remote(home, **environ) as terminal:
        before = None
        for key, text in (
            ("\x1b[B", "Bots: "),
            ("\x1b[A", "late surrender"),
            ("\r", "Choose your bet"),
            ("\r", "s Stand"),
            ("h", "hard 15"),
            ("notice", "lies over"),
            ("s", "990"),
        ):
            if key == "notice":
                terminal.app.call_later(terminal.app.tell, "This lies over the bankroll")
            await terminal.press(key, shows=text)
            drawn = terminal.cells()
            terminal.app.redraw()
            await terminal.press(shows=text)
            assert terminal.cells() == drawn != before
            before = drawn


async def test_an_app_leaves_the_process_and_the_host_alone(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("webbrowser.open", pytest.fail)
    streams = sys.stdout, sys.stderr
    async with remote(home) as terminal:
        assert (sys.stdout, sys.stderr) == streams
        assert asyncio.get_running_loop().get_task_factory() is metered_task
        await terminal.app.run_action("screenshot")
        terminal.app.save_screenshot()
        terminal.app.open_url("about:blank")
    assert not list(tmp_path.rglob("*.svg"))


async def test_sequences_become_the_events_that_they_name(home):
    app = Remote(home, {}).app
    posted = []
    app.post_message = posted.append
    unknown = [
        "\x1b[1;2;3s",
        "\x1b[99999999999u",
        "\x1b[48;9;9;0;0t",
        "\x1b[<0;1" + "1" * 5000 + "M",
    ]
    for text in ["\x1b[A", "\x1b", "\x1bx", "好", "\x03", *unknown, "\x1b[<0;12;3M"]:
        app.take_press(Press(text, 7))
    *keys, click = posted
    assert [key.key for key in keys] == ["up", "escape", "alt+x", "好", "ctrl+c"]
    assert (type(click).__name__, click.x, click.y, click.time) == ("MouseDown", 11, 2, 7)
    app.session.live.database.close()


def test_no_other_module_of_the_server_imports_textual():
    for path in Path(driver.__file__).parents[1].rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text()))
        imports = [ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)]
        assert any("textual" in line for line in imports) == (path.name == "driver.py")


async def test_a_key_is_not_answered_by_a_change_that_it_did_not_make(home):
    async with remote(home) as terminal:
        await terminal.press("\r", shows="Choose your bet")
        app, pane = terminal.app, terminal.app.screen.pane
        app.take_press(Press("\r", 0))
        pane.felt.refresh()
        await app.answered()
        assert pane.snapshot.in_play
