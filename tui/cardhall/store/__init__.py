"""Hands that have been played: the hand file, and the SQLite store."""
