"""The web door: a browser is a terminal at the far end of a WebSocket."""
