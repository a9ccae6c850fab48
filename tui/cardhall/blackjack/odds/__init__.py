"""Exact values of blackjack moves. All here but `position` import NumPy; `coach` is the way in.

Cards are named by value, 1 (the ace) to 10, and sit at index `value - 1` of an array.
An *up* is the hand that the dealer shows: one card, or two where the hole card is exposed.

No value is divided by a probability until the very end. An entry for a hand and an up is
*weighted*: the chance that the shoe gives those cards in one set order, times what the player then
gets. Weighted values of the hands that one more card can make simply add up, a hand that the shoe
cannot give weighs nothing, and the same numbers serve a single decision and the house edge.
"""
