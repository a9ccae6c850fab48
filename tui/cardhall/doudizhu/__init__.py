"""Dou Dizhu: the plays, the round, what each seat sees, and the bots."""

# Command: the module in `commands/` that defines a function of that name.
COMMANDS = {"bot": "bot", "solve": "solve"}
