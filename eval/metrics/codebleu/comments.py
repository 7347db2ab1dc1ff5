"""Taking comments out of code, which the two structural parts of CodeBLEU ignore."""

import io
import re
import tokenize
from itertools import accumulate

_QUOTED_OR_COMMENT = re.compile(r"""(?s)((["'])(?:\\.|(?!\2)[^\\])*\2)|//[^\n]*|/\*.*?\*/""")


def without_comments(code: str, language: str) -> str:
    if language == "ruby":
        return code
    if language == "python":
        return _without_python_comments(code)
    return _QUOTED_OR_COMMENT.sub(lambda found: found[1] or " ", code)


def _without_python_comments(code: str) -> str:
    """Docstrings go too. A fragment that cannot be tokenised stays whole."""
    try:
        tokens = list(tokenize.generate_tokens(io.StringIO(code).readline))
    except (tokenize.TokenError, SyntaxError):
        return code
    starts = [0, *accumulate(len(line) + 1 for line in code.split("\n"))]
    before = [tokenize.NEWLINE, *(token.type for token in tokens)]
    for previous, token in reversed(list(zip(before, tokens, strict=False))):
        opens_statement = previous in (tokenize.NEWLINE, tokenize.INDENT) or not token.start[1]
        if token.type == tokenize.COMMENT or (token.type == tokenize.STRING and opens_statement):
            start, end = (starts[row - 1] + column for row, column in (token.start, token.end))
            code = code[:start] + code[end:]
    return code
