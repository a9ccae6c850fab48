"""Either game as lines of text and prompts, for screen readers and dumb terminals."""
