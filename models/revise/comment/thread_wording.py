"""One self-contained comment for a request that is spread over replies."""

import re

from rapidfuzz import fuzz

from models.revise.comment.thread_replies import Reply

_QUOTED = r"`[^`\n]+`|\"[^\"\n]+\"|'[^'\s]+'"
_TEXT = rf"(?P<text>{_QUOTED}|[\w$](?:[\w$.:-]*[\w$])?(?:\([^()\n]{{0,60}}\))?)"
_LEAD_IN = (
    r"(?:(?:a+h+|o+h+|h+m+|ok|okay|fine|right|yes|yeah|no|sure|true|fair(?: enough)?|good point"
    r"|agreed?|sorry|oops|well|actually|wait|so|then|or|and|but|just|even better|better yet"
    r"|on second thoughts?|on reflection|in that case|better|e\.g|for example|something like"
    r"|(?:scratch|ignore|forget) that|not `[^`\n]{1,80}`,?)(?!\w)\W{1,4}?){0,4}"
)
_OFFERING = (
    r"(?:(?:how|what) about|maybe|perhaps|(?:let's|lets|i'd|i would|i'll|i (?:can|could)"
    r"|we (?:can|could)|(?:can|could|shall|should) (?:i|we|you)|please)? ?(?:just |rather )?"
    r"(?:go (?:with|for)|use|say|try|make (?:it|that)|(?:call|name) (?:it|this|that)"
    r"|(?:rename|change)(?: it| this| that)? to|prefer|suggest|propose)|i meant?|(?:do|did) you"
    r" mean|you mean|would|is|does|(?:it|that) should (?:be|have been)|why not)"
)
_TRAILING = (
    r"(?:,? (?:then|instead|maybe|perhaps|please|here|it is|works?|do|(?:be |is |would be |reads )?"
    r"(?:ok|okay|fine|better|clearer|good)(?: than \S+)?|(?:for|with) (?:you|me)))*"
)
_BARE_OFFER = re.compile(
    rf"{_LEAD_IN}(?P<verb>(?:{_OFFERING}:? (?:just |simply )?){{0,2}}){_TEXT}(?P<tail>{_TRAILING})"
    r"(?P<end>[\s.!?]*(?:[,;(].*| (?:as|since|because|like|to match) .*)?)",
    re.IGNORECASE,
)
_CORRECTION = re.compile(r"\*(\w+)|(\w+)\*")
_MISSPELT = 60
"""How alike, of 100, a starred word must be to the text that it corrects."""
_CODE_LIKE = re.compile(r"[`\"'_\d(]|[a-z][A-Z]|\w[.-]\w")
_NOT_A_NAME = re.compile(
    r"it|this|that|these|them|both|either|neither|not?|yes|so|now|later|here|there|one|you|me|done"
    r"|ok|okay|fine|good|great|right|sure|thanks|again|too|is|do|does|why|what|then|agreed?|well"
    r"|better|rather|needed|something|nothing|instead|please|maybe|correct|true|really|ack|fixed|\w+ing",
    re.IGNORECASE,
)
_EARLIER_OFFERS = (
    re.compile(r"\bs/[^/\n]+/(?P<text>[^/\n]+)"),
    re.compile(rf"(?:->|=>|→) ?{_TEXT}"),
    re.compile(rf"\b(?:renam|chang|replac)\w+ [^\n]{{0,80}}?\b(?:to|with|by|as) {_TEXT}", re.I),
    re.compile(
        r"\b(?:use|(?:call|name) (?:it|this)|should be|about|maybe|prefer|mean)"
        rf" (?P<text>{_QUOTED})",
        re.IGNORECASE,
    ),
    re.compile(rf"^(?:nit\W+)?{_TEXT}\??$", re.IGNORECASE),
)
_ABOUT_A_NAME = re.compile(
    r"\b(?:(?:re)?nam(?:e|es|ed|ing)|call(?:ed)? (?:it|this)|called|cryptic|descriptive|meaningful"
    r"|abbreviat\w+|stands? for|(?:single|one)[- ](?:letter|char\w*))\b",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*")
_VERBS = r"remov|delet|renam|replac|chang|mak|mov|us|inlin|dropp?|add|call|mark|switch"
_PROPOSES_EDIT = re.compile(
    r"\b(?:(?:shall|should|can|could|may) (?:i|we)|(?:i|we) (?:can|could|might)|i'll|i will"
    r"|(?:how|what) about(?: i| we)?|what if (?:i|we)|(?:want|like) me to|happy to|ok to)"
    rf" (?:(?:just|also|simply) )?(?P<stem>{_VERBS})(?:e|ing)?(?P<rest> [^\n]+)",
    re.IGNORECASE,
)
_CONDITION = re.compile(r",? (?:if you|if that|if it|then\W*$|instead\W*$).*|[\s.?!]+$", re.I)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)\s+|\n")
_PREFERS = re.compile(r"\b(?:better|clearer|prefer\w*|instead|rather|or)\b", re.IGNORECASE)
_BLOCK = re.compile(r"^ {0,3}```.*?^ {0,3}```", re.MULTILINE | re.DOTALL)
_INTRODUCES_BLOCK = re.compile(r"\b(?:(?:how|what) about|something like|maybe|like this)\b", re.I)


