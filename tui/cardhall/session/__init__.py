"""One person's stay, as every front end has it."""
