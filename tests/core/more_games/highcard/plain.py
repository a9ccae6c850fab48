from cardhall.highcard.game import MOVES

from cardhall.plain.voice import Prompt, Voice


class HighCardVoice(Voice):
    def narrate(self, before, state, snapshot):
        return self.look(state) if state.over else ()

    def look(self, state):
        cards = [self.rank(card) for card in state.view.cards if card]
        return [self.words("highcard.held", card=self.listed(cards))]

    def question(self, state):
        return Prompt(self.words("highcard.ask"), {move: move for move in MOVES})


VOICE = HighCardVoice
