"""What one sentence does: ask for a change, refuse one, ask for information, or just talk."""

import re
from enum import Enum

from models.revise.comment.markup import MARK
from models.revise.comment.vocabulary import FUNCTION_WORDS, LEAD


class Stance(Enum):
    REQUEST = "request"
    QUESTION = "question"
    APPROVAL = "approval"
    STATEMENT = "statement"
    RETRACTION = "retraction"


_ORDER = re.compile(
    rf"(?i)(?:^\W*(?:\d[.)] )?|[,;] |\b(?:and|then) ){LEAD}(?:directly |instead )?"
    r"(?:add|move|put|swap|use|change|make|remove|delete|drop|rename|replace|update|extract|end"
    r"|document|split|merge|wrap|pass|mention|handle) (?!(?:it|this) instead|sense|sure|of)"
)


def _pattern(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.I)


_NOT = (
    r"(?:do not|don'?t|never|not|no need to|no reason to|without|won'?t|wouldn'?t|shouldn'?t"
    r"|mustn'?t"
    r"|can'?t|cannot|avoid|against|no point(?: in)?|not worth|stop)"
)
_BETWEEN = (
    r"(?:(?:you|we|i|it|this|think|believe|see|should|would|need|have|want|to|be|get|ever|just"
    r"|really"
    rf"|actually|please|sure|safe|ok|a|good|idea|reason|any|necessary|bother|suggest"
    rf"|{MARK}) ){{0,6}}"
)
_EDITING = (
    r"(?:remov|delet|renam|chang|replac|inlin|mov|substitut)(?:e|ed|ing)|drop(?:ped|ping)?"
    r"|touch(?:ed|ing)?|swap(?:ped|ping)?|switch(?:ed|ing)?|get rid|fix(?:ed|ing)?"
    r"|(?:use|using) \S{1,80} (?:instead of|rather than)"
)
_REFUSAL = _pattern(
    # "Why not remove it?" and "can't we remove it?" do ask for the change.
    rf"(?<!why )(?<!we )(?<!you )\b{_NOT},? (?!we |you |this be |it be ){_BETWEEN}(?:{_EDITING})\b",
    rf"(?<!why )(?<!can )(?<!ould )\b(?:we|you) {_NOT} {_BETWEEN}(?:{_EDITING})\b",
    rf"(?<!not )(?<!n't )(?<!to )(?<!why )\b(?:keep|leave) (?:this|it|these|them|that|the|{MARK})"
    r"(?! (?:\w{1,20} )?(?:simple|short|consistent|private|sorted|out|in (?:mind|sync|one)))(?!\w)",
    r"\b(?:must|should|has to|needs to|can) (?:stay|remain|be kept)\b(?! (?:private|public|final))",
    r"\b(?:fine|ok|okay|good|correct|right) (?:as[ -]is|as it is|as written|the way it is|to keep)",
    r"\bno (?:changes?|action|rename|edit) (?:is |are )?(?:needed|required|necessary)",
    r"\b(?:not a|no|isn'?t a) typo\b|\bnothing to (?:change|fix|remove|do)\b",
    r"^(?:this|it|that|these|\S{1,80})(?: \w{1,20})?(?: is|'s| are) (?:still |actually |indeed )?"
    r"(?:needed|required|necessary|intentional|deliberate|not (?:redundant|unused|unnecessary))\b",
    r"\b(?:removing|deleting|dropping|renaming|changing|replacing|making|using) .{1,80}?"
    r"(?:(?:would|will|could|might) (?:break|fail|be (?:wrong|a mistake|worse|bad))|breaks"
    r"|is (?:wrong|a mistake|a bad idea|not (?:an option|possible|worth)))",
)
_CLAUSE_BREAK = re.compile(r"(;|,(?= )| [-–—]{1,2} | but | and just | instead,)")

