"""SentiCR's way to turn a text into terms. Sentisead's bag of words uses it too."""

from collections.abc import Sequence
from functools import lru_cache

from models.tone.detectors.lexicon import is_emoticon, stem, strengths
from models.tone.detectors.word_classes import is_adjective, is_verb
from models.tone.detectors.words import BATCH, MENTION, NUMBER, URL, is_negated, read

_FUNCTION_WORDS = """
a an the and or of to in on at by for from with into as is are was were be been being am has have
had do does did it its this that these those there here he she they them his her their we us our me
then than which who also will can up out over about each other some any such own same both
"""
_KEYWORDS = """
abstract assert boolean byte case catch char class const def default double elif else enum extends
final finally float import int instanceof interface long native new null package private protected
public return short static struct switch synchronized throws void volatile while
"""
_DROPPED = frozenset(
    [*_FUNCTION_WORDS.split(), *_KEYWORDS.split(), *",;:().", URL, MENTION, NUMBER]
)


@lru_cache(maxsize=BATCH)
def terms(text: str) -> Sequence[str]:
    """Stems without stop words, with negated words marked and emoticons reduced to their sign."""
    found = []
    for sentence in read(text).sentences:
        for position, token in enumerate(sentence):
            if token in _DROPPED:
                continue
            if is_emoticon(token):
                found.append("POSITIVE_FACE" if strengths()[token] > 0 else "NEGATIVE_FACE")
            elif is_negated(sentence, position) and (
                is_adjective(sentence, position) or is_verb(sentence, position)
            ):
                found.append(f"NOT_{stem(token)}")
            else:
                found.append(stem(token))
    return tuple(found)
