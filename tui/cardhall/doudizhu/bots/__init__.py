"""The three levels of bot. Each sees one seat's view and keeps nothing between decisions."""