_RETRACTION = _pattern(
    r"\bnever ?mind\b|\bnvm\b|\b(?:ignore|disregard|scratch) (?:that|me|my|this comment"
    r"|the above)\b",
    r"^i (?:was (?:going|about) to|had (?:meant|wanted) to|almost|nearly) ",
    r"\bjust kidding\b|\bon second thoughts?\b|^(?:actually|edit|update|wait)\W{1,3}(?:no"
    r"|don'?t)\b",
    r"\b(?:in|for|as) (?:a |an |the |some )?(?:follow[- ]?up|(?:separate|later|future|another|next)"
    r" (?:pr|mr|cl|patch|change|commit|pull request|release))\b",
    r"\bnot (?:in|for) this (?:pr|mr|cl|patch|pull request)\b|\bsome ?day\b|\bnot (?:now|yet)\W*$",
)
_PAST = (
    r"(?:renamed|removed|deleted|changed|replaced|fixed|dropped|added|made|moved|updated|addressed"
    r"|reverted|switched|done|resolved|applied|pushed|rebased|used|tried|checked|tested)"
)
_APPROVAL = _pattern(
    r"^\W{0,5}(?:(?:oh|ah|ok|okay|yes|yeah|yep|sure|right|very|really|so|wow|much)\W{1,3}){0,3}"
    r"(?:lgtm|sgtm|(?:ut)?ack|thanks?|thx|ty|nice(?:ly)?|great|cool|neat|awesome|perfect|excellent"
    r"|beautiful|love|good (?:catch|point|idea|call|job|work|find|choice|use|to|that|name|one)"
    r"|well (?:done|spotted)|agreed?|makes sense|i see|got it|understood|fair|will do|\+1|ship it"
    r"|sorry|my bad|glad|clever|kudos|approved?|looks? (?:good|great|fine|right|correct|ok)"
    r"|sounds good|works for me|i (?:really )?(?:like|love|agree|appreciate)|you'?re right)\b",
    r"^\W{0,5}(?:ok|okay|yes|yeah|yep|no|nope|sure|right|good|fine|indeed|exactly|lol|hm+"
    r"|interesting"
    r"|much better|noted|wow)\W*$",
    rf"^(?:ok\W{{1,3}})?(?:(?:i|we|i've|we've|i have|already|just|now|also) ){{0,3}}{_PAST}\b",
    r"^(?:i'll|i will|will|i'm going to) ",
    r"\b(?:is|are|looks?|seems?|reads?|'s) (?!an? )(?:\w{1,12} )?(?:fine|good|great|correct|nice"
    r"|perfect"
    r"|ok|okay|the right \w{1,12}|cleaner now|better now|clearer now)\b(?! to)",
)
_CONTRAST = _pattern(
    r"\b(?:but|however|though|although|except|please|should|could|maybe|nit|just|instead|let'?s"
    r"|can (?:you|we|be)|enough|too)\b|->|=>|(?:(?<!thanks )(?<!you )for|:) .{0,20}" + MARK + "$"
)
_INFORMATION = _pattern(
    r"^(?:(?:so|and|but|hmm|also|btw|just curious|curious|out of curiosity|question|q"
    r"|quick question"
    r"|for my (?:own )?understanding)\W{1,3}){0,2}(?:what(?! about| do you think| if we)"
    r"|how(?! about)"
    r"|when (?:is|does|do|would|will|did|can)|where|who|which|did|have you|has|was|were"
    r"|why(?! not| don't| can't| isn't| aren't)|(?:can|could|would) you (?:please )?"
    r"(?:explain|clarify|elaborate|tell|confirm|remind)|i wonder (?:why|how|what))\b"
)
_PROPOSAL = _pattern(
    r"\binstead\b|\brather than\b|\bnot (?:just|simply|use)\b|\b(?:you )?mean(?:t)? " + MARK,
    r"\b(?:redundant|unnecessary|unneeded|unused|leftover|duplicate[d]?|typo|better|simpler"
    r"|enough)\b",
    r"\b(?:doesn't|isn't|aren't|don't) .{0,60}\balready\b|\bmissing (?:an? |the )?(?:period|comma"
    r"|space|semi)",
    r"\b(?:why|reason) .{0,30}\b(?:cannot|can't|couldn't)\b|\bwe can just\b",
    r"\b(?:why|reason) .{0,60}\bnot\b",
    r"\byou (?:mean|intend) to (?:leave|commit|keep|check in|include)\b",
)
_YES_NO = _pattern(
    r"^(?:is|are|does|do|will|would|won't|doesn't|can (?:this|it|\S{1,80}) (?:ever|happen|fail"
    r"|overflow|throw|be (?:null|nil|none|empty|negative|called)))\b"
)
_DOUBT = _pattern(
    r"\b(?:need(?:ed|s)?|necessary|required|still|make (?:more )?sense|possible|mind|want|worth"
    r"|supposed|meant|consider|prefer|clearer|cleaner|easier|be (?:ok|good|nice|more)|have to)\b"
)
_REQUEST = _pattern(
    r"\b(?:should|shouldn'?t|shall|must|could|couldn'?t|can|can'?t|might|may|would|wouldn'?t|'d"
    r"|please|pls|plz|let'?s|lets|maybe|perhaps|probably|consider\w*|suggest\w*|recommend\w*"
    r"|prefer\w*"
    r"|better|instead|rather|nit\w*|minor|typos?|spelling|needs?|needed|ought|want|just|simply"
    r"|about"
    r"|missing|miss(?:ed)?|forgot\w*|wrong|incorrect\w*|redundant|unnecessar\w+|unneeded|unused"
    r"|useless"
    r"|extra|extraneous|superfluous|stray|leftovers?|left over|obsolete|outdated|stale|dead"
    r"|duplicat\w+"
    r"|necessary|required|no longer|any ?more|already|too|don'?t|do not|no|not|never|avoid|isn'?t"
    r"|aren'?t|doesn'?t|won'?t|ditto|same|again|likewise|mean[t]?|simpler|cleaner|clearer|enough"
    r"|pointless|implied|implicit|out of date|equivalent|statically|idea to|confusing|misleading"
    r"|weird|odd|bug|broken|deprecated|debug\w*|commented|indent\w*|white ?space"
    r"|format\w*|style|grammar|wording|naming|seems?|looks? like|think|try|have to|has to|why not"
    r"|more|less|shorter|easier|faster|safer|nicer|best|convention|usually|always|only"
    r"|sufficient|favou?r|prefix|suffix)\b",
    r"\b(?:use|remove|delete|drop|rename|replace|change|make|add|move|fix|put|call|return|set|mark"
    r"|swap|switch|inline|extract|simplify|revert|update|check|write|say|pass|throw|log|declare"
    r"|sort"
    r"|split|merge|combine|wrap|omit|skip|keep|leave|get rid|kill|lose|insert|include|import"
    r"|convert"
    r"|capitali[sz]e|reword|rephrase|negate|invert|define|initiali[sz]e|do|go with|name)\b",
    r"->|=>|→|⇒|➜",
    r"^(?:nit\W{1,3})?is (?:not )?(?:none|null)\W{0,3}$",
)
_SHORT_WORDS = 6
_DESCRIPTION = _pattern(r"\b(?:is|are|was|were|has|have|does|i|we)\b")
_NOTE = _pattern(
    r"^(?:fyi|for (?:the record|context|reference)|note to (?:self|reviewers?)|context)\b"
)


