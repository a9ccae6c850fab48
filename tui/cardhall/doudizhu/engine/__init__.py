"""The rules of Dou Dizhu, and a round of it."""
