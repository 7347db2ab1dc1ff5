"""The ways in which reviewers word an instruction, as patterns over a masked sentence.

Each pattern may capture `old` and `new`, a `thing` such as "line", and `where`.
"""

from models.revise.literal.remark import MARK
from models.revise.literal.words import MODIFIERS

LEAD = (
    r"(?:(?:\(?(?:(?:super|tiny|small|minor|very|style|naming|another|one more)[ -]?)?"
    r"(?:nit(?:pick(?:ing|y)?|s)?|minor|style|naming|suggestion|optional|typos?|spelling|grammar"
    r"|wording|cosmetic|trivial|todo|issue|chore|question|thing|thought)(?: \([\w ,-]{1,30}\))?\)?"
    r"|[EWF]\d{3}"
    r"|\[[\w -]{1,20}\]|please|pls|plz|kindly|maybe|perhaps|probably|just|simply|also|and|then|but"
    r"|so|now|hm+|oh|oops|ok|btw|imo|imho|actually|again|here|same here|ditto|better|rather|really"
    r"|(?:can|could|would|will|should|shall|can't|couldn't|shouldn't|why don't|why can't) (?:you"
    r"|we)"
    r"(?: not)?|let'?s|let us|i (?:think|believe|guess|feel|reckon|suppose)(?: that)?"
    r"|(?:i|we)(?:'d| would)?(?: (?:rather|prefer|suggest|recommend|propose|like)(?: to| we| you)?)"
    r"|i'd|i would|(?:you|we)(?:'ll|'d)?(?: (?:probably|also|really|may|might|will))? (?:should"
    r"|could"
    r"|can|must|may|might|need to|have to|want to|ought to)|should|could|can|must|need to|needs to"
    r"|(?:how|what) about|why not|consider|suggest|recommend|(?:would you |do you )?mind"
    r"|try(?: to)?"
    r"|(?:it(?:'d|'s| is| would| might| may)? |would |might |may )?(?:be |it be )?(?:better|good"
    r"|nice"
    r"|best|clearer|cleaner|great|safe|possible|ok|fine) (?:to|if (?:you|we))|(?:might be )?worth"
    r"|(?:do not|don't) forget to|remember to|be sure to|feel free to|go ahead and"
    r"|is it possible to"
    r"|what do you think (?:about|of)|wdyt (?:about|of)|for \w{1,15}(?:'s sake)?|while you're at it"
    r"|(?:it )?(?:looks|seems)(?: like| that)?)(?![\w'])[ ,:;.!-]{0,4}){0,8}+"
)
"""The politeness and hedging that may come before an instruction."""
TAIL = (
    r"(?:,? (?:here|please|pls|instead|too|as well|also|now|again|then|maybe|perhaps|everywhere"
    r"|throughout|entirely|completely|altogether|right|no|wdyt|thanks|i think|imo|any ?more"
    r"|(?:on|in) this (?:line|function|method|file|case|loop|scope|block|class)|before merging)\b)"
    r"{0,4}+(?:(?P<end>[.!?) ]*$)|(?P<next>[,;]? and |[,;] |\. )|(?: [-–—]{1,2} |: | \(| (?:for"
    r"|because|since|as|so|to (?:be|make|match|avoid|keep|\w{1,12} (?:the|with))|like|which|given"
    r"|per|now that|in the (?:comment|docstring|message|string))\b))"
)
"""What may follow one without changing what it asks."""
ARROW = r" ?(?:-{1,2}>|={1,2}>|→|⇒|➜|⟶) ?"

