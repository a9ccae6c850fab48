"""The message catalogue: every word that a player reads, in each language."""

from cardhall.language.catalogue import LANGUAGES, Phrase, Words, language_of, messages

__all__ = ["LANGUAGES", "Phrase", "Words", "language_of", "messages"]
