"""The SQLite store of hands, bankrolls, matches and accounts, and its backups."""
