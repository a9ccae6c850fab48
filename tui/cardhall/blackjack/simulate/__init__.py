"""Plays rounds by the million, with the strategy that gives `cardhall edge`. See `run`."""
