"""What one reply does to the request before it. A reply may carry several cues."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

MAX_READ = 2_000
"""A reply says what it does in its first lines, and the rest may be a pasted log."""
_WORDS_OF_A_LEAD_IN = 10


def _any(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE)


_NOT_OWN_WORDS = re.compile(
    r"^ {0,3}(`{3,}|~{3,}).*?(?:^ {0,3}\1|\Z)|<!--.*?(?:-->|\Z)|^ {0,3}>[^\n]*", re.M | re.S
)
_STRUCK = re.compile(r"\s*~~(?!~)[^~ ]* [^~]*~~(?P<rest>.*)", re.S)
_AFTERWORD = re.compile(r".*?\b(?:edit|update)[*_]{0,2}:(?P<rest>.*)", re.I | re.S)
_CODE = re.compile(r"`[^`\n]+`|\"[^\"\n]+\"|https?://\S+")
_MENTIONS = re.compile(r"^(?:\s*@[\w./\[\]-]+[,:]?)+")
_THUMBS_UP = re.compile(r"[👍👌💯✅]|:(?:\+1|thumbs_?up|ok_hand|100):")
_THUMBS_DOWN = re.compile(r"👎|:(?:-1|thumbs_?down):")

_NOISE = r"(?:a+h+a?|o+h+|h+m+|well|oops|whoops|sorry|so|hi|hey|wait|actually|lol)"
_START = rf"^[^\w+-]{{0,6}}(?:{_NOISE}\W{{1,4}}){{0,3}}"
_CLAUSE = r"(?:^\W{0,4}|[.!?,;:)\n] ?| - )"
_IT = r"(?:it|this|that|these|those|them|they|CODE)"
_EDITED = (
    r"(?:fixed|addressed|changed|removed|renamed|updated|deleted|dropped|added|replaced|moved"
    r"|corrected|reworded|rephrased|rewritten|rewrote|reverted|applied|resolved|refactored|switched"
    r"|implemented|reworked|modified|adjusted|amended)"
)

_DONE = _any(
    rf"{_CLAUSE}(?:(?:ok|okay|yes|and|but|so|now|all|both|just|also|already|thanks|it's|this is) )"
    rf"{{0,3}}(?:done|gone(?=\W*$)|{_EDITED})\b(?! ?\?| (?:by whom|is|are|means)\b)",
    rf"\b(?:i|we)(?:'ve| have)? (?:(?:just|now|already|also) )?(?:done|{_EDITED})\b"
    r"(?![^.]{0,60}\b(?:because|since|on purpose)\b)",
    r"\bpushed (?:a|the) (?:fix|change|update)\b",
    rf"\b(?:should be|is now|are now|has been|have been) (?:done|{_EDITED})"
    r"(?= now| in (?:the )?(?:latest|last|new|next|ps|patch ?set|[0-9a-f]{7})|\W*$)",
)
_RETRACTS = _any(
    r"\bnever ?mind\b|\bnvm\b|\bfalse alarm\b|\bmy (?:bad|mistake|fault|error)\b",
    r"(?<!not )(?<!n't )(?<!free to )\b(?:ignore|disregard|scratch|forget|strike|cancel|belay)"
    r" (?:about )?(?:me\b|my\b|what i\b|(?:the )?(?:above|previous|comment)"
    r"|(?:this|that|it)(?: one| comment| suggestion| remark| then)?(?=\s*(?:[.,;:!()-]|$"
    r"|(?:as|since|because) i\b|i\b)))",
    r"\b(?:comment|remark|suggestion) (?:should|can|may) (?:\w+ )?be (?:ignored|disregarded)\b",
    r"\b(?:outdated|obsolete|stale) comment\b|\bno longer (?:appl(?:ies|icable)|relevant|valid)\b",
    r"\b(?:a+h+a?|o+h+|ok|okay|now)\W{1,3}(?:now )?i (?:now )?(?:see|understand|get it)\b",
    r"\bi (?:see|understand|understood|get|got)(?: it| this| that| why)? now\b|(?-i:\bTIL\b)",
    rf"{_CLAUSE}(?:please |pls |just )?(?:ignore|disregard)\s*(?:[.,;:!]|$|(?:as|since)\b)",
    r"\b(?:withdraw|retract) my\b|\banswering my own question\b|\bchanged my mind\b",
    r"\bi(?:'m| am| got (?:it|that|this)) wrong\b(?<!if i'm wrong)(?<!if i am wrong)",
    r"\bi (?:take (?:it|that|this) back|withdraw|retract|stand corrected|spoke too soon"
    r"|was (?:wrong|mistaken|confused|looking at)|(?:had |must have )?mis(?:read|understood|took"
    r"|remembered|interpreted|sed (?:that|the|this|it))|overlooked|got confused"
    r"|(?:didn't|did not|hadn't) (?:see|notice|reali[sz]e))",
    r"\b(?:withdrawn|retracted|withdrawing|retracting|misread)\b",
    r"\bsorry for the (?:noise|confusion)\b|\bwrong (?:line|file|pr|place|thread|review)\W*$",
)
_KEEPS = _any(
    r"(?<!n't )(?<!not )(?<!why )(?<!if we )(?<!if you )(?<!need to )(?<!reason to )"
    rf"\b(?:keep|leave|keeping|leaving) (?:{_IT}|things|the (?:\w+ ){{0,2}}\w+(?= as\b| for now)"
    r"|the (?:current|existing|old|original)|as)(?!\w)"
    r"(?! (?:simple|short|consistent|out|in (?:mind|sync)|up to))",
    r"(?<!not )(?<!n't )\b(?:fine|ok|okay|good|correct|right|alright|better)"
    r" (?:as[ -]is|as it (?:is|stands)|as written|the way it is|(?:like )?this way|to keep"
    r"|to leave|for now|after all|then\W*$)",
    rf"\b{_IT}(?:'s| is| are) (?:actually |probably |all )?(?:fine|ok|okay|alright)\W*$",
    r"\b(?:current|existing) (?:\w+ ){0,2}(?:is|are|looks?|seems?) (?:fine|ok|okay|good|better"
    r"|preferr?ed)\b(?![^.]*\bbut\b)",
    r"\b(?:we|team) (?:\w+ )?agreed (?:\w+ly )?(?:to|on) (?:\w+ )?this\b",
    r"\b(?:can|should|must|has to|needs to|will) (?:stay|remain)\b",
    r"\bno (?:need to (?:change|fix|rename|remove|do|touch|update)|changes? (?:is |are )?"
    r"(?:needed|required|necessary))|\bnothing to (?:change|fix|do)\b",
    r"\b(?:don't|do not|let's not|shouldn't|should not) (?:bother|worry"
    rf"|(?:change|rename|remove|delete|drop|touch|do|apply) {_IT}(?!\w))",
    r"\b(?:can|could) (?:be \w+ed|be done|(?:do|fix|change) (?:it|this|that)) later\b",
    r"\bhold off\b|\bskip (?:this|that|it)(?: one)?(?: for now| then)?\s*(?:[.,;:!]|$)",
    r"^\W*(?:please|pls) (?:don't|do not)\s*(?:[.,;:!]|$)",
    r"\blet's not\W*$|\bnot worth\b|\bwon't ?fix\b|\bwontfix\b|\bfalse positive\b",
    r"\b(?:in|for|as|to|with) (?:a |an |the |some |my )?(?:follow[- ]?(?:up|on)"
    r"|(?:separate|later|future|another|different|subsequent|following|upcoming)"
    r" (?:pr|mr|cl|patch(?! ?set)|change|review|ticket|story|task|issue|pull request|release))",
    r"\bnot (?:in|for|part of|related to) this (?:pr|mr|cl|patch|change|commit|pull request)\b",
    r"\b(?:out of|outside|beyond|not in)(?: the| of)? scope\b",
)
_CLOSES = _any(
    rf"{_CLAUSE}(?:(?:i'm|i am|so) )?(?:resolving|closing|marking (?:\w+ ){{0,3}}resolved)"
    r"(?=\W*$|[.,;:!]| (?:this|it|old|the comment|comment|thread|as|for|to|since|because)\b)",
    r"\b(?:not|isn't) (?:that |very |so |really )?(?:important|a big deal|a must|critical)\b",
    r"\bno big(?:gie| deal)\b|\b(?:was|is|'s) (?:just|only) a (?:suggestion|thought|nit)\b",
    r"\b(?:don't|do not) (?:really )?(?:mind|care|insist|feel (?:\w+ ){0,3}strong)"
    r"|\bno strong (?:opinion|feeling|preference)|\b(?:fine|ok|okay) either way\b|\bnot now\b",
)
_DOUBTS = _any(
    r"(?:n't|\b(?:not|no|never|cannot|dont|doesnt|isnt))\b(?! (?:longer )?used\b)",
    r"\b(?:but|however|though|already|actually)\b",
    r"\b(?:is|are|'s) (?:always |still )?(?:right|correct|fine|ok|needed|required|used|valid)\b",
    r"^\W*(?:a+h+a?|o+h+|h+m+|oops|sorry|wait)\b",
)
_REBUTS = _any(
    r"\b(?:but|however|still|should|must|needs? to|have to|no longer|any ?more|wrong)\b",
    rf"{_START}(?:no|nope|not)\b",
)
_OBJECTS = _any(
    rf"{_START}(?:no(?! (?:problem|worries|objection|idea|harm|strong))(?=\W*$|[,.!;:]| -| it| we"
    r"| i\b| this| that| thanks| need)|nope|nah|nack|-1\b|not really|not quite|disagree)",
    r"\bi (?:\w+ly )?(?:disagree|don't (?:agree|think so|want to)|do not (?:agree|think so)"
    r"|won't|will not)\b",
    r"\b(?:i|we)(?:'d| would) (?:rather|prefer) (?:to )?not\b|\b(?:i|we)(?:'d| would)? prefer"
    r" (?:not\b|the (?:current|existing|old|original|explicit)|it (?:this way|as)|mine|my\b)",
    r"\b(?:i|we) (?:don't|do not) think (?:that )?(?:(?:we|i) (?:should|can|need|want)"
    rf"|{_IT}(?:'s| is| would| will)\b)",
    rf"(?:\b{_IT}(?:'s| is| are|'re| was)|^)(?: ?(?:still|actually|really|indeed|very much))?"
    r" ?(?:needed|required|necessary|intentional|intended|deliberate|on purpose|by design)\b(?!\?)",
    rf"\b(?:we|i) (?:still |do |actually |really )?need {_IT}(?!\w)(?![^.]*\?)",
    r"\b(?:is|are|was|were|'s) (?:\w+ ){0,2}(?:intentionally|deliberately|on purpose)\b",
    r"\b(?:i'm|i am) against\b|\bwon't do\b|\bno can do\b|^\W*(?:we|i) (?:can't|cannot)[,.:;]",
    rf"(?<!nothing )(?<!nothing else )(?<!nobody )(?<!no one )(?<!longer )(?<!n't )(?<!not )"
    rf"\b(?:needs|requires|rel(?:y|ies) on|depends? on) {_IT}\s*(?:[.,;:!]|$)",
    rf"^\W*{_IT}(?:'s| is| are|'re) (?:still |actually )?used (?:by|in|for|below|above)\b",
    r"\b(?:not a|isn't a|no) typo\b|\bnot (?:unused|redundant|possible|an option|applicable)\b",
    r"\b(?:can't|cannot|can not) (?:be )?(?:do|done|remov|renam|chang|delet|drop|us[e]|mak|made)",
    r"\b(?:would|will|that'd|it'd) (?:break|fail|not (?:work|compile|build))\b"
    r"|\b(?:won't|wouldn't|doesn't|does not|didn't) (?:work|compile|build)\b",
)
_ASSENTS = _any(
    rf"{_START}(?:yes|yeah|yea|yep|yup|sure|ok|okay|k\b|alright|all right|fine|agreed?|ack"
    r"|acknowledged"
    r"|indeed|exactly|correct|right|true|valid|confirmed|perfect|great|good|nice|better|deal|cool"
    r"|lgtm|sgtm|wfm|\+1|seconded|absolutely|definitely|even better|much better|go for it"
    r"|go ahead|do it|do that|ship it|why not\W*$|this\W*$|please\W*$|love it|like it)(?!\w)",
    r"\b(?:sounds|looks|seems) (?:good|great|fine|right|reasonable|better|ok)\b",
    r"\b(?:works|fine|ok|good) (?:for|by|with) me\b|\bi (?:agree|like (?:it|that|this))\b",
    r"\b(?:that|this|it)(?:'s| is| would be|'d be| will be) (?:much |a lot )?(?:good|great|fine"
    r"|better|clearer|perfect|ok|valid)\b|\b(?:that|either) (?:would )?works?\b",
    r"\blet's (?:do|go with) (?:that|it|this)\b|\bgood (?:catch|idea|find|call)\b",
    r"\b(?:bot|it|he|she|they)(?:'s| is| are) (?:right|correct)\b|\bworth (?:fixing|doing)\b",
    r"\bha(?:s|ve) a point\b|^\^+(?: this)?$",
)
_CONCEDES = _any(
    r"\bfair(?: enough| point)?\W*(?:$|[.,!])|\bfair (?:enough|point)\b|\bmakes? sense\b(?! to)",
    r"\bi see\b(?! (?:no|a|an|the|it|some))|\bgot it\b|\bgotcha\b|\bunderstood\b|\bi understand\b",
    r"\byou(?:'re| are) (?:\w+ly )?(?:right|correct)\b|\bgood (?:point|to know)\b|\bof course\b",
    r"\bthanks? (?:you )?for (?:the )?(?:expla|clarif|context|info|checking)",
    r"\b(?:that explains|point taken|convinced|i can live with|up to you|your call|as you wish)\b",
)
_ACKNOWLEDGES = _any(rf"{_START}(?:ack|acknowledged|noted|understood)\s*(?:[.!]|$)")
_THANKS = _any(rf"{_START}(?:thanks?|thank you|thx|ty|noted)\b")
_ACCEPTS = _any(
    rf"(?:(?:{_CLAUSE}|(?<!that )\b(?:i|we|and|so|ok|sure|yes) )will"
    r"|\b(?:i'll|we'll|going to|let me))"
    r" (?:\w+ )?(?:do|fix|change|remove|rename|update|add|drop|delete|address|move|replace|use|make"
    r"|correct)\b|\bon it\b|\bleft ?over\b|^\W*(?:wh)?oops\b"
)
_INSISTS = _any(
    r"\bplease (?:do|fix|apply|address|change)(?: (?:it|this|that|so))?(?: anyway| now)?"
    r"(?:\W*$|[.,;:] )",
    r"\b(?:fix|do|apply|address) (?:it|this|that),? (?:please|pls)\b|^\W*fix (?:it|this)\W*$",
    r"\banyway\b(?!,)|\bregardless\b|\bnevertheless\b|\bi insist\b|\ball the same\b",
    r"\b(?:i|we)(?:'d| would)? still (?:think|prefer|like|want|believe|rather|feel|suggest|see)\b",
    r"\b(?:not|isn't|wasn't|hasn't been) (?:yet )?(?:done|fixed|addressed|resolved|changed|removed)"
    r"\b|\bstill (?:there|here|present|todo|open|applies|stands|missing|wrong|not|needs? (?:to|fix)"
    r"|an issue|unresolved)\b",
    r"\byou (?:missed|forgot|overlooked) (?:this|it|that)\b|\b(?:don't|do not) see (?:the|any|this)"
    r" (?:change|fix|update)|\bforg[eo]t to push\b|^\W*(?:ping|bump|reopening)\b",
)
_CONTRASTS = _any(r"\b(?:but|however|though|although|except|unless|still|yet)\b")
_ORDERS = _any(
    r"\b(?:please|pls|plz|let's|lets|(?:can|could|would) (?:you|we)|(?:you|we) (?:should|could|can)"
    r"|should (?:be|go)|i(?:'d| would) (?:suggest|prefer|rather|just|use|call|go|say|remove|drop)"
    r"|i suggest|how about|what about|why not \w)\b",
    rf"{_CLAUSE}(?:(?:then|so|just|also|and|but|or|maybe|actually|ok|nit:?) ){{0,3}}"
    r"(?:remove|delete|drop|rename|replace|use|add|make|change|call|move|put|fix|inline|swap) ",
    r"\bs/[^/\n]+/|->|=>|→",
)
_CHANGES_MIND = _any(
    r"\b(?:actually|instead(?! of)|rather(?! than)|on second thoughts?|i meant?"
    r"|even better(?!\W*$)|better yet|in that case|correction)\b",
    rf"{_START}(?:(?:ok|okay|right|fine)\W{{1,3}})?(?:or|then)\b|\bthen\W*$",
)
_ADDS = _any(
    r"(?<!\bis )(?<!\bare )(?<!it's )\balso\b",
    r"\b(?:as well|in addition|additionally|while you're)\b|\btoo\W*$|^\W*and\b",
)

_KNOWN_BOTS = (
    r"copilot|claude|codex|coderabbit(?:ai)?|cursor(?:agent)?|gemini(?:-code-assist|-cli)?"
    r"|dependabot|renovate|sourcery-ai|devin(?:-ai-integration)?|greptile(?:ai|-apps)?|gitlabduo"
    r"|qodo(?:-merge)?|codiumai-agent|ellipsis-dev|openhands|mergify(?:io)?|bors|cubic-dev-ai"
)
_BOT_NAME = re.compile(rf"(?i:{_KNOWN_BOTS}|bot|bot[-_].*|.*[-_]bot|.*\[bot\])|.*[a-z]Bot")
_NAME = r"@([\w.-]*\w(?:\[bot\])?)"
_ADDRESSEE = re.compile(
    rf"^\W{{0,3}}?(?:(?:hey|hi|ok|yes|please|pls|cc)\W{{1,3}}?)?{_NAME}|[.?!] {_NAME}"
    rf"|(?<!\w){_NAME}\W{{0,3}}$",
    re.IGNORECASE | re.MULTILINE,
)
_OTHER_COMMAND = re.compile(r"^/(?:gemini|q|review|improve|implement|ask|describe)(?:\s|$)", re.M)


@dataclass(frozen=True)
class Reply:
    body: str

    @cached_property
    def text(self) -> str:
        """Its writer's own words: no quotation, and no block of code."""
        own = _NOT_OWN_WORDS.sub("", self.body[: 4 * MAX_READ].replace("\r\n", "\n"))
        return own.strip()[:MAX_READ].replace("’", "'")

    @cached_property
    def words(self) -> str:
        """`text` evenly spaced, without the names of those whom it addresses."""
        lines = (" ".join(line.split()) for line in _MENTIONS.sub("", self.text).split("\n"))
        return "\n".join(filter(None, lines))

    def is_for_another_bot(self, bots: Collection[str]) -> bool:
        """`bots` are the accounts that are known to be bots, beside those that look it."""
        prose = _CODE.sub("CODE", self.text)
        known = {name.lower().removesuffix("[bot]") for name in bots}
        names = (match[match.lastindex or 0] for match in _ADDRESSEE.finditer(prose))
        return bool(_OTHER_COMMAND.search(prose)) or any(
            "nitmend" not in name.lower() and (name.lower() in known or _BOT_NAME.fullmatch(name))
            for name in names
        )

    @property
    def says_done(self) -> bool:
        return self._has(_DONE)

    @property
    def retracts(self) -> bool:
        """It takes back its writer's own comment."""
        return self._has(_RETRACTS)

    @property
    def is_cancelled(self) -> bool:
        """Its writer has struck it out, or added "Edit: never mind"."""
        amended = _STRUCK.fullmatch(self.text) or _AFTERWORD.fullmatch(self.text)
        if not amended:
            return False
        rest = Reply(amended["rest"].strip("*_ \n"))
        if not rest.text:
            return amended.re is _STRUCK
        return (rest.retracts or rest.keeps) and not rest.orders

    @property
    def keeps(self) -> bool:
        """The code is to stay as it is, at least in this pull request."""
        return self._has(_KEEPS, outside_questions=True)

    @property
    def closes(self) -> bool:
        """From a reviewer: the matter can rest, whoever was right."""
        return self._has(_CLOSES, outside_questions=True)

    @property
    def doubts(self) -> bool:
        """It may speak against the comment before it. The weakest cue of all."""
        return self._has(_DOUBTS)

    @property
    def rebuts(self) -> bool:
        """It answers an argument with another."""
        return self._has(_REBUTS)

    @property
    def objects(self) -> bool:
        """It says no to the comment before it, whichever side that took."""
        return self._has(_OBJECTS, outside_questions=True)

    @property
    def assents(self) -> bool:
        """It says yes to the comment before it, with no reservation."""
        return (self._has(_ASSENTS) or self._has(_CONCEDES)) and not self.has_reservation

    @property
    def acknowledges(self) -> bool:
        """It takes note of what was said, which is less than a yes to a proposal."""
        return self._has(_ACKNOWLEDGES)

    @property
    def thanks(self) -> bool:
        return self._has(_THANKS) and not self.has_reservation

    @property
    def accepts(self) -> bool:
        """From the author: the change will be made."""
        brief = len(self._prose.split()) <= 6
        return self._has(_ACCEPTS) or (brief and (self.assents or self.thanks))

    @property
    def insists(self) -> bool:
        return self._has(_INSISTS)

    @property
    def orders(self) -> bool:
        """It is worded as a request, and not just as an argument for one."""
        return self._has(_ORDERS)

    @property
    def changes_mind(self) -> bool:
        return self._has(_CHANGES_MIND)

    @property
    def adds(self) -> bool:
        return self._has(_ADDS)

    @property
    def is_question(self) -> bool:
        return self._prose.rstrip(" :;-)(").endswith("?")

    @property
    def only_asks(self) -> bool:
        """A question, and not an argument that ends in one."""
        return self.is_question and len(self._statements.split()) <= _WORDS_OF_A_LEAD_IN

    @property
    def has_reservation(self) -> bool:
        return self._has(_CONTRASTS) or self.is_question

    def _has(self, cue: re.Pattern[str], *, outside_questions: bool = False) -> bool:
        return bool(cue.search(self._statements if outside_questions else self._prose))

    @cached_property
    def _prose(self) -> str:
        prose = _CODE.sub("CODE", self.words)
        return _THUMBS_DOWN.sub("-1", _THUMBS_UP.sub("+1", prose))

    @cached_property
    def _statements(self) -> str:
        sentences = re.split(r"(?<=[.!?])\s+|\n", self._prose)
        return " ".join(sentence for sentence in sentences if not sentence.endswith("?"))
