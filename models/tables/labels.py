"""Labelled comments, with the labels as words or as numbers."""

from collections.abc import Mapping
from pathlib import Path

from models.tables.reader import read_records
from models.tables.records import LABEL, TEXT, Field, Record, TableError, fold, quoted, whole_number
from models.tone.verdict import SENTIMENTS, Sentiment

TOXIC = Field("toxic", ("is_toxic",), fallbacks=("toxicity", "label"))

_SENTIMENT_WORDS: Mapping[str, Sentiment] = {
    word: sentiment for sentiment in SENTIMENTS for word in (sentiment, sentiment[:3])
}
_SIGNED: Mapping[str, Sentiment] = {"-1": "negative", "0": "neutral", "1": "positive"}
_TOXICITY_WORDS = {
    **dict.fromkeys(("1", "true", "yes", "y", "toxic"), True),
    **dict.fromkeys(("0", "false", "no", "n", "nontoxic", "nottoxic"), False),
}
_CODES_EXAMPLE = "--labels 0=neutral,1=positive,2=negative"


def read_sentiments(path: Path | str, codes: str | None = None) -> list[tuple[str, Sentiment]]:
    """`codes` says what the file's own labels mean, as in `0=neutral,1=positive,2=negative`."""
    meanings = {**_SENTIMENT_WORDS, **_parse_codes(codes or "")}
    labelled = [(record, _label(record, LABEL)) for record in read_records(path, [TEXT, LABEL])]
    # Public datasets give 0, 1 and 2 every possible meaning. Only a -1 settles it.
    if not codes and any(label == "-1" for _, label in labelled):
        meanings |= _SIGNED
    if unknown := [(record, label) for record, label in labelled if label not in meanings]:
        # A 0 or 1 may be unknown only because the -1 is misspelled, so any other comes first.
        record, _ = min(unknown, key=lambda found: found[1] in _SIGNED)
        raise record.error(
            f"the label {quoted(record.get(LABEL.name))} has no known meaning. Use negative, "
            f"neutral and positive, or say what each label means, as in {_CODES_EXAMPLE}. "
            "Numbers need that unless the file has a -1."
        )
    return [(record.text(TEXT.name), meanings[label]) for record, label in labelled]


def read_toxicity(path: Path | str) -> list[tuple[str, bool]]:
    comments = []
    for record in read_records(path, [TEXT, TOXIC]):
        label = _label(record, TOXIC)
        if label not in _TOXICITY_WORDS:
            raise record.error(
                f"the label {quoted(record.get(TOXIC.name))} has no known meaning. "
                "Use 1 and 0, true and false, yes and no, or toxic and non-toxic."
            )
        comments.append((record.text(TEXT.name), _TOXICITY_WORDS[label]))
    return comments


def _label(record: Record, field: Field) -> str:
    if record.get(field.name) is None:
        raise record.error("the label is blank. Fill it in, or remove the row.")
    return _spelling(record.text(field.name))


def _spelling(label: str) -> str:
    number = whole_number(label)
    if number is not None:
        return str(number)
    # Folding drops punctuation, which would turn 0.1 into a label.
    is_word = fold(label) and not any(map(str.isdigit, label))
    return fold(label) if is_word else label.strip().casefold()


def _parse_codes(codes: str) -> dict[str, Sentiment]:
    meanings = {}
    for pair in filter(str.strip, codes.split(",")):
        code, _, meaning = pair.rpartition("=")
        if not code.strip() or fold(meaning) not in _SENTIMENT_WORDS:
            raise TableError(f"Cannot read {quoted(pair)} as a label. Write {_CODES_EXAMPLE}.")
        meanings[_spelling(code)] = _SENTIMENT_WORDS[fold(meaning)]
    return meanings
