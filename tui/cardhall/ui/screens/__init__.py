"""The screens that the app moves between."""