def without_refusals(sentence: str) -> tuple[str, bool]:
    """The sentence less its clauses that ask not to make a change, and whether it had any."""
    if not _REFUSAL.search(sentence):
        return sentence, False
    pieces = _CLAUSE_BREAK.split(sentence)
    clauses = [clause.strip() for clause in pieces[::2]]
    refused = [index for index, clause in enumerate(clauses) if _REFUSAL.search(clause)]
    if not refused:
        return "", True
    kept = [
        clause
        for index, clause in enumerate(clauses)
        if index not in refused and stance_of(clause) is Stance.REQUEST and " " in clause
    ]
    return ", ".join(kept), True


def stance_of(sentence: str) -> Stance:
    if _RETRACTION.search(sentence):
        return Stance.RETRACTION
    if _NOTE.match(sentence):
        return Stance.STATEMENT
    if _APPROVAL.search(sentence) and not _CONTRAST.search(sentence):
        return Stance.APPROVAL
    if _PROPOSAL.search(sentence) and not re.match(r"(?i)why (?:did|was|were|have)\b", sentence):
        return Stance.REQUEST
    if _INFORMATION.match(sentence) and not re.search(
        r"(?i)[,;] (?:please|can|could|just)", sentence
    ):
        return Stance.QUESTION
    if _YES_NO.match(sentence) and sentence.endswith("?") and not _DOUBT.search(sentence):
        return Stance.QUESTION
    if _REQUEST.search(sentence):
        return Stance.REQUEST
    words = re.findall(rf"[^\W\d]+|{MARK}", sentence.lower())
    terse = len(words) <= _SHORT_WORDS and not _DESCRIPTION.search(sentence)
    # Without English function words we cannot tell, and a language model may.
    foreign = sum(word in FUNCTION_WORDS for word in words) * 8 < len(words)
    if words and (terse or foreign or re.search(f": {MARK}", sentence)):
        return Stance.REQUEST
    return Stance.QUESTION if sentence.endswith("?") else Stance.STATEMENT


def orders_in(sentence: str) -> int:
    """How many things it tells the author to do, whether or not an operator can do them."""
    return len(_ORDER.findall(sentence))
