"""QR codes as text."""

from functools import lru_cache


@lru_cache(maxsize=8)
def qr_lines(text: str) -> list[str]:
    """Two rows of the code to a line, with its margin. Show them as white on black."""
    import segno

    code = segno.make_qr(text, error="L", boost_error=False)
    rows = [list(row) for row in code.matrix_iter(border=2)]
    rows += [[1] * len(rows[0])] * (len(rows) % 2)
    pairs = zip(rows[::2], rows[1::2], strict=True)
    return [
        "".join("█▀▄ "[2 * top + low] for top, low in zip(*pair, strict=True)) for pair in pairs
    ]
