"""C's and C++'s idioms."""

import re

from models.revise.literal.idioms.idiom import Idiom, keyword
from models.revise.literal.idioms.patterns import ARGUMENT, INSIDE, NAME, PATH, VALUE

_TYPE = r"[A-Za-z_][\w:]{1,80}(?:<[^=;()\n]{1,120}>(?:::\w{1,40})?)?"
_SCALAR = r"(?:bool|char|short|int|long|float|double|unsigned|void|U?INT\d*|\w{1,40}_t)\b"
_BY_REFERENCE = r"const[- ]ref\w*|const ?&|by ref\w*|const auto ?&"
_CASTS = ("static_cast", "reinterpret_cast", "const_cast")


def _bounded(found: re.Match[str]) -> str | None:
    """`sizeof` gives the size of an array, and not of what a pointer or a parameter refers to."""
    declared = rf"^[ \t]*+(?:static )?char {found[1]}\[[^\]\n]{{1,60}}\] ?[;=]"
    is_array = re.search(declared, found.string[: found.start()][-3000:], re.M)
    return f"snprintf({found[1]}, sizeof({found[1]})," if is_array else None


_SNPRINTF = Idiom(r"\bsprintf\((\w{1,80}),", _bounded, "snprintf")
C_IDIOMS = (
    _SNPRINTF,
    Idiom(
        rf"(?<=\w[ *])(?<!return )({NAME})\(\)(?= ?(?:[{{;]|$))",
        r"\1(void)",
        wanted=r"\(void\)|(?:missing|add|needs) `?void\b",
    ),
)

IDIOMS = (
    _SNPRINTF,
    Idiom(r"\bNULL\b", "nullptr", "nullptr"),
    *(
        Idiom(
            rf"(?<![\w>)\]])(?<!if )(?<!while )\(((?:const |unsigned )?{_TYPE} ?\*?)\) ?"
            rf"(?:\(({INSIDE})\)|(&?{NAME}(?:(?:\.|->){NAME}|\({INSIDE}\)|\[{INSIDE}\]){{0,8}}))",
            rf"{cast}<\1>(\2\3)",
            wanted=cast,
            unwanted=r"\b(?:c|old)[- ]style cast" if cast == "static_cast" else "",
        )
        for cast in _CASTS
    ),
    Idiom(
        rf"(?<=for \()(?:const )?({_TYPE}) (?={NAME} ?:(?!:))",
        r"const \1& ",
        wanted=_BY_REFERENCE,
        hint=r"reference|\bref\b|copy",
    ),
    Idiom(
        rf"(?<=[(,])(?<!for \()( ?)(?:const )?(?!{_SCALAR})({_TYPE}) (?={NAME}[,)])",
        r"\1const \2& ",
        wanted=_BY_REFERENCE,
        hint=r"reference|\bref\b",
    ),
    Idiom(
        rf"(?:^([ \t]*+(?:const )?)|(?<=for \())(?!auto|return)({_TYPE})(?= {NAME} = )",
        r"\1auto",
        wanted=keyword("auto"),
        hint=r"\bauto\b",
    ),
    Idiom(rf"\bpush_back\((?=[A-Z]){_TYPE}\(({INSIDE})\)\)", r"emplace_back(\1)", "emplace_back"),
    Idiom(
        rf"\bstd::(unique|shared)_ptr<({_TYPE})>\(new \2\(({INSIDE})\)\)",
        r"std::make_\1<\2>(\3)",
        wanted="make_(?:unique|shared)",
    ),
    Idiom(
        rf"\btypedef ([^;(){{\n]{{1,200}}) ({NAME});",
        r"using \2 = \1;",
        wanted=rf"{keyword('using')}|type alias",
        unwanted="typedef",
    ),
    Idiom(
        rf"((?=[~A-Z])~?{NAME}\(\)(?: override)?) ?\{{ ?\}};?",
        r"\1 = default;",
        r"= ?default|defaulted",
    ),
    Idiom(
        rf"(?:^([ \t]++)|(?<=\{{ ))(?=[A-Z]\w{{0,80}}\({ARGUMENT}\) ?[;:{{])(?![A-Z_]+\()",
        r"\1explicit ",
        wanted=keyword("explicit"),
    ),
    Idiom(
        rf"(?<=[\w>&*] )(?<!return )({NAME}\({INSIDE}\))(?= ?(?:[{{;]|override\b|= 0))",
        r"\1 const",
        wanted=r"(?:method|function|getter) (?:\w{1,10} ){0,3}`?const\b|const`? (?:method|member)",
    ),
    Idiom(
        rf"({PATH} = )(?=[a-z_])(?!true|false|nullptr)({NAME});", r"\1std::move(\2);", "std::move"
    ),
    Idiom(rf"\bstd::move\(({ARGUMENT})\)", r"\1", unwanted=r"(?:std::)?move\b"),
    Idiom(r"\bstd::endl\b", r"'\\n'", unwanted=r"(?:std::)?endl"),
    Idiom(r"\.(?:size|length)\(\) ?== ?0\b", ".empty()", rf"\bempty\(|{keyword('empty')}"),
    Idiom(
        rf"({VALUE})\.(?:size|length)\(\) ?(?:>|!=) ?0\b",
        r"!\1.empty()",
        wanted=rf"\bempty\(|{keyword('empty')}",
    ),
    Idiom(r"\benum (?!class|struct)(?=\w)", "enum class ", r"enum class|scoped enum"),
    Idiom(
        rf"\bvirtual ((?:[\w:<>*&]{{1,80}} ){{1,4}}[*&]?{NAME}\({INSIDE}\)(?: const)?)(?= ?[;{{])",
        r"\1 override",
        wanted=r"override`? (?:instead of|rather than|not) `?virtual",
    ),
)
