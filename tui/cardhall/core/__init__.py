"""Cards, money, errors, language, and what a game must give."""