def alternative_in(reply: Reply, earlier: str) -> str | None:
    """The text that a reply puts forward with no word of where it goes: "ok, `amount` then"."""
    if correction := _CORRECTION.fullmatch(reply.words):
        word = correction[1] or correction[2]
        return word if fuzz.ratio(word, offered_in(earlier) or "") >= _MISSPELT else None
    for sentence in _SENTENCE_END.split(reply.words):
        match = _BARE_OFFER.fullmatch(sentence) or _offer_after_a_reason(sentence)
        if not match:
            continue
        text, cued = match["text"], bool(match["verb"] or "then" in match["tail"].lower())
        alone = not match["end"].strip(" .!?")
        if (_CODE_LIKE.search(text) and (cued or alone)) or (
            cued and alone and not _NOT_A_NAME.fullmatch(text)
        ):
            return _unquoted(text)
    return None


def offered_in(comment: str) -> str | None:
    """The new text that a whole request names."""
    match = _offer_in(comment)
    return _unquoted(match["text"]) if match else None


def names_other_text(reply: Reply, request: str) -> bool:
    """Whether a reply that is otherwise unclear seems to prefer a text that the request lacks."""
    others = (name for name in re.findall(r"`([^`\n]+)`", reply.words) if name not in request)
    return bool(offered_in(request) and _PREFERS.search(reply.words) and any(others))


def with_alternative(earlier: str, alternative: str, reply: Reply) -> str:
    """The earlier comment, as if it had asked for the alternative."""
    earlier = Reply(earlier).text
    if match := _offer_in(earlier):
        bare = match.re is _EARLIER_OFFERS[0]
        new = alternative if bare else f"`{alternative}`"
        # What followed argued for the old text.
        rest = _SENTENCE_END.split(earlier[match.end("text") :])[0]
        return earlier[: match.start("text")] + new + rest
    about_a_name = _ABOUT_A_NAME.search(f"{earlier}\n{reply.words}")
    if about_a_name and _IDENTIFIER.fullmatch(alternative):
        named = {name for name in re.findall(r"`([\w$]+)`", earlier) if name != alternative}
        subject = f"`{named.pop()}`" if len(named) == 1 else "this"
        return f"Rename {subject} to `{alternative}`."
    return f"Use `{alternative}`."


def proposal_in(reply: Reply, earlier: str) -> str | None:
    """What a reply offers to do, worded as a request for it."""
    if alternative := alternative_in(reply, earlier):
        return with_alternative(earlier, alternative, reply)
    for sentence in _SENTENCE_END.split(reply.words):
        if match := _PROPOSES_EDIT.search(sentence):
            return f"{_imperative(match['stem'])}{_CONDITION.sub('', match['rest'])}."
    if _INTRODUCES_BLOCK.search(reply.words) and (block := _BLOCK.search(reply.body)):
        return f"Change this to:\n{block[0]}"
    return None


def _offer_after_a_reason(sentence: str) -> re.Match[str] | None:
    """As in "that one is taken, can I use `amount`?"."""
    match = _BARE_OFFER.fullmatch(sentence.rpartition(", ")[2])
    return match if match and match["verb"] else None


def _offer_in(comment: str) -> re.Match[str] | None:
    word = Reply(comment)
    if " " not in comment and "`" not in comment and (word.assents or word.insists):
        return None
    return next(filter(None, (pattern.search(comment) for pattern in _EARLIER_OFFERS)), None)


def _imperative(stem: str) -> str:
    stem = stem.lower().replace("dropp", "drop")
    whole = stem in ("drop", "add", "call", "mark", "switch")
    return (stem if whole else f"{stem}e").capitalize()


def _unquoted(text: str) -> str:
    return text[1:-1] if text[0] in "`\"'" and text[0] == text[-1] else text
