"""The help says what the engine does."""

import pytest

from cardhall.blackjack.hand import Hand
from cardhall.blackjack.rules import BlackjackRules, Dealer
from cardhall.blackjack.settle import dealer_draws
from cardhall.blackjack.summary import explanation
from cardhall.cards import parse_cards
from cardhall.language import Words

MUST_STAND = {"en": "must stand on any 17", "zh": "都必须停牌", "ja": "ハードでも必ず止まります"}


@pytest.mark.parametrize("language", MUST_STAND)
@pytest.mark.parametrize("soft_17", ["stand", "hit"])
@pytest.mark.parametrize("free_draw", ["never", "soft", "always"])
def test_the_dealer_is_said_to_stand_on_17_just_where_that_is_so(language, soft_17, free_draw):
    rules = BlackjackRules(dealer=Dealer(soft_17=soft_17, free_draw=free_draw))
    twenty, *seventeens = (Hand(cards=list(parse_cards(c))) for c in ("Ts Th", "As 6h", "Td 7h"))
    stands = not any(dealer_draws(rules, dealer, [twenty]) for dealer in seventeens)
    said = " ".join(map(Words(language), explanation(rules)))
    assert (MUST_STAND[language] in said) == stands
