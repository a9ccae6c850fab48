"""Stacked shoes that several screen tests play."""

FOUR_HANDS = "8s 7d 8h Tc 8d 8c 3s 9h 2d 2c 5h Ts 9c 4d"
ELEVEN_CARDS = "Ah 9d As Tc Ad Ac As Ah 6d Ac Ad As 2h"

# The first seat takes the kitty and cannot be beaten: the others hold no bomb and no long chain.
BOMB_GAME = " ".join(
    [
        "3 4 5 6 7 8 9 T J Q K A 2 2 2 2 B",
        "3 3 4 4 5 6 6 8 8 9 9 J J Q K K A",
        "3 4 5 5 6 7 7 7 8 9 T T T J Q Q K",
        "R A A",
    ]
)
# The second seat bids 3 on these, and leads.
LOSING_GAME = " ".join(BOMB_GAME.split()[17:34] + BOMB_GAME.split()[:17] + BOMB_GAME.split()[34:])
WINNING_KEYS = "3 2 2 2 2 enter b r enter 3 4 5 6 7 8 9 t j q k a enter a a enter"

# At Downtown: a coloured pair of eights that can be split twice, a straight with the 9, and a 20.
THREE_SPOTS = "8s 8h Ks 9d 8c 7h Qs 7c 8d 3c 2h 5d 4s 9c 2s 3d"
