"""The ways in which reviewers word an instruction, as patterns over a sentence with marks.

`old` is a noun phrase for what changes, and `new` is what is offered. Where a phrasing has a
subject, that is the start of its clause, and stands for `old`.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from models.revise.comment.intents import Action
from models.revise.comment.markup import MARK
from models.revise.comment.vocabulary import ARROW, FILLER, MODAL, MODIFIER, REASON, TERM


@dataclass(frozen=True)
class Phrasing:
    name: str
    action: Action
    trigger: str
    """A quick pattern without which the whole one cannot match."""
    pattern: str
    subject: bool = False
    offers: str = ""
    """What it offers, where it has no `new`."""
    doubts: bool = False
    """It only wonders whether the change should be made."""

    @cached_property
    def compiled(self) -> tuple[re.Pattern[str], re.Pattern[str]]:
        whole = rf"(?<![\w'-])(?:{self.pattern})" if self.pattern[0] != "^" else self.pattern
        return re.compile(self.trigger, re.I), re.compile(whole, re.I)


_END = rf"(?={FILLER}(?:[ .?!]*$|{REASON}| and |\? ))"
_WORDS = r"[^,;?!]{1,120}?"
_OLD = rf"(?P<old>{_WORDS})"
_NEW = (
    r"(?: ?:| -+(?= ))? ?(?:(?:just|simply|something like|e\.g\.?|say|like|the word|the name"
    r"|the constant)[,:]? )*"
    rf"(?P<new>(?:(?:an?|the) )?{MARK}(?= (?:[a-z]|$))|.{{1,300}}?{_END})"
)
_ASKS = r"(?:should|could|can|shouldn'?t|couldn'?t|can'?t|cannot|would|might)"
_REMOVE = (
    r"(?:remov(?:e|ing)|delet(?:e|ing)|drop(?:ping)?|get(?:ting)? rid of|kill|omit|rm|ditch|lose"
    r"|strip|take out|skip|eliminate|leave out)"
)
_REMOVED = r"(?:be (?:safely )?(?:removed|deleted|dropped|omitted|skipped|cleaned up)|go(?: away)?)"
_PARTICIPLE = (
    r" (?:safely )?(?:removed|deleted|dropped|omitted|skipped|cleaned|moved|added|done|fixed|made"
    r"|used|called|kept|reverted|handled|checked|inlined|extracted|merged|avoided|defined|able)\b"
)
_NEEDLESS = (
    r"(?:(?:not|no longer|never|no more) (?:really |even |actually |strictly |being )?"
    r"(?:needed|necessary|required|used|useful|relevant)|redundant|unnecessary|unneeded|unused"
    r"|superfluous|useless|pointless|obsolete|dead code|(?:a )?left ?overs?|(?:a )?duplicate[d]?)"
)
_MODIFIERS = (
    rf"(?:an? )?(?P<new>(?:{MODIFIER}|{MARK}(?! {MODIFIER}))(?:(?: and | |, |/){MODIFIER}){{0,2}})"
)
_MADE = r"(?:(?:made|marked|declared) )?(?:as )?"
_STYLE = (
    r"(?P<new>(?:upper|screaming)[ _-]?snake[_ -]?case|snake[_ -]?case|(?:lower ?)?camel[ -]?case"
    r"|pascal ?case|sentence case|title case|all[ -]caps|(?:all )?(?:upper|lower)[ -]?case"
    r"|(?:single|double)[ -]?quot(?:es?|ed)|capitali[sz](?:ed?|ation)|caps|capitals?"
    r"|small(?: letters?| case))"
)
_SIGN = r"semi(?:[ -]?colon)?|(?:trailing )?comma|period|full ?stop|dot|colon"
_BLANK = r"(?:blank|empty|new) ?line|line (?:space|gap|break)"
_PLACE = r"(?P<place>before|after|above|below|between|around|at (?:the )?end(?: of)?|in front of)"
_ADD = r"(?:add(?:ing)?|insert|put|give|leave|needs?|miss(?:ing|ed)|forgot|append|should be|have)"

A = Action
# fmt: off
PHRASINGS = (
    Phrasing("typo", A.RESPELL, r"typo|spel|\bsp\b",
             r"(?:typos?|spelling|misspel\w+|mis-spel\w+|spelt|spelled|spell ?check|sp)\b"
             rf"(?: (?:mistake|error))?(?: in| here| on| of)?[:,.!]?(?: -+)?"
             rf"(?: (?:the word )?\(?(?P<old>{TERM}(?:, [a-z]{{4,}}(?=[,.]|$)){{0,3}}){_END})?"),
    Phrasing("trailing-space", A.RESPACE, r"ailin|aill|end of|\bws\b",
             r"tr?aill?ing (?:white ?)?(?:spaces?|tabs?|blanks?|ws)|^ws\b"
             r"|(?:white ?)?spaces? at (?:the )?end", offers="trailing"),
    Phrasing("use-tabs", A.RESPACE, r"tab",
             r"(?:use|with|by|to|be|need|we indent with) tabs?\b(?! instead of tab)"
             r"|tabs?,? (?:instead of|not|rather than) spaces|mixed (?:tabs|spaces)"
             r"|(?<!use )spaces instead of tabs", offers="tabs"),
    Phrasing("use-spaces", A.RESPACE, r"spaces|tab",
             r"(?:use|with|by|to) (?:\d |four )?spaces\b(?! (?:around|after|before|between))"
             r"|spaces,? (?:instead of|not|rather than) tabs?|no tabs|^tabs?\W*$", offers="spaces"),
    Phrasing("add-blank", A.RESPACE, r"line",
             rf"(?:{_ADD} (?:an? |one |1 |the )?(?:missing |extra )?(?:{_BLANK})"
             rf"|(?:{_BLANK})(?: is)?(?: missing| needed|(?= (?:before|after|above|between))))"
             rf"(?! at)(?: here)?(?: {_PLACE}(?: (?:this|it)(?: line)?{_END})?)?",
             offers="blank line"),
    Phrasing("add-space", A.RESPACE, r"space|blank",
             rf"(?:{_ADD} (?:an? |one |the )?(?:missing )?(?:(?:white ?)?spaces?|blank(?! line))"
             r"|(?<!no )(?<!extra )(?<!remove )(?<!the )spaces?(?: is)?(?: missing| needed"
             rf"|(?= (?:before|after|around|between))))(?: here)?(?: {_PLACE} {_OLD}{_END})?",
             offers="space"),
    Phrasing("odd-space", A.RESPACE, r"space|line|blank",
             rf"^(?:white ?spaces?|spaces?|spacing|{_BLANK})s?(?: (?:issue|error|problem)s?)?\W*$"
             r"|(?:fix|check) (?:the )?white ?spaces?|(?:single|double|two|too many) spaces?\b"
             r"(?! (?:after|before|between))|white ?space (?:issue|error|change|damage)",
             offers="tidy"),
    Phrasing("indent", A.RESPACE, r"indent|align",
             r"(?:mis|un)?(?:indent\w*|align\w*(?! (?:\w+ )?(?:names?|with|to)\b))",
             offers="indentation"),
    Phrasing("join", A.RESPACE, r"line",
             r"(?:on|in|into|to|fits? (?:on|in)) (?:one|1|a single|single|(?:the )?same"
             r"|the previous) line", offers="join"),
    Phrasing("add-sign", A.INSERT, r"semi|colon|comma|period|stop|dot",
             rf"(?:(?:{_ADD}|end (?:\w+ ){{0,2}}with|use) (?:an? |the )?(?:missing "
             r"|final |ending )?"
             rf"|^|(?=(?:{_SIGN}) (?:is )?(?:missing|at|after|before)))(?P<new>{_SIGN})s?\b"
             rf"(?: is)?(?: missing)?(?: here)?(?: {_PLACE}(?: {_OLD}{_END})?)?"),
    Phrasing("letter", A.RESTYLE, r"capital|case|small",
             r"(?P<new>capital(?:i[sz]e)?|(?:upper|lower)[ -]?case|small)(?: letter| the)? "
             rf"(?P<letter>[a-z]\b(?! [a-z]{{4}})|{MARK})(?![\w'])"),
    Phrasing("capital-letter", A.RESTYLE, r"capital|case",
             r"(?:(?:start|begin)s? (?:\w+ ){0,2}(?:with|in) (?:an? )?(?:capital|upper[ -]?case)"
             r"|capitali[sz]e (?:the )?first|first (?:letter|word) (?:\w+ ){0,3}(?:capital|upper))",
             offers="capitalised"),
    Phrasing("no-capital", A.RESTYLE, r"capital|case|caps",
             r"(?:(?:shouldn'?t|should not|don'?t|do not|no need to|no need for|no) (?:be "
             r"|start with "
             r"an? )?(?:capital\w*|caps|upper[ -]?case)|(?:start|begin)s? with (?:an? )?(?:lower"
             r"[ -]?case|small))", offers="lower case"),
    Phrasing("style", A.RESTYLE, r"case|caps|quot|capital|small",
             rf"(?:{MODAL} (?:be|use) (?:in )?|(?:we )?use |in |to |^){_STYLE}\b(?! letter of)"
             rf"(?:(?: letters?)?(?: for)? (?P<old>{MARK}|\w+(?: \w+)?){_END})?", subject=True),
    Phrasing("make-modifier", A.ADD_MODIFIER, r"mak|mark|declar",
             rf"(?:mak(?:e|ing)|mark(?:ing)?|declar(?:e|ing)) (?:{_OLD} )??(?:as "
             rf"|be )?{_MODIFIERS}"),
    Phrasing("to-modifier", A.ADD_MODIFIER, r"\b(?:to|as)\b",
             r"(?:set|(?:be )?(?:chang|reduc|restrict|lower)(?:e|ed|ing)?)(?: it| this)?"
             rf"(?: (?:the )?(?:visibility|access|scope))? (?:to|as) {_MODIFIERS}"
             rf"(?: (?:access|visibility|scope))?{_END}", subject=True),
    Phrasing("default-access", A.ADD_MODIFIER, r"default|package",
             r"(?:use |be )?(?:default|package)(?: level)? (?:access|visibility|scope)"
             rf"(?: (?:is enough|suffices|would do))?{_END}", offers="package-private"),
    Phrasing("no-modifier", A.DROP_MODIFIER, r"n't|not|no |why",
             r"(?:(?:should|must|need)(?: not|n't)|(?:does|do)(?: not|n't) (?:need|have) to"
             rf"|no need to|no reason to)(?: be| make (?:it|this))? {_MODIFIERS}", subject=True),
    Phrasing("why-modifier", A.DROP_MODIFIER, r"why|need",
             rf"(?:why (?:(?:is|are|make) (?:\w+ ){{1,2}})?|need to be ){_MODIFIERS}(?= ?\?)",
             doubts=True),
    Phrasing("be-modifier", A.ADD_MODIFIER, r"\bbe",
             rf"(?:{MODAL} |{_ASKS} (?:\S+ ){{1,3}}?)(?:be|become) {_MADE}{_MODIFIERS}",
             subject=True),
    Phrasing("add-modifier", A.ADD_MODIFIER, MODIFIER + "|" + MARK,
             rf"(?:add(?:ing)?|missing|needs|use|why not|^)(?: the)? ?{_MODIFIERS}"
             r"(?: (?:keyword|modifier|method|field))?(?: (?:is|would be) (?:enough|fine|missing))?"
             rf"{_END}"),
    Phrasing("move-import", A.MOVE, r"import",
             r"imports? (?:\S+ ){0,4}?(?:to|at|on) (?:the )?(?:top|module level)", offers=""),
    Phrasing("rename", A.RENAME, r"nam",
             rf"re-?nam(?:e|ing):? (?:{_OLD} ?)??(?:(?:to|as|into)\b|{ARROW}){_NEW}"),
    Phrasing("and-rename", A.RENAME, r"\brenam",
             rf"(?:and|,) (?P<old>{MARK}) (?:to|as) (?P<new>{MARK})"),
    Phrasing("be-named", A.RENAME, r"named|called",
             rf"(?:{MODAL} |{_ASKS} (?P<old>\S+(?: \S+){{0,2}}?) )be (?:renamed(?: to| as)?|called"
             rf"|named){_NEW}",
             subject=True),
    Phrasing("call-it", A.RENAME, r"call|nam",
             r"(?:call(?:ing)?|nam(?:e|ing)) (?P<old>(?:this|the|that) (?:variable|method|function"
             rf"|field|param\w*|class|one)|this|it|that|{MARK})(?: as)?{_NEW}"),
    Phrasing("better-name", A.RENAME, r"name",
             rf"(?:an? (?:better|clearer|good) )?name(?: for {_OLD})?(?: (?:would|might|could"
             r"|should|can) be| is|[,:]? \(?(?:like"
             rf"|such as|e\.g\.?|maybe|perhaps|something like|to)[,:]?|:){_NEW}"),
    Phrasing("as-name", A.RENAME, r"name",
             rf"(?P<new>{TERM}) (?:would be|might be|could be|may be|is) an? (?:better|clearer"
             r"|good|more \w+) name"),
    Phrasing("replace", A.REPLACE, r"repla|swap|chang|switch|updat|correct|fix|bump|set|word|turn",
             r"(?:replac(?:e|ing)|swap|chang(?:e|ing)|switch|updat(?:e|ing)|correct|fix|bump"
             rf"|reword|turn|set) {_OLD} (?:with|by|to|for|into|as)\b{_NEW}"),
    Phrasing("instead-first", A.REPLACE, r"instead of|rather than",
             rf"^(?:\w+\W+){{0,2}}?(?:instead of|rather than) (?:using )?{_OLD},? (?:please |just "
             r"|maybe |(?:we|you) (?:can|could|should) |(?:can|could) (?:we|you) |i'd )*"
             rf"(?:use|write|say|call|do|try){_NEW}"),
    Phrasing("prefer", A.REPLACE, r"prefer", rf"prefer (?P<new>{MARK}) to (?P<old>{MARK})"),
    Phrasing("instead", A.REPLACE, r"instead of|rather than|place of|not |over ",
             r"(?:(?:us(?:e|ing)|prefer|write|say|call|return|pass|throw|raise|be|meant?|about) "
             rf"(?P<new>{_WORDS})|(?P<also>{TERM}))(?: here)?,? \(?(?:instead of|rather than"
             rf"|in place of|and not|not|(?<={MARK} )over) (?:using )?{_OLD}\)?{_END}"),
    Phrasing("avoid", A.REPLACE, r"avoid|don'?t|do not|never|deprecated",
             rf"(?:(?:(?:don'?t|do not|never) use|avoid(?: using)?) {_OLD}|(?P<also_old>{TERM}) is "
             r"deprecated)(?: here)?(?:[,;.]? (?:- )?(?:please |just )?(?:use|prefer)"
             rf"|(?=: {MARK})){_NEW}"),
    Phrasing("should-be", A.REPLACE, r"be|read|say",
             rf"{MODAL} (?:be(?: (?:replaced|changed|updated|simplified|shortened|(?:re)?written"
             rf"|spel(?:led|t)|set|reworded)(?: (?:with|by|to|as))?)?|read|say|become)\b"
             rf"(?!{_PARTICIPLE}){_NEW}",
             subject=True),
    Phrasing("should-it-be", A.REPLACE, r"be|read|say",
             rf"{_ASKS} (?!be){_OLD} (?:not )?(?:just |rather )?(?:be(?: (?:replaced|changed"
             rf"|simplified) (?:with|by|to))?|read|say)\b(?!{_PARTICIPLE}){_NEW}"),
    Phrasing("arrow", A.REPLACE, ARROW,
             rf"^(?:.*?(?:[:;,.] |\s-\s))?(?P<old>(?:(?![:;,.] ).){{1,200}}?){ARROW}"
             rf"(?P<new>{MARK}(?= [a-z(]|[,;] )"
             rf"|.{{1,200}}?(?=[ .?!]*$|; |, (?=.*{ARROW})| \(| - ))"),
    Phrasing("use", A.REWRITE, r"us|prefer|writ|say|mean|chang|simplif|repla|word|phras|upd|about"
             r"|\bdo\b|make|just|why|maybe|perhaps|suggest|>|like|go with|try",
             r"(?:(?:us(?:e|ing)|prefer|write|say|(?:did |do )?you meant?|(?:how|what) about|try"
             r"|(?:chang(?:e|ing)|simplify|rewrite|switch|replace|reword|rephrase|update)"
             r"(?: (?:it|this))?(?: (?:to|with|as|by)|(?=:))|make (?:this|it)|just do|go with"
             r"|(?:just|simply|why not|maybe|perhaps|suggest)(?! (?:we|you|use|do|add|call|a|to)\b)"
             rf"|something like)\b|^{ARROW}){_NEW}"),
    Phrasing("keyword", A.REWRITE, r"catch|throw|rais|return",
             r"(?:be )?(?:catch(?:ing)?|throw(?:ing)?|rais(?:e|ing)|return(?:ing)?) (?:an? )?"
             rf"(?P<new>{MARK}|true|false|null|(?-i:Exception|Throwable)){_END}"),
    Phrasing("this-instead", A.REWRITE, r"instead",
             rf"[a-z]+ (?:an? |the )?(?P<new>{MARK})(?: here)? instead\b(?! of)"),
    Phrasing("is-better", A.REWRITE, r"better|clearer|simpler|cleaner|enough|more|suffic|fine",
             rf"(?P<new>{TERM}) (?:would be|may be|might be|should be|is|seems|looks|sounds) "
             r"(?:\w+ )?(?:better|clearer|simpler|cleaner|safer|enough|sufficient|more \w+)"
             r"(?! name)"),
    Phrasing("remove", A.REMOVE, r"remov|delet|drop|rid|kill|omit|rm|ditch|lose|strip|out|skip|elim"
             r"|clean", rf"{_REMOVE}\b:?(?: {_OLD})??{_END}"),
    Phrasing("be-removed", A.REMOVE, r"ed\b|\bgo\b",
             rf"(?:{MODAL} |to |^){_REMOVED}{_END}", subject=True),
    Phrasing("can-it-go", A.REMOVE, r"ed\b|\bgo\b", rf"{_ASKS} {_OLD} {_REMOVED}{_END}"),
    Phrasing("no-need", A.REMOVE, r"need|point",
             r"(?:no (?:need|point)(?: (?:for|of|in|to (?:have|use|add|keep|call|pass"
             r"|import|include"
             r"|say|specify|declare|set|define|check|cast|initiali[sz]e|log)))?"
             r"|(?:(?:we|you|u) )?(?:don'?t|do not|no longer|shouldn'?t) need(?: to (?:have|use"
             r"|import|include|call|pass|check))?|don'?t think (?:we|you) need)"
             rf"\b(?! to)(?: {_OLD})??{_END}"),
    Phrasing("needless", A.REMOVE, r"ed\b|ary|less|ant|ous|ful|obs|dead|left|dupl",
             r"(?:(?:is|are|seems?|looks?|'s|be)(?: (?:to be|like|now|also|completely"
             r"|just)){0,2} )?"
             rf"(?:{_NEEDLESS}|(?:isn'?t|aren'?t|doesn'?t (?:seem|appear) to be) (?:really )?"
             rf"(?:needed|necessary|used|required))(?: anywhere)?{_END}", subject=True),
    Phrasing("never-thrown", A.REMOVE, r"throw",
             r"(?:never|not|n't) (?:\w+ )?thrown?\b(?: (?:an? |any |this )?\S+)?" + _END,
             subject=True),
    Phrasing("not-think-needed", A.REMOVE, r"think|believe",
             rf"(?:i )?(?:don'?t|do not) (?:think|believe) (?:that )?{_OLD}(?: is| are|'s) "
             r"(?:really )?"
             r"(?:needed|necessary|required|used)\b"),
    Phrasing("extra", A.REMOVE, r"unused|unne|redund|dupl|left|stray|extra|spurious|superf|unwant"
             r"|useless|commented|debug|double",
             r"(?:(?:unused|unnecessary|unneeded|redundant|duplicated?|leftover|stray|extra"
             r"|extraneous|spurious|superfluous|unwanted|useless|double(?= semi| par)) "
             rf"|(?=(?:commented(?:[ -]out)?|debug) (?:code|line|print))){_OLD}{_END}"),
    Phrasing("no-such", A.REMOVE, r"no |avoid|without",
             rf"(?:no|avoid|without) (?:the )?(?P<old>{MARK}|{_SIGN}|spaces?|quotes"
             rf"|parens|{_BLANK})"
             rf"(?: needed| necessary)?(?: {_PLACE} (?P<beside>{TERM}))?{_END}"),
    Phrasing("is-it-needed", A.REMOVE, r"need|necess|requir|used|why",
             rf"(?:(?:is|are) {_OLD} (?:still |really |even |actually )?(?:needed"
             r"|necessary|required"
             r"|used)\b|(?:do|why do|why|i doubt(?: that)?|not sure) (?:we|you) (?:still |really "
             r"|even )?need(?: to)? "
             rf"(?P<also_old>{_WORDS}){_END}|^(?:still )?(?:needed|necessary)\?)", doubts=True),
    Phrasing("why", A.REMOVE, r"why",
             rf"why(?: (?:the |use |is )?(?P<old>this|that|it|{TERM})(?: here)?)? ?\?",
             doubts=True),
    Phrasing("add", A.INSERT,
             r"add|insert|miss|forgot|need|append|put|prefix|pass|annot|mark|includ",
             r"(?:add(?:ing)?|insert|miss(?:ing|ed)|forgot|needs?|append|put|prefix with"
             r"|pass|include"
             r"|(?:annotate|mark)(?: (?:it|this))?(?: (?:with|as))?)\b(?: (?:an?|the|word))*:? "
             rf"(?P<new>{MARK}(?: \d[\d.]*\d)?|[^\s,]+(?= (?:before|after|between|at))"
             r"|[^\w\s]+(?!\S))"
             rf"(?: (?:here|tag|annotation))?(?: {_PLACE}(?: (?P<old>this line|{TERM}))?)?"),
    Phrasing("add-thing", A.INSERT, r"add|need|miss",
             rf"(?:add|needs?|missing) an? [a-z ]{{3,30}}?"
             rf"(?:[,:]| \(|, e\.g\.| like) ?(?P<new>{MARK})"),
    Phrasing("is-missing", A.INSERT, r"missing",
             rf"(?P<new>{MARK}(?: \d[\d.]*\d)?) (?:is )?missing"),
)
# fmt: on
"""Where two match the same words, the earlier one is the reading."""
