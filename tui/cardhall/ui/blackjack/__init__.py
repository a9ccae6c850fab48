"""Blackjack on the screen."""
