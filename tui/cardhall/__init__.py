"""Cardhall: a card room in the terminal."""
