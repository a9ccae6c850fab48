"""One file that holds all of a Cardhall folder: writing it, checking it and restoring it."""
