"""Blackjack hands in the history: finding them, and taking those played elsewhere."""
