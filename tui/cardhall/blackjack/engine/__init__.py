"""The rules of blackjack, and a round of it."""
