"""The screen. Widgets show state and send moves; the rules stay in the engines."""
