"""Blackjack: the rules, and a round played under them."""

# Command: the module in `commands/` that defines a function of that name.
COMMANDS = {
    "odds": "odds",
    "edge": "odds",
    "chart": "odds",
    "indices": "indices",
    "simulate": "simulate",
}
