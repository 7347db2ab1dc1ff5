"""Go's idioms."""

from models.revise.literal.idioms.idiom import QUOTE, Idiom, keyword
from models.revise.literal.idioms.patterns import ARGUMENT, DOUBLE_QUOTED, NAME, PATH, TERM, VALUE

_TESTIFY = r"(?:(?<=assert\.)|(?<=require\.))"
_ERROR = r"\w{0,40}[eE]rr\w{0,40}"
_PLAIN_MESSAGE = r'("[^"%\n]{0,300}")'
_CLEAN_UP = "Close|R?Unlock|Done|Stop|Rollback|[cC]ancel|[cC]leanup"
_SLICE = r"\[\][\w.*]{1,80}"

IDIOMS = (
    Idiom(
        rf'(fmt\.Errorf\("[^"\n]{{0,300}})%[vs]("(?:, {TERM}){{0,6}}, {_ERROR})(?:\.Error\(\))?\)',
        r"\1%w\2)",
        wanted=r"%w|\bwrap(?:ping)? (?:the |this )?(?:original |underlying )?`?err|error wrapping",
    ),
    Idiom(rf"fmt\.Errorf\({_PLAIN_MESSAGE}\)", r"errors.New(\1)", r"errors\.new"),
    Idiom(
        rf"errors\.New\(fmt\.Sprintf\(({ARGUMENT}(?:,{ARGUMENT}){{0,8}})\)\)",
        r"fmt.Errorf(\1)",
        "errorf",
    ),
    Idiom(
        r'((?:errors\.New|Errorf)\(")([A-Z])(?=[a-z]{1,30}[ :"])',
        lambda m: m[1] + m[2].lower(),
        wanted=r"lower[- ]?case",
        unwanted=r"capitali[sz]\w+|capital letter",
    ),
    Idiom(rf"\b({_ERROR}) == (?!nil\b)({PATH})", r"errors.Is(\1, \2)", r"errors\.is\b"),
    Idiom(rf"\b({_ERROR}) != (?!nil\b)({PATH})", r"!errors.Is(\1, \2)", r"errors\.is\b"),
    Idiom(
        rf"\.(Info|Debug|Warn|Warning|Error|Fatal|Log)(?<!fmt\.Error)f\({_PLAIN_MESSAGE}\)",
        r".\1(\2)",
        unwanted=r"\b(?:info|debug|warn(?:ing)?|error|fatal|log)f\b|formatting",
    ),
    Idiom(
        rf"\b({NAME}) := (?:make\(({_SLICE}), 0\)|({_SLICE})\{{\}})",
        r"var \1 \2\3",
        wanted=rf"{keyword('var')}|nil slice",
    ),
    Idiom(rf"^([ \t]++)var ({NAME}) = ", r"\1\2 := ", r":=|short (?:variable )?declaration"),
    Idiom(r"\binterface\{\}", "any", keyword("any")),
    Idiom(rf"time\.Now\(\)\.Sub\(({ARGUMENT})\)", r"time.Since(\1)", r"time\.since"),
    Idiom(rf"({VALUE})\.Sub\(time\.Now\(\)\)", r"time.Until(\1)", r"time\.until"),
    Idiom(
        rf"strings\.Replace\(({ARGUMENT},{ARGUMENT},{ARGUMENT}), -1\)",
        r"strings.ReplaceAll(\1)",
        wanted="replaceall",
    ),
    Idiom(
        rf"strings\.ToLower\(({ARGUMENT})\) == (?:strings\.ToLower\(({ARGUMENT})\)"
        rf"|({DOUBLE_QUOTED}))",
        r"strings.EqualFold(\1, \2\3)",
        wanted="equalfold",
    ),
    Idiom(rf'fmt\.Sprintf\("%d", ({ARGUMENT})\)', r"strconv.Itoa(\1)", "itoa"),
    Idiom(
        rf"^([ \t]*+)((?:{NAME}\.){{0,4}}(?:{_CLEAN_UP})\(\))$",
        r"\1defer \2",
        rf"{keyword('defer')}|be deferred",
    ),
    Idiom(r"(?<=\w )\*(?=[\w.]{1,80}(?:[,)]|$| `| //))", "", unwanted=r"\bpointers?\b"),
    Idiom(r"\bassert(?=\.[A-Z])", "require", rf"\brequire\.\w|{keyword('require')}"),
    Idiom(r"\brequire(?=\.[A-Z])", "assert", rf"\bassert\.\w|{keyword('assert')}"),
    Idiom(rf"{_TESTIFY}Nil(?=\(t, {_ERROR}\b)", "NoError", "noerror"),
    Idiom(rf"{_TESTIFY}NotNil(?=\(t, {_ERROR}\b)", "Error", r"\.error\b"),
    Idiom(
        rf"{_TESTIFY}Equal\(t, (?:({TERM}), len\(({TERM})\)|len\(({TERM})\), ({TERM}))\)",
        r"Len(t, \2\3, \1\4)",
        wanted=r"\.len\b",
    ),
    Idiom(
        rf"{_TESTIFY}Equal\(t, (?:(true|false), ({TERM})|({TERM}), (true|false))\)",
        lambda m: f"{(m[1] or m[4]).capitalize()}(t, {m[2] or m[3]})",
        wanted=r"\.(?:true|false)\b",
    ),
    Idiom(
        rf"{_TESTIFY}Equal\(t, ({TERM}), ({TERM})\)",
        r"Equal(t, \2, \1)",
        wanted=r"expected\b[\w `]{0,30} first|(?:swap|flip|reverse)\w* (?:the )?(?:arg|expected)",
    ),
    Idiom(r'(`[^`\n]{0,80}?\b(?:json|yaml):"\w{1,80})"', r'\1,omitempty"', "omitempty"),
    Idiom(r'(`[^`\n]{0,160}),omitempty(?=")', r"\1", unwanted="omitempty"),
    Idiom(
        rf'(\bvar {NAME} [\w.*\[\]]{{1,80}}) = (?:0|""|false|nil)$',
        r"\1",
        wanted=r"zero value",
        unwanted=r"initiali[sz]\w+",
    ),
    Idiom(
        rf"\bfunc (?:\({ARGUMENT}\) )?{NAME}\((\))?",
        lambda m: f"{m[0].removesuffix(')')}{QUOTE}{m[1] or ', '}",
        wanted=r"\b(?:take|accept|add|pass)s? (?:in )?(?:an? )?`ctx ",
        quoted=r"(ctx context\.Context)",
    ),
    Idiom(
        r"\bcontext\.(?:Background|TODO)\(\)",
        lambda m: "ctx" if "ctx context.Context" in m.string[: m.start()][-3000:] else None,
        wanted=rf"{keyword('ctx')}|pass (?:the |in )?`?ctx\b",
    ),
)
