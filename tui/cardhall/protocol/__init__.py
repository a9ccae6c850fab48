"""The messages between the hall and a front end."""
