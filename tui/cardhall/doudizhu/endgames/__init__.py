"""Endgames (残局): two or three open hands, solved exactly, and the puzzles made from them."""
