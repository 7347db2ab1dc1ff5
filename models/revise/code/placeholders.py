"""Lines that stand for code that is not written out."""

import re

_ELISION = re.compile(
    r"[\s/#*<!(-]*(\.\.\.|…)[\s/*>)-]*|\s*(//|#|/\*|<!--|--|\.\.\.|\()[\s.…(]*"
    r"((the )?rest of|(remaining|existing|other|previous|more|some) (code|methods|lines)|unchanged"
    r"|same as before)\b.*",
    re.IGNORECASE,
)


def is_elision(line: str) -> bool:
    """Whether the line stands for code that was not repeated."""
    return len(line) < 200 and bool(_ELISION.fullmatch(line))
