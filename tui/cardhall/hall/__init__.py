"""Tables, seats, turns, timers and bankrolls. Playing alone is a hall with one player."""
