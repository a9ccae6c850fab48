"""The message catalogue: every word that a player reads, in each language."""

from cardhall.core.language.catalogue import LANGUAGES, Phrase, Words, messages, named
from cardhall.core.language.locale import is_utf8, language_of

__all__ = ["LANGUAGES", "Phrase", "Words", "is_utf8", "language_of", "messages", "named"]
