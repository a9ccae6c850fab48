"""Blackjack: the rules, and a round played under them."""
