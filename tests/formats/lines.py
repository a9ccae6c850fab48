"""Shared lines that Cardhall would not write."""

import zlib

import msgspec

from cardhall.formats.hand_line import _DIGITS, MARK


def forged(*fields):
    number, line = int.from_bytes(zlib.compress(msgspec.msgpack.encode(fields))), ""
    while number:
        number, digit = divmod(number, 62)
        line = _DIGITS[digit] + line
    return MARK + line


GOOD = ("vegas-strip", bytes([9, 8, 22, 7]), b"\x03", [10])
