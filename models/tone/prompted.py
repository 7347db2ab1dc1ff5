"""Ask a language model for the sentiment, with the sentiment paper's three kinds of prompt."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self, cast

import numpy as np

from models.chat.protocol import ChatModel, Message, ModelError
from models.errors import NitmendError
from models.tone.sentiment_model import SEED, Matrix, SentimentModel, one_hot
from models.tone.storage import read_model, reading, write_model
from models.tone.verdict import SENTIMENTS, Sentiment

PROMPTS = (
    "The task is sentiment classification of a text from {origin}. "
    "The labels are: {labels}. Answer with the label alone.",
    "Which sentiment does this text from {origin} express? "
    "Choose one category among these options: {options}.",
    "I will give you a text from {origin}, and I would like you to tell me its sentiment. "
    "Choose one category among these options: {options}.",
)
_HOW_SURE = "Give a probability for each of {labels}, one a line, as `label: number`."
SHOTS = (0, 1, 3, 5)
LONGEST_TEXT = 4000
"""Characters of a text that a prompt holds."""

# Room for a model that reasons before it answers.
_ANSWER_TOKENS = 1024

# Model-written. They stand in until `fit` draws examples from labelled texts.
_STARTER_EXAMPLES: tuple[tuple[str, Sentiment], ...] = (
    ("This loop also runs when the list is empty. Can we return early?", "neutral"),
    ("Lovely cleanup, thanks for taking the time!", "positive"),
    ("Ugh, this workaround is a real pain to follow.", "negative"),
    ("Kill the worker before the dummy socket is closed.", "neutral"),
    ("Sorry, I broke the build again :(", "negative"),
)


@dataclass
class PromptedClassifier(SentimentModel):
    kind: ClassVar[str] = "prompted"

    chat: ChatModel | None = None
    prompt: int = 0
    shots: int = 0
    origin: str = "a code review"
    labels: Sequence[str] = SENTIMENTS
    """The answers on offer. `non-negative` stands for neutral."""
    seed: int = SEED
    examples: Sequence[tuple[str, Sentiment]] = _STARTER_EXAMPLES
    answer_tokens: int = _ANSWER_TOKENS

    def __post_init__(self) -> None:
        if self.prompt not in range(len(PROMPTS)) or self.shots not in SHOTS:
            raise NitmendError(
                f"There is no prompt {self.prompt} with {self.shots} shots. "
                "Choose prompt 0, 1 or 2, and 0, 1, 3 or 5 shots."
            )

    def fit(self, texts: Sequence[str], labels: Sequence[Sentiment]) -> Self:
        """Draw the examples at random, as the paper does."""
        if len(texts) < self.shots:
            raise NitmendError(f"{self.shots} shots need as many labelled texts. Add some.")
        drawn = random.Random(self.seed).sample(range(len(texts)), self.shots)
        self.examples = [(texts[index][:LONGEST_TEXT], labels[index]) for index in drawn]
        return self

    def messages(self, text: str) -> list[Message]:
        options = " ".join(f"({number}) {label}" for number, label in enumerate(self.labels, 1))
        task = PROMPTS[self.prompt].format(
            origin=self.origin, labels=", ".join(self.labels), options=options
        )

        def question(text: str) -> Message:
            # On one line, a text cannot pose as a further part of the prompt.
            line = " ".join(text[:LONGEST_TEXT].split())
            return Message("user", f"{task}\nText: {line}\nSentiment:")

        messages = []
        for example, label in self.examples[: self.shots]:
            messages += [question(example), Message("assistant", self._word(label))]
        return [*messages, question(text)]

    def ask(self, text: str) -> Sentiment:
        """No answer, or one that names no label, is neutral. An outage raises `ModelError`."""
        answer = self._complete(self.messages(text)) if text.strip() else ""
        return label_in(answer, self.labels)

    def stated_probabilities(self, text: str, label: Sentiment) -> Matrix:
        """Ask the model how sure it is of its label. The paper's AUC rests on this second call."""
        question = _HOW_SURE.format(labels=", ".join(self.labels))
        follow_up = [Message("assistant", self._word(label)), Message("user", question)]
        stated = probabilities_in(self._complete([*self.messages(text), *follow_up]))
        return one_hot([label])[0] if stated is None else stated

    def _word(self, label: Sentiment) -> str:
        return "non-negative" if label != "negative" and "non-negative" in self.labels else label

    def _complete(self, messages: Sequence[Message]) -> str:
        if self.chat is None:
            raise NitmendError("A prompted classifier needs a language model. Set NITMEND_MODEL.")
        try:
            return self.chat.complete(messages, max_tokens=self.answer_tokens).text
        except ModelError as error:
            if error.unavailable:
                raise
            return ""

    def probabilities(self, texts: Sequence[str]) -> Matrix:
        return one_hot(self.ask(text) for text in texts)

    def save(self, folder: Path) -> None:
        settings = {name: value for name, value in vars(self).items() if name != "chat"}
        write_model(folder, self.kind, settings)

    @classmethod
    def load(cls, folder: Path, chat: ChatModel | None = None) -> Self:
        settings, _ = read_model(folder, cls.kind)
        with reading(folder):
            return cls(chat, **settings)


_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_LABEL = re.compile(r"(non[- ]?|not |n't |neither |nor |\b)(negative|neutral|positive)")
_STATED = re.compile(
    r"(non-negative|negative|neutral|positive)[^\w.]{1,6}(\d{0,3}\.?\d{1,9})( ?%)?"
)
_OPTION = re.compile(r"\W*(?:(?:option|category)\W*)?([1-3])\W*")


def label_in(answer: str, labels: Sequence[str] = SENTIMENTS) -> Sentiment:
    """The first label that the answer affirms, or the option whose number it gives."""
    answer = _THINKING.sub("", answer.lower())
    if (option := _OPTION.fullmatch(answer)) and int(option[1]) <= len(labels):
        answer = labels[int(option[1]) - 1]
    for denial, label in _LABEL.findall(answer):
        if denial.startswith("non"):
            break
        if not denial:
            return cast("Sentiment", label)
    return "neutral"


def probabilities_in(answer: str) -> Matrix | None:
    """The scores that the answer states, scaled to sum to one."""
    scores = np.zeros(len(SENTIMENTS), dtype=np.float32)
    for word, number, percent in _STATED.findall(answer.lower()):
        scores[SENTIMENTS.index(label_in(word))] = float(number) / (100 if percent else 1)
    return scores / scores.sum() if scores.any() else None