_TERM = rf"(?:{MARK}|[^\s,;:?!]{{0,80}}[^\s,;:?!.])"
_PHRASE = r"(?:(?! \()[^,;:?!]){1,80}?"
_KIND = (
    r"(?:variable|var|param(?:eter)?|arg(?:ument)?|field|function|func|method|class|constant|name"
    r"|local|member|property|attribute|type|struct|word|value|call|flag|test|one|helper|key|string"
    r"|constructor|ctor|enum|interface|identifier|operator|keyword|modifier|level|counter)s?"
)
_THING = (
    r"(?:(?:blank|empty|new) ?lines?|(?:trailing |white ?)?(?:white ?)?spaces?|tabs?|lines?"
    r"|comments?|imports?|includes?|logs?|logging|prints?|printf|println|statements?|code|block"
    r"|todos?|fixme|semi-?colons?|commas?|periods?|full stop|dot|check|assert(?:ion)?|annotation"
    rf"|output|{_KIND})"
)
_THE = r"(?:this|that|the|these|those|both|all(?: the| these)?|a|an|one|two|three|\d)"
_ADJECTIVE = (
    r"(?:extra|unused|unnecessary|unneeded|redundant|stray|spurious|superfluous|duplicated?|dead"
    r"|old|debug(?:ging)?|leftover|commented(?:[ -]out)?|whole|entire|trailing|empty|obsolete"
    r"|useless|stale|outdated|temporary|double|additional|log|print|import|local|loop|two|three"
    r"|\d|console)"
)
_IT = (
    rf"(?:(?:{_THE} )?(?:{_ADJECTIVE} ){{0,3}}(?P<thing>{_THING})(?: of code)?"
    r"|this|it|these|them|that|me)"
)
_OLD = rf"(?:{_THE} )?(?:(?:\w{{1,12}} )?{_KIND} )?(?:from )?(?P<old>{_TERM})(?: {_KIND})?"
_NEW = (
    r"(?:(?:just|simply|an?|the|something like|e\.g\.|say|be),? ){0,2}"
    rf"(?P<new>{_TERM})(?: {_KIND})?"
)
_SUBJECT = rf"(?:{_IT}|{_OLD})"
_ONE_MODIFIER = (
    rf"(?:package[ -](?:private|protected|local)|read-only|{MARK}|{'|'.join(sorted(MODIFIERS))})"
    r"(?![\w-])"
)
_MODIFIER = (
    rf"(?:an? )?(?P<new>{_ONE_MODIFIER}(?:(?: and | |, ){_ONE_MODIFIER}){{0,2}})(?: {_KIND})?"
)
_MODAL = (
    r"(?:should|could|can|must|may|might|needs? to|has to|ought to|shouldn't|couldn't|can't)"
    r"(?: (?:probably|also|just|really|now|all|both|safely|simply|maybe|perhaps|rather))?"
)
_ASKING = r"(?:should|could|can|shouldn't|couldn't|can't)"
_REMOVE = (
    r"(?:remov(?:e|ing)|delet(?:e|ing)|drop(?:ping)?|get(?:ting)? rid of|kill|omit|rm|ditch|lose"
    r"|strip|take out)"
)
_NEEDLESS = (
    r"(?:(?:not|no longer|n't) (?:really )?(?:needed|necessary|required|used)(?: any ?more)?"
    r"|redundant|unnecessary|unneeded|unused|superfluous|useless|dead code)"
)
_STYLE = (
    r"(?P<where>(?:upper|screaming)[ _]?(?:snake[_ ]?)?case|snake[_ ]?case|camel ?case"
    r"|pascal ?case|all caps)"
)
_BLANK_LINE = r"(?:blank|empty|new) ?line"
_MARKS = r"semi(?:-?colon)?|(?:trailing )?comma|period|full stop|dot"
_PLACE = r"(?P<where>before|after|above|below|between|around|at the end(?: of)?)"
_AFFIX = rf"(?:an? |the )?(?P<new>underscore|question mark|{_TERM})"
_ANY_SUBJECT = rf"(?:{_IT}|(?P<old>{MARK})|(?:\w{{1,15}} ){{0,2}}{_KIND}(?: names?)?)"
_MADE = r"(?:(?:made|marked|declared) )?(?:as )?"

NEXT_PAIR = rf"{_OLD}(?: (?:to|with|by) |{ARROW}){_NEW}(?![\w'])"
"""The second half of "rename a to b and c to d"."""

