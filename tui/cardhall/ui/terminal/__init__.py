"""A terminal's keys, and the colours that it can show."""
