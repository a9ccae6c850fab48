"""Dou Dizhu's commands."""
