"""Reading, checking and writing the files that people edit: presets, themes and preferences."""
