"""Chips. Bets are whole chips; every amount inside is a whole number of hundredths."""

CHIP = 100
MOST = 90 * 10**15 * CHIP
"""The most that a bankroll or a match's total holds. It fits the store's 64-bit integers."""


def chips(whole: int) -> int:
    """Whole chips, in hundredths."""
    return whole * CHIP


def as_number(amount: int) -> int | float:
    """Hundredths as the number of chips that JSON and TOML carry: 3750 is 37.5."""
    return amount // CHIP if amount % CHIP == 0 else amount / CHIP


def format_chips(amount: int) -> str:
    """Hundredths for a person to read: 1,037.5."""
    whole, part = divmod(abs(amount), CHIP)
    return f"{'−' if amount < 0 else ''}{whole:,}" + f".{part:02}".rstrip("0").rstrip(".")


def format_change(amount: int) -> str:
    """As `format_chips`, with a sign on a gain too: +37.5."""
    return f"+{format_chips(amount)}" if amount > 0 else format_chips(amount)
