"""The folder's owner is in a running server's hall without SSH. Plain mode works over SSH."""

import subprocess

from cardhall.settings.folders import Home
from cardhall.store.leaderboard import leaderboard
from tests.server.hosting import UNPACED, join_table, open_table, press
from tests.support import preset, save, store_hands
from tests.terminal import CARDHALL, CTRL_C, ENTER, Terminal, environment


def at_home(server, *words):
    return Terminal([*CARDHALL, *words], environment(server.home), (80, 24))


def test_the_owner_plays_with_a_guest_from_their_own_chips(serve, tmp_path):
    home = Home.at(tmp_path / "hall")
    store_hands(home, "A 9 K 7", [100])
    save(home.settings, f'name = "Mum"\n{UNPACED}')
    server = serve("T 8 9 K 7 9")
    with server.connect("ann") as ann, at_home(server) as mum:
        open_table(ann)
        press(mum, "", "1,150", "", "Vegas Strip, shared: ann")
        join_table(mum)
        ann.send(ENTER)
        press(mum, ENTER, "Mum · hard 15")
        press(ann, "", "s Stand", "s", "▸ Mum")
        press(mum, "", "s Stand", "s", "1,050")
        server.close()
        assert mum.wait_for_exit() == 2 and b"The server has stopped" in mum.raw


def test_a_seed_reaches_no_shared_table_and_no_leaderboard(serve):
    server = serve("A 9 K 7")

    def play(*options):
        words = [*CARDHALL, "play", "vegas-strip", "--plain", *options]
        return subprocess.run(
            words,
            input="\n" + "s\nn\n" * 2,
            env=environment(server.home),
            text=True,
            capture_output=True,
            check=True,
        )

    play()
    before = leaderboard(server.hall.database, preset())
    assert ([standing.net for standing in before], "Round 1" in play("--seed", "1").stdout) == (
        [1500],
        True,
    )
    assert leaderboard(server.hall.database, preset()) == before


def test_plain_mode_over_ssh_takes_a_pipe(serve):
    server = serve("Ts 9h 6d 8c 4s")
    command = server.ssh("ann", command="play --plain vegas-strip")
    done = subprocess.run(
        command, input=b"25\r\nh\nstand", env=environment(server.folder), capture_output=True
    )
    assert (done.returncode, b"1,025 chips" in done.stdout, b"\x1b" in done.stdout) == (
        0,
        True,
        False,
    )
    refused = server.run("ann", command="play --plain /etc/passwd")
    assert (refused.returncode, "there is no preset" in refused.stderr) == (1, True)


def test_plain_mode_over_ssh_echoes_and_erases_for_a_terminal(serve):
    server = serve("Ts 9h 6d 8c 4s")
    with Terminal(
        server.ssh("ann", "-t", command="play --plain"), environment(server.folder), (120, 24)
    ) as ann:
        press(ann, "", "Your bet", "29\x7f5" + ENTER, "bets 10. 25", "h" + ENTER, "4 of spades")
        ann.send(CTRL_C)
        assert ann.wait_for_exit() == 0 and "\x1b[?1049h" not in ann.raw.decode()
