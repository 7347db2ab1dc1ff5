"""Pieces of code as patterns, for any language with brackets. Every repetition is bounded."""

import re

NAME = r"[\w$@]{1,80}+"
DOUBLE_QUOTED = r'"(?:[^"\\\n]|\\.){0,400}+"'
STRING = rf"(?:{DOUBLE_QUOTED}|'(?:[^'\\\n]|\\.){{0,400}}+')"
_PLAIN = r"""[^()\[\]{}"']"""


def _bracketed(depth: int) -> str:
    nested = f"|{_bracketed(depth - 1)}" if depth else ""
    return rf"[(\[{{](?:{_PLAIN}|{STRING}{nested}){{0,400}}+[)\]}}]"


_GROUP = _bracketed(2)
INSIDE = rf"(?:{_PLAIN}|{STRING}|{_GROUP}){{0,400}}+"
"""All that stands between two brackets."""
ARGUMENT = rf"(?:(?![,;\n]){_PLAIN}|{STRING}|{_GROUP}){{1,300}}+"
TERM = rf"(?:(?![,;\s]){_PLAIN}|{STRING}|{_GROUP}){{1,200}}+"
"""An argument with no operator that is set off by spaces."""
STARTS = r"(?<![\w.$@)\]])(?<!->)(?<!::)"
VALUE = rf"{STARTS}{NAME}(?:(?:\??\.|->|::){NAME}|(?=[(\[]){_GROUP}){{0,12}}"
"""A name, with its members, calls and subscripts."""
PATH = rf"{STARTS}{NAME}(?:(?:\.|->|::){NAME}){{0,6}}"
OPERAND = rf"(?:{VALUE}|{STRING})"
EXCEPTION = r"([\w.]{0,60}(?:Error|Exception))"
TYPE = r"[\w?&(\[][\w.|&?<>()\[\], :']{0,80}"
"""As a comment quotes one."""


def arguments_in(text: str) -> list[str]:
    return [found.strip() for found in re.findall(ARGUMENT, text) if found.strip()]
