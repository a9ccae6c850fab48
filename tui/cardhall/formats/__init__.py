"""Hands outside the store: the hand file, the shared line and CSV."""
