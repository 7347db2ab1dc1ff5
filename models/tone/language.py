"""Whether prose is in English, the only language that the shipped model knows.

General language detectors take "lgtm" or a misspelt line for Italian. This one needs evidence
of another language, and gives everything else the benefit of the doubt.
"""

import re
from collections.abc import Callable

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_STAND_IN = re.compile(r"`code`|'quote'|@user|\blink\b|\bcommit\b|:[a-z][\w -]{1,60}:")
_LAST_LATIN = "\u024f"

_ENGLISH = """
    the this that these those it it's its you your you're i'm we they he she his their them our my
    and or but if not are were be been have has had does did don't doesn't can can't could should
    would why what who how when where there here with without from of off for at about just please
    thanks up out go get very too some any u ur is
"""
# Frequent words of other languages in Latin script that English comments do not use.
_FOREIGN = """
    der das und ist nicht ein eine einen ich du bist sind sie wir ihr mit auf für von zu den dem
    dein deine dieser diese dieses wie aber auch noch nur doch kann wird hier sehr bitte danke
    le la les une est c'est je tu t'es il nous vous pas que qui ce cette dans pour avec sur mais
    très ça êtes sont merci quel quelle espèce de un en et au ton
    el los las una es eres está esto este esta eso por para pero muy qué como gracias del tú
    não você uma é isso esse essa muito com seu sua obrigado meu
    che sei questo questa di è sono della gli grazie perché molto
    het een niet ik jij dat deze voor zijn ook wat maar
    och är inte det att jag ikke jeg og på som
    nie jest się czy jesteś jak ale jsi není
    bir bu ve için değil çok sen yang ini itu tidak kamu dan ada
    olet ei että nem egy és hogy ești nu și không là của bạn
    idiota idiote idioten estúpido estupido stupide stupido imbécil imbécile imbecille merde mierda
"""
_ENGLISH_WORDS, _FOREIGN_WORDS = frozenset(_ENGLISH.split()), frozenset(_FOREIGN.split())
_FEWEST_WORDS_TO_COUNT = 4


def is_english(text: str, is_known: Callable[[str], bool]) -> bool:
    """`is_known` tells whether a lower-case word is in an English vocabulary."""
    words = _WORD.findall(_STAND_IN.sub(" ", text).lower().replace("’", "'"))
    other_script = [word for word in words if max(word) > _LAST_LATIN]
    english = sum(word in _ENGLISH_WORDS for word in words)
    # Chinese and Japanese have no spaces, so count a word for every few letters.
    foreign = sum(1 + len(word) // 6 for word in other_script if len(word) > 1)
    foreign += sum(word in _FOREIGN_WORDS for word in words)
    unknown = sum(not is_known(word) for word in words)
    if foreign > english:
        # One stray "de" or "la" among English words proves nothing.
        return foreign == 1 and not other_script and len(words) > 4 * unknown + 3
    if english or len(words) < _FEWEST_WORDS_TO_COUNT:
        return not other_script or len(other_script) < len(words)
    return 3 * unknown < 2 * len(words)
