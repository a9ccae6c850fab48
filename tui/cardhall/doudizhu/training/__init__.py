"""Trains the expert by self-play. Nothing that plays imports it."""
