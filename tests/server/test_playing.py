"""Playing through the real OpenSSH client."""

import csv
import re
import tomllib

from tests.server.hosting import join_table, open_table, press, sit_down
from tests.terminal import CTRL_C, DOWN, ENTER, ESCAPE, RIGHT

WIN = "T 9 K 9"


def test_a_round_by_key_and_mouse_is_small_and_can_be_exported(serve, tmp_path, run):
    server = serve(WIN)
    with server.connect("ann") as ann:
        sit_down(ann)
        before = len(ann.raw)
        press(ann, ENTER, "ann · hard 20", "", "s Stand")
        ann.click("Stand")
        press(ann, "", "Win +10", "", "1,010")
        # An idle table sends nothing.
        ann.settle()
        assert len(ann.raw) - before < 30_000
        ann.send(CTRL_C)
        assert ann.wait_for_exit() == 0
        assert ann.restored
    exported = server.run("ann", command="export").stdout
    hands = tomllib.loads(exported)
    assert [hand["net"] for hand in hands["hand"]] == [[10]]
    assert "shoe" not in hands, "the shoe is still in play"
    (tmp_path / "hands.toml").write_text(exported)
    assert run("replay", tmp_path / "hands.toml", "--check").exit_code == 0
    rows = csv.DictReader(server.run("ann", command="export --format csv").stdout.splitlines())
    assert [row["balance"] for row in rows] == ["1010"]
    # The same user name with another key is somebody else.
    assert "hand" not in tomllib.loads(server.run("bob", "-o", "User=ann", command="export").stdout)


def test_the_screen_follows_the_window(serve):
    with serve(columns=110, rows=36).connect("ann") as ann:
        sit_down(ann)
        for columns, rows in ((100, 30), (40, 16)):
            ann.resize(columns, rows)
            ann.wait_until(lambda: "esc back" in ann.lines[-1])
        ann.wait_until(lambda: "Bankroll" not in ann.text and "◉ 1,000" in ann.lines[0])
        ann.resize(160, 50)
        ann.wait_for("uses 110×36")
        ann.wait_until(lambda: "esc back" in ann.lines[35])
        assert max(len(line.rstrip()) for line in ann.lines) == 110


def test_each_client_has_its_own_colours_and_letters(serve):
    server = serve()
    terminals = {
        "true": {},
        "256": {"COLORTERM": ""},
        "16": {"COLORTERM": "", "TERM": "xterm"},
        "none": {"NO_COLOR": "1", "LANG": "C"},
    }
    kinds = {"true": rb"[\[;]48;2;", "256": rb"[\[;]48;5;", "16": rb"\[(0;)?(\d\d;)?4[0-7]m"}
    for name, variables in terminals.items():
        with server.connect(name, **variables) as terminal:
            terminal.wait_for("enter play")
            used = {kind for kind, code in kinds.items() if re.search(code, terminal.raw)}
            assert used == {name} - {"none"}
            assert terminal.raw.isascii() == (name == "none")


def test_a_dropped_hand_is_there_on_return(serve):
    server = serve(WIN)
    with server.connect("ann") as ann:
        sit_down(ann)
        press(ann, ENTER, "s Stand")
    with server.connect("ann") as ann:
        press(ann, "", "ann · hard 20", "", "s Stand", "s", "1,010")


def test_two_share_a_shoe_and_a_third_watches_only_public_cards(serve):
    server = serve("Th 8c 9s Kh 7c 9d")
    with server.connect("ann") as ann, server.connect("bob") as bob, server.connect("cy") as cy:
        cy.wait_for("Here: 3")
        open_table(ann, choose=RIGHT + DOWN * 4)
        cy.wait_for("Double Deck, shared: ann")
        join_table(bob)
        press(cy, "t", "2/7 seats", "w", "Watching")
        press(ann, ENTER, "Waiting for the others")
        bob.wait_for("s left")
        press(bob, ENTER, "bob · hard 15")
        ann.wait_for("ann · hard 20")
        cy.wait_for("Dealer · shows 9")
        for terminal in (ann, bob, cy):
            terminal.settle(0.05)
        assert "♣" not in ann.text and "♥" not in bob.text
        assert not set("♣♥♦") & set(cy.text)
        press(bob, "/", "\n Chat", "[b]\u202e好\x1b[200~\x1b[2Jx\x1b[201~" + ENTER, "bob: [b]好")
        ann.wait_for("bob: [b]好[2Jx")
        press(ann, "s", "▸ bob")
        press(bob, "", "s Stand", "s", "990")
        ann.wait_for("1,010")


def test_a_dropped_player_has_their_seat_back_and_one_who_stays_away_is_played_for(serve):
    server = serve("T 8 9 K 7 9 K")
    with server.connect("ann") as ann:
        open_table(ann)
        with server.connect("bob") as bob:
            join_table(bob)
            ann.send(ENTER)
            press(bob, ENTER, "bob · hard 15")
        with server.connect("bob") as bob:
            bob.wait_for("bob · hard 15")
        press(ann, "", "s Stand", "s", "▸ bob 15")
        server.skip(31)
        ann.wait_for("Win +10")
    assert tomllib.loads(server.run("bob", command="export").stdout)["hand"][0]["net"] == [10, -10]


def test_a_dou_dizhu_table_needs_its_code_and_a_bot_takes_the_last_seat(serve):
    server = serve()
    with server.connect("ann") as ann, server.connect("bob") as bob:
        open_table(ann, choose=DOWN, coded=True)
        code = ann.wait_until(lambda: re.search(r"Code (\w{5})", ann.text))[1]
        press(bob, "", "enter play", "t", "needs a code", ENTER, "Type the code")
        press(bob, "WRONG" + ENTER, "No table has that code", ESCAPE, "enter join")
        bob.wait_until(lambda: "Type the code" not in bob.text)
        press(bob, "c", "Type the code", code.lower() + ENTER, "Bombs double")
        press(bob, ENTER, "enter Deal")
        ann.send(ENTER)
        bob.send(ENTER)
        ann.wait_for("Bid to be the landlord")
        bob.wait_for("ann thinking")
        assert "h Hint" not in ann.text
        assert "Jack" in ann.text and "Queenie" not in ann.text
