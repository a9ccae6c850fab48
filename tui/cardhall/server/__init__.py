"""The hall for friends: its SSH and web doors, its logins, and the workers that run screens."""
