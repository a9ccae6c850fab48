"""Dou Dizhu: the plays, the round, what each seat sees, and the bots."""
