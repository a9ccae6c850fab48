"""The bots' fixed ratings, which a player alone climbs past.

The first is chosen to stand a little above a new player's. The gaps are measured, by
`python -m tests.benchmarks.bot_ratings`.
"""

BOT_RATINGS = {"easy": 1100, "normal": 1610, "expert": 1930}