PHRASINGS = (
    # typo: recieve
    (
        "respell",
        r"(?:fix (?:the |this )?|there(?:'s| is) an? )?(?:typos?|spelling|misspelling|misspelled"
        r"|misspelt|sp)(?: (?:mistake|error))?(?: in| here| on)?[:,.!]?(?: -)?(?: (?:in )?"
        rf"(?:the word )?\(?(?P<old>{_TERM}(?:(?:, | and ){_TERM}){{0,3}}))?(?=[.!?)]*$)",
    ),
    # "recieve" is misspelled
    (
        "respell",
        rf"(?P<old>{_TERM}) (?:is|looks(?: like)?) "
        r"(?:misspel(?:led|t)|a typo|spel(?:led|t) (?:wrong|incorrectly))",
    ),
    # *receive, or receive*
    ("respell", r"^(?=\*\w+$|\w+\*$)\*?(?P<old>\w{3,40})\*?"),
    # remove the blank line above
    (
        "unspace",
        rf"(?:{_REMOVE} |no need for |no )?(?:{_THE} )?(?:{_ADJECTIVE} ){{0,2}}(?<!^)"
        rf"(?P<thing>{_BLANK_LINE}s?|white ?spaces?|spaces?)(?<!a blank line)"
        rf"(?: {_PLACE}(?: {_OLD})?)?",
    ),
    # add a space after the comma
    (
        "space",
        r"(?:add(?:ing)?|insert|put|leave|needs?|missing|there should be) (?:an? |one |the )?"
        rf"(?:missing )?(?P<thing>{_BLANK_LINE}|(?:white ?)?spaces?|{_MARKS})(?: here)?"
        rf"(?: {_PLACE}(?: (?:this|the) (?:line|sentence|comment|statement)| this| it| {_OLD})?)?",
    ),
    # semicolon missing
    (
        "space",
        rf"(?:an? )?(?P<thing>{_BLANK_LINE}|spaces?|{_MARKS})(?: is)?"
        r"(?: missing| needed|(?= (?:before|after|around|above|below)))"
        rf"(?: {_PLACE}(?: this line| this| {_OLD})?)?",
    ),
    # `} else {` can go on one line
    (
        "join",
        rf"(?:put |keep )?(?P<old>{MARK}) (?:{_MODAL} )?(?:be |go |fit )?"
        r"on (?:one|a single|the same) line",
    ),
    # use double quotes
    (
        "requote",
        r"(?:(?:strings )?(?:must |should )?use|prefer|be) (?P<where>single|double)[ -]?"
        r"quot(?:es?|ed|ation marks)(?: strings| quotes)?",
    ),
    # start with a capital letter
    (
        "capitalise",
        rf"(?:(?:(?:{_IT}|sentences?) )?(?:{_MODAL} )?(?:start|begin)(?: this| it)? with"
        r" an? (?:capital|upper ?case)(?: letter)?|capitali[sz]e(?: the)? first (?:letter|word))",
    ),
    ("capitalise", rf"capitali[sz]e (?P<old>{_TERM})"),
    # wrap `run` in backticks
    ("backtick", rf"(?:wrap|put|surround|enclose) {_OLD} (?:in|with) back-?(?:tick|quote)s"),
    ("backtick", rf"(?:add |use |missing )?back-?(?:tick|quote)s (?:around|for|on) {_OLD}"),
    # use snake_case
    ("restyle", rf"(?:use|make {_SUBJECT}|{_MODAL} be(?: in)?) {_STYLE}"),
    ("restyle", rf"use {_STYLE} for {_SUBJECT}"),
    ("restyle", rf"(?:renam(?:e|ing) )?{_SUBJECT} (?:{_MODAL} be(?: in)?|to) {_STYLE}"),
    # no need to export this
    (
        "hide",
        rf"(?:un-?export|no need to export|(?:don't|do not) export)(?: {_SUBJECT})?",
    ),
    (
        "hide",
        rf"(?:{_SUBJECT} )??(?:{_MODAL} be un-?exported|(?:should(?: not|n't)|need(?: not|n't)"
        r"|does(?: not|n't) (?:need|have) to) be exported)",
    ),
    # prefix this with an underscore
    ("affix", rf"(?:we )?(?P<where>prefix|suffix) {_ANY_SUBJECT} with {_AFFIX}"),
    (
        "affix",
        rf"(?:{_ANY_SUBJECT} )??{_MODAL} (?:be )?(?P<where>prefix|suffix|start|begin|end)(?:ed)? "
        rf"(?:with|in) {_AFFIX}",
    ),
    (
        "affix",
        rf"(?:add(?:ing)?|missing|needs|(?:{_ANY_SUBJECT} )??{_MODAL} (?:have|use|get)) {_AFFIX} "
        rf"(?P<where>prefix|suffix)(?: (?:to|on) (?:the name|this|it))?",
    ),
    # make this final
    (
        "modify",
        rf"(?:mak(?:e|ing)|mark(?:ing)?|declar(?:e|ing)) {_SUBJECT} (?:as |be )?{_MODIFIER}",
    ),
    ("modify", rf"(?:mak(?:e|ing)|mark(?:ing)?|declar(?:e|ing)) (?:as )?{_MODIFIER}"),
    ("modify", rf"(?:{_SUBJECT} )??(?:{_MODAL} )?(?:be|become) {_MADE}{_MODIFIER}"),
    ("modify", rf"{_ONE_MODIFIER} (?P<thing>{_KIND}) {_MODAL} be {_MADE}{_MODIFIER}"),
    ("modify", rf"{_ASKING} {_SUBJECT} (?:also )?be {_MADE}{_MODIFIER}"),
    (
        "modify",
        rf"(?:add(?:ing)?|missing|needs) (?:the )?{_MODIFIER}(?: (?:to|on|for) {_SUBJECT})?",
    ),
    # this needn't be public
    (
        "unmodify",
        rf"(?:{_SUBJECT} )??(?:(?:should|must|need)(?: not|n't)|(?:does|do)(?: not|n't) "
        rf"(?:need|have) to|no need to|(?:don't|no need to) make (?:this"
        rf"|it)(?= ))(?: be)? {_MODIFIER}",
    ),
    # rename `n` to `count`
    ("rename", rf"renam(?:e|ing):? (?:{_SUBJECT} ?)??(?:(?:to|as|into):? |{ARROW}){_NEW}"),
    ("rename", rf"(?:{_SUBJECT} )??(?:{_MODAL} )?be (?:renamed(?: to| as)?|called|named):? {_NEW}"),
    ("rename", rf"{_ASKING} {_SUBJECT} be (?:renamed(?: to| as)?|called|named):? {_NEW}"),
    # call it `count`
    (
        "rename",
        r"(?:call(?:ing)?|nam(?:e|ing)) "
        rf"(?:(?:this|the) (?P<thing>{_KIND})|this|it|(?P<old>{MARK})):? {_NEW}",
    ),
    (
        "rename",
        rf"(?:a )?better name(?: for {_SUBJECT})?(?: (?:would|might|could) be| is|:) {_NEW}",
    ),
    (
        "rename",
        rf"(?P<new>{_TERM}) (?:would|might|could) be a (?:better|clearer|more \w{{1,15}}) name"
        rf"(?: (?:for|than) {_SUBJECT})?",
    ),
    # give `tmp` a clearer name, like `path`
    (
        "rename",
        rf"(?:(?:give|giving) {_SUBJECT} |(?:use|using|pick|choose|find|needs) )?an? (?:better"
        rf"|clearer|descriptive|meaningful|more \w{{1,15}}) name(?: here)?[,:]? \(?(?:like|such as"
        rf"|e\.g\.?|maybe|perhaps|something like),? {_NEW}\)?",
    ),
    # why `a` and not `b`?
    ("swap", rf"why (?:is (?:this|it) |use )?(?P<old>{_TERM}),? and not (?P<new>{_TERM})"),
    # replace `a` with `b`
    (
        "swap",
        r"(?:replac(?:e|ing)|swap(?:ping)?|chang(?:e|ing)|switch(?:ing)?|updat(?:e|ing)|correct|fix"
        r"|bump|convert|turn|set|increase|decrease|reduce|lower|raise) "
        rf"{_SUBJECT} (?:with|by|to|for|into):? {_NEW}",
    ),
    # use `b` instead of `a`
    (
        "swap",
        rf"(?:us(?:e|ing)|prefer|write|say|call|return|pass|throw|raise|log at|(?:{_MODAL} )?be"
        rf"|(?:this|it) {_MODAL} (?:be|use|say|read)|{_ASKING} (?:this|it) be|(?:did )?you meant?) "
        rf"{_NEW}(?: here)?,? \(?(?:instead of|rather than|in place of|over|not|and not) "
        rf"(?:using )?{_OLD}\)?",
    ),
    # `b`, not `a`
    (
        "swap",
        rf"(?:it'?s |it is )?(?P<new>{_TERM}),? (?:instead of|rather than|not) (?P<old>{_TERM})",
    ),
    # instead of `a`, use `b`
    (
        "swap",
        rf"(?:instead of|rather than) (?:using )?{_OLD},? (?:please |just |(?:we|you) "
        rf"(?:can|could|should) )?(?:use|write|say|call|do|try) {_NEW}",
    ),
    # avoid `a`, use `b`
    (
        "swap",
        rf"(?:don't|do not|avoid|never) (?:use |using )?{_OLD}(?: here)?[,;]? (?:- )?"
        rf"(?:please |just )?(?:use|prefer) {_NEW}",
    ),
    # `a` should be `b`
    (
        "swap",
        rf"{_SUBJECT} {_MODAL} (?:be (?:(?:replaced|changed|updated|simplified|shortened"
        rf"|(?:re)?written|spel(?:led|t)) ?(?:with|by|to|as)?)?|read|say|become):? ?{_NEW}",
    ),
    ("swap", rf"{_ASKING} {_SUBJECT} (?:not )?(?:just )?(?:be|read|say):? {_NEW}"),
    # a -> b, for one term and for several words
    ("swap", rf"(?P<old>{_TERM}?){ARROW}(?P<new>{_TERM})"),
    (
        "swap",
        rf"(?P<old>[^;:?!]{{0,60}}?\b(?P<last>\w{{1,20}})){ARROW}"
        r"(?P<new>[^;:?!>]{0,80}?\b(?P=last))(?=[.?!]*$)",
    ),
    ("swap", rf"(?P<old>{_PHRASE}){ARROW}(?P<new>{_PHRASE})(?=[.?!]*$|[,;]| \()"),
    # this should be `b`
    (
        "use",
        rf"(?:(?:(?:(?:this|it) )?(?:{_MODAL} )?(?:be|read|say)|(?:did |do )?you meant?"
        r"|(?:chang(?:e|ing)|simplify|rewrite|switch|replace|reword|update)(?: (?:it|this))? "
        rf"(?:to|with|as)|us(?:e|ing)|prefer|write|do|make (?:this|it))\b|{ARROW}):? ?{_NEW}",
    ),
    # remove this line
    (
        "remove",
        rf"(?:{_REMOVE}|no need (?:for|of)|(?:we |you )?(?:don't|do not) need) (?:{_IT}"
        rf"|(?:{_THE} )?(?:{_ADJECTIVE} ){{0,2}}(?:{_KIND} )?(?P<old>{_TERM})"
        rf"(?: (?P<where>{_THING}|prefix|suffix|part|qualifier))?)"
        r"(?: (?:from|on|in) (?:here|this line|the \w{1,12}))?",
    ),
    # this can go
    (
        "remove",
        rf"(?:{_SUBJECT} )??(?:{_MODAL} )?"
        r"(?:be (?:safely )?(?:removed|deleted|dropped|omitted)|go(?: away)?)",
    ),
    ("remove", rf"{_ASKING} {_SUBJECT} be (?:removed|deleted|dropped)"),
    # this is not needed
    (
        "remove",
        rf"(?:{_SUBJECT} (?:is|are|seems?|looks?) ?(?:now |also )?)?{_NEEDLESS}"
        r"(?=[.!?]*$|[,;] | here| -)",
    ),
    (
        "remove",
        rf"{_SUBJECT} (?:is never|(?:doesn't|does not) (?:seem|appear) to be) (?:used|needed)",
    ),
    # unused import
    (
        "remove",
        rf"(?:{_REMOVE}(?=[.!?]*$| please|,)|(?:unused|unnecessary|unneeded|redundant|duplicate"
        rf"|leftover|stray|extra) (?:{_ADJECTIVE} )?(?:(?P<thing>{_THING})|(?P<old>{MARK})))",
    ),
    # add `@Override` above
    (
        "insert",
        rf"(?:add(?:ing)?|insert|put|append|missing) (?:an? |the )?(?P<new>{MARK})(?: here)?"
        r"(?: (?P<where>before|after|above|below|at the end(?: of)?|to)"
        rf"(?: (?:this|the) line| this| it| {_OLD})?)?",
    ),
    # raise `ValueError` instead
    ("raise", rf"(?:raise|throw) {_NEW}"),
    # debug?
    ("use", r"(?:log (?:at|as) )?(?P<new>trace|debug|warn(?:ing)?)(?: level)?(?=[.!?]*$)"),
    # final?
    ("modify", rf"{_MODIFIER}(?=[.!?]*$| please| too| here| (?:is|would be) enough)"),
    # `b`?
    (
        "use",
        rf"(?P<new>{MARK})(?=[.!?]*$|,? (?:please|instead|maybe|perhaps)|, (?:no need|since|as) )",
    ),
    (
        "use",
        rf"(?P<new>{MARK}) (?:would be|is|seems) (?:better|clearer|simpler|cleaner|safer|enough"
        r"|more (?:appropriate|idiomatic|accurate|readable|suitable|precise))",
    ),
    # it's 2020 now
    (
        "date",
        r"(?:it'?s |it is |we're in |(?:(?:this|the year) )?(?:should )?be |(?:update|change|bump)"
        r"(?: the)?(?: copyright)?(?: year)? to )?(?P<where>20\d\d)"
        r"(?: now| already)?(?: [:;]-?\))?",
    ),
    # an example
    ("article", r"(?P<where>an? [a-z]{2,30})(?=[.*]?$)"),
    # whose
    ("reword", r"(?P<where>[a-z]{2,30}(?:'[a-z]{1,2})?)(?=[.*]?$)"),
)
"""Each action with a pattern, likeliest reading first."""
