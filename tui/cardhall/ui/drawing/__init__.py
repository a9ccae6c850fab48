"""Pictures made of cells: the canvas, cards, text and the look."""
