"""Widgets that any game or screen can use."""
