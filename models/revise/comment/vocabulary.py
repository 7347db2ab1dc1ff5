"""The words of review talk that more than one part of the reader needs."""

from models.revise.comment.markup import MARK


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = words(
    "a an the this that these those it its they them we you i he she our your my is are was were "
    "be been being do does did have has had can could should would will may might must not no "
    "of to in on at by for with from as into about and or but if so than then there here also too "
    "just only maybe perhaps please pls nit use using instead what why how which when where same "
    "better more less some any all other like something well very s t d ll m re ve again now think"
)
LABEL = (
    r"(?:\(?(?:(?:super|tiny|small|minor|very|style|naming|another|one more|legacy|optional)"
    r"[ -]?){0,2}(?:nit(?:[ -]?pick(?:ing|y)?|s)?|minor|style|naming|suggestions?|optional|typos?"
    r"|spelling|grammar|wording|cosmetic|trivial|issue|chore|polish|n\.?b|non[ -]?blocking|legacy"
    r"|in passing|a11y)(?: \([\w ,-]{1,30}\))?\)?|[EWF]\d{3}|\[(?:nit|minor|optional|style)\w*\])"
)
"""How much a comment matters, as said before it."""
LEAD = (
    rf"(?:(?:{LABEL}|please|pls|plz|kindly|maybe|may be|perhaps|probably|just|simply|also|and|then"
    r"|but|so|or|now|hm+|oh|oops|ok|btw|imo|imho|actually|again|here|same here|ditto|better|rather"
    r"|really|(?:can|could|would|will|should|shall|can't|cannot|couldn't|shouldn't|why don't"
    r"|why can't) (?:you|we|u)(?: not)?|let'?s|let us"
    r"|(?:i )?(?:think|believe|guess|feel|reckon|suppose)(?: that)?"
    r"|(?:i|we)(?:'d| would)?(?: (?:rather|prefer|suggest|recommend|propose|like)(?: to| we| you)?)"
    r"|i'd|i would|(?:you|we|u)(?:'ll|'d)?(?: (?:probably|also|really|may|might|will))? (?:should"
    r"|could|can|must|may|might|need to|have to|want to|ought to)|should|could|can|must|needs? to"
    r"|(?:how|what) about|why not|consider|suggest(?: to)?|recommend|(?:would you |do you )?mind"
    r"|try(?: to)?|(?:it(?:'d|'s| is| would| might| may)? |would |might |may )?(?:be |it be )?"
    r"(?:better|good|nice|best|clearer|cleaner|great|safe|possible|ok|fine) (?:to|if (?:you|we))"
    r"|(?:might be )?worth|(?:do not|don't) forget to|remember to|be sure to|feel free to"
    r"|go ahead and|is it possible to|what do you think (?:about|of)|wdyt (?:about|of)"
    r"|for \w{1,15}(?:'s sake)?|while you're at it|(?:it )?(?:looks|seems)(?: like| that)?)"
    r"(?![\w'])[ ,:;.!-]{0,4}){0,8}+"
)
"""The politeness and hedging that may come before an instruction."""
FILLER = (
    r"(?:,? (?:here|please|pls|instead|too|as well|also|now|again|then|maybe|perhaps|everywhere"
    r"|throughout|entirely|completely|altogether|right|no|wdyt|thanks|i think|imo"
    r"|any ?more|directly"
    r"|and (?:below|above|elsewhere)|(?:on|in) this (?:line|function|method|file|case|loop|block)"
    r"|before merging)\b){0,4}+"
)
"""What may follow an instruction without changing it."""
REASON = (
    r"(?: [-–—]{1,2} |[;,] | \(|[.:]{1,3} | (?:because|since|as|so|which|given|per"
    r"|now that|but|like"
    r"|similar|otherwise|for (?:consistency|clarity|readability|example|better|the same|now)"
    r"|to (?:be|make|match|avoid|keep|\w{1,12} (?:the|with)))\b)"
)
"""Where an instruction stops and its grounds start."""
ARROW = r" ?(?:-{1,4}>{1,2}|={1,3}>|→|⇒|➜|⟶) ?"
MODAL = (
    r"(?:should|could|can|must|may|might|needs? to|has to|have to|ought to)"
    r"(?: (?:probably|also|just|really|now|all|both|safely|simply|maybe|perhaps|rather"
    r"|likely)){0,2}"
)
TERM = rf"(?:{MARK}|[^\s,;:?!()]{{0,80}}[^\s,;:?!.()])"
MODIFIER = (
    r"(?:package[ -](?:private|protected|local|visible)|public|private|protected|internal|final"
    r"|static|constexpr|const|readonly|volatile|synchronized|transient|abstract|virtual|override"
    r"|sealed|async|inline|explicit|noexcept|unsigned|mut|local)(?![\w-])"
)
