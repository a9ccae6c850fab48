"""Trains the expert by self-play. Needs the `train` extra; nothing that plays imports it."""
