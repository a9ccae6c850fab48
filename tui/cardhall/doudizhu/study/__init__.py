"""Dou Dizhu deals in the history: finding them, and taking those played elsewhere."""
