"""Ruby's idioms."""

from models.revise.literal.idioms import interpolation
from models.revise.literal.idioms.common import NEEDLESS_RETURN
from models.revise.literal.idioms.idiom import Idiom, keyword
from models.revise.literal.idioms.interpolation import CONCATENATION, Template, from_concatenation
from models.revise.literal.idioms.patterns import INSIDE, NAME, PATH, STRING, VALUE

_CONDITION = rf"({VALUE}\??)(?= ?$| then\b)"
_BLOCK = rf" ?\{{{INSIDE}\}}|\(&:\w{{1,60}}\??\)"

IDIOMS = (
    Idiom(
        r"(?<![\w:]):(\w{1,60}) ?=> ?",
        r"\1: ",
        wanted=r"(?:new|modern|1\.9|json)(?:[- ]style)? hash(?: syntax)?",
        unwanted=r"(?:hash[- ]?)?rockets?",
    ),
    Idiom(rf"\bif (?:!|not ){_CONDITION}", r"unless \1", keyword("unless")),
    Idiom(rf"\bunless !{_CONDITION}", r"if \1", keyword("if"), r"double negat\w+"),
    Idiom(
        r" ?\{ ?\|(\w{1,40})\| ?\1\.(\w{1,60}[?!]?) ?\}", r"(&:\2)", r"&:|to[_ ]proc|short-?hand"
    ),
    Idiom(rf"(?<!!)({PATH}) && \1\.", r"\1&.", r"safe[- ]nav\w*|&\.|lonely operator"),
    Idiom(r"\.try!?\(:(\w{1,60}[?!]?)\)", r"&.\1", r"safe[- ]nav\w*|&\.|lonely operator"),
    Idiom(rf"({VALUE}) == nil\b", r"\1.nil?", r"\bnil\?"),
    Idiom(r"\.(?:size|length|count) == 0\b", ".empty?", r"\bempty\?"),
    Idiom(r"\.(?:size|length|count) > 0\b", ".any?", r"\bany\?"),
    Idiom(r"(?<=[\w)\]]) == 0\b(?![.\w])", ".zero?", r"\bzero\?"),
    Idiom(rf"\.map({_BLOCK})\.flatten\b(?!\()", r".flat_map\1", "flat_map"),
    Idiom(rf"\.select({_BLOCK})\.first\b(?!\()", r".find\1", keyword("(?:find|detect)")),
    Idiom(rf"\.where\(({INSIDE})\)\.first\b(?!\()", r".find_by(\1)", "find_by"),
    Idiom(rf"({PATH}) = \1 \|\| ", r"\1 ||= ", r"\|\|="),
    Idiom(
        rf"^([ \t]*+(?=[A-Z]){NAME} = (?:{STRING}|(?:%[wi])?[\[({{]{INSIDE}[\])}}]))$",
        r"\1.freeze",
        wanted=rf"{keyword('freeze')}|be frozen",
    ),
    Idiom(
        r"^([ \t]*+)return (?![^\n]{0,200}\b(?:if|unless)\b)(?=[^\n,]{1,200}\n)",
        r"\1",
        wanted="implicit return",
        unwanted=NEEDLESS_RETURN,
    ),
    Idiom(
        CONCATENATION,
        lambda m: (
            None if "\\" in m[0] and "'" in m[0] else Template("", "#").of(from_concatenation(m[0]))
        ),
        wanted=interpolation.NAMES,
    ),
)
