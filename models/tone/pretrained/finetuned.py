"""A Hugging Face encoder, fine-tuned to classify sentiment."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from models.errors import NitmendError
from models.tone.pretrained import hub
from models.tone.sentiment_model import SEED, Matrix, SentimentModel, label_codes, softmax
from models.tone.storage import read_model, reading, write_model
from models.tone.verdict import SENTIMENTS, Sentiment

_HEAD = "AutoModelForSequenceClassification"


@dataclass
class FineTunedEncoder(SentimentModel):
    """The defaults are those of the sentiment paper."""

    kind: ClassVar[str] = "fine-tuned"

    encoder: str
    epochs: int = 5
    batch_size: int = 32
    learning_rate: float = 2e-5
    seed: int = SEED
    classes: list[Sentiment] = field(default_factory=list)
    """The sentiments seen in training, in the order of the network's outputs."""

    def fit(self, texts: Sequence[str], labels: Sequence[Sentiment]) -> Self:
        self.train(texts, labels)
        return self

    def train(
        self,
        texts: Sequence[str],
        labels: Sequence[Sentiment],
        asked: Sequence[str] = (),
        progress: Path | None = None,
    ) -> list[Matrix]:
        """The probabilities for the asked texts after each epoch, in the precision of training.

        `progress` is a file for this very run to resume from, written between epochs.
        """
        self.classes = [sentiment for sentiment in SENTIMENTS if sentiment in labels]
        if len(self.classes) < 2:
            raise NitmendError("Fine-tuning needs texts of two sentiments or more. Add some.")
        self._tokenizer, self._network = hub.open_encoder(
            self.encoder,
            _HEAD,
            seed=self.seed,
            id2label=dict(enumerate(self.classes)),
            label2id={label: code for code, label in enumerate(self.classes)},
            ignore_mismatched_sizes=True,
        )
        import torch

        from models.tone.pretrained import checkpoint

        tokens = hub.tokenize(self._tokenizer, texts)
        targets = torch.tensor([self.classes.index(label) for label in labels])
        starts = range(0, len(texts), self.batch_size)
        steps = len(starts) * self.epochs
        quickened = self._quicken(tokens)
        with quickened():
            weights = list(self._network.parameters())
        optimizer = torch.optim.AdamW(weights, self.learning_rate, weight_decay=0.0, fused=True)
        answers = checkpoint.restore(progress, optimizer) if progress else []
        shuffler = np.random.default_rng(self.seed)
        orders = [shuffler.permutation(len(texts)).tolist() for _ in range(self.epochs)]
        for epoch, order in list(enumerate(orders))[len(answers) :]:
            self._network.train()
            with quickened():
                for step, start in enumerate(starts, epoch * len(starts)):
                    self._backpropagate(tokens, targets, order[start : start + self.batch_size])
                    torch.nn.utils.clip_grad_norm_(weights, 1.0)
                    optimizer.param_groups[0]["lr"] = self.learning_rate * ((steps - step) / steps)
                    optimizer.step()
                    optimizer.zero_grad()
            self._network.eval()
            with hub.mixed_precision(self._network.device):
                answers.append(self.probabilities(asked))
            if progress and len(answers) < self.epochs:
                checkpoint.save(progress, optimizer, answers)
        return answers

    def _quicken(self, tokens: list[list[int]]) -> Callable[[], AbstractContextManager[None]]:
        """Prepare a network that packs. Inside the returned context, it reads only these tokens."""
        from models.tone.pretrained import packed, quick_layers

        if not packed.can_pack(self._network):
            return nullcontext
        quick_layers.swap_in(self._network)
        words = quick_layers.UsedWords(self._network.get_input_embeddings(), tokens)
        return partial(words.standing_in, self._network)

    def _backpropagate(self, tokens: list[list[int]], targets: Any, batch: list[int]) -> None:
        """The gradient of one random batch, summed over its groups."""
        from torch.nn.functional import cross_entropy

        from models.tone.pretrained import packed

        device, packs = self._network.device, packed.can_pack(self._network)
        for group in (packed.rows if packs else hub.similar_lengths)(tokens, batch):
            texts = [tokens[index] for index in group]
            with hub.mixed_precision(device):
                if packs:
                    logits = packed.packed_logits(self._network, texts)
                else:
                    logits = self._network(**hub.padded(self._tokenizer, texts, device)).logits
                loss = cross_entropy(logits, targets[group].to(device), reduction="sum")
            (loss / len(batch)).backward()

    def probabilities(self, texts: Sequence[str]) -> Matrix:
        logits = hub.infer(
            self._tokenizer, self._network, texts, len(self.classes), lambda output: output.logits
        )
        result = np.zeros((len(texts), len(SENTIMENTS)), dtype=np.float32)
        result[:, label_codes(self.classes)] = softmax(logits)
        return result

    def save(self, folder: Path) -> None:
        hub.save_encoder(self._tokenizer, self._network, folder / "encoder")
        write_model(folder, self.kind, asdict(self))

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings, _ = read_model(folder, cls.kind)
        with reading(folder):
            model = cls(**settings)
        model._tokenizer, model._network = hub.open_encoder(folder / "encoder", _HEAD)
        return model

    @classmethod
    def published(cls, source: str) -> Self:
        """An encoder that someone else fine-tuned, whose labels are named as sentiments."""
        model = cls(source)
        model._tokenizer, model._network = hub.open_encoder(source, _HEAD)
        names = [name.lower() for _, name in sorted(model._network.config.id2label.items())]
        if not set(names) <= set(SENTIMENTS):
            raise NitmendError(
                f"{source} has the labels {', '.join(names)}, which are not sentiments. "
                "Fine-tune it with `nitmend train tone`."
            )
        model.classes = names
        return model
