"""Dou Dizhu on the screen."""
