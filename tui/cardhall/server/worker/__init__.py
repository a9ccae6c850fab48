"""The processes that run visitors' screens."""
