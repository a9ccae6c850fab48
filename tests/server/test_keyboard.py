import asyncio

from hypothesis import given
from hypothesis import strategies as st

from cardhall.server.keyboard import MOST_WAITING, Keyboard
from cardhall.ui.terminal import key_splitter
from cardhall.ui.terminal.key_splitter import LONGEST_PASTE

KEYS = ["a", "好", "\x1b[A", "\x1bOP", "\x1b[<0;12;3M", "\x1b[[A", "\x1b[1;5C", "🂡", "\x1bx", "\r"]
PASTE = "\x1b[200~h\x1b[A好\x1b[201~"


async def read(*packets, wait=False):
    board = Keyboard()
    for packet in packets:
        board.feed(packet)
    if wait:
        await asyncio.wait_for(board.woken.wait(), 20)
    board.stop()
    return [press.text for press in board.waiting]


@given(st.lists(st.sampled_from([*KEYS, PASTE]), max_size=8), st.sets(st.integers(0, 60)))
def test_keys_are_the_same_wherever_the_packets_end(keys, cuts):
    data, ends = "".join(keys).encode(), sorted(cuts)
    packets = [data[a:b] for a, b in zip([0, *ends], [*ends, None], strict=True)]
    assert asyncio.run(read(*packets)) == ["h[A好" if key == PASTE else key for key in keys]


async def test_silence_ends_an_escape_but_half_a_sequence_waits_longer(monkeypatch):
    monkeypatch.setattr(key_splitter, "SEQUENCE_WAIT", 3600)
    board = Keyboard()
    board.feed(b"\x1b[<0;1")
    assert await read(b"\x1b", wait=True) == ["\x1b"]
    board.feed(b";1M")
    assert [press.text for press in board.waiting] == ["\x1b[<0;1;1M"]


async def test_a_paste_is_cut_short_and_ends_even_without_its_mark(monkeypatch):
    monkeypatch.setattr(key_splitter, "SEQUENCE_WAIT", 0)
    assert await read(b"\x1b[200~", *[b"x" * 4096] * 9, wait=True) == ["x" * LONGEST_PASTE]


async def test_a_paste_keeps_its_lines_and_only_so_many_wait():
    assert await read(b"\x1b[200~a\rb\r\n\tc\x07\x1b[201~") == ["a\nb\n c"]
    assert len(await read(*[b"\x1b[200~" + b"x" * 50_000 + b"\x1b[201~"] * 9)) == 2


async def test_a_flood_keeps_its_end_and_a_drag_its_last_place():
    assert await read(b"x" * 5000, b"\x03") == ["x"] * (MOST_WAITING - 1) + ["\x03"]
    assert await read(b"\x1b[<32;1;1M\x1b[<32;2;1M", b"\x1b[<32;3;1M") == ["\x1b[<32;3;1M"]
