"""Endgames (残局): two open hands, solved exactly, and the puzzles made from them."""
