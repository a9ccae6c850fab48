"""The SSH server: one process, one hall, and an app for each connection."""
