"""A local model's likeliest whole answers, in few passes over its weights.

On a CPU, one token costs nearly as much as a dozen, because each pass reads all the weights. A
revision mostly copies its prompt. So each pass extends the best few unfinished answers, each by
a guess at its next tokens. The answers form a tree over one cache, in which a token attends only
to the prompt and its ancestors. Guesses change the speed, and never an answer's probability.
"""

import heapq
import itertools
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch
import transformers

from models.chat.weights import encode, end_tokens

MAX_ANSWERS = 5
# An answer less likely than this, or than this share of the best, is hardly ever right.
_FLOOR = math.log(0.008)
_SHARE_OF_BEST = math.log(0.04)
_BRANCHES = 5
_TOKENS_PER_PASS = 32
_LONGEST_GUESS = 20
_MAX_PASSES = 14


@dataclass(frozen=True)
class Found:
    text: str
    log_probability: float
    length: int

    @property
    def probability(self) -> float:
        return math.exp(self.log_probability)


@dataclass
class _Node:
    tokens: list[int]
    slots: list[int]
    """Where in the cache those of its tokens that were fed are."""
    log_probability: float = 0.0
    guessed: "_Node | None" = field(default=None, repr=False)


class Search:
    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        prompt: list[int],
        max_tokens: int,
        guess: Callable[[str], str],
    ) -> None:
        self._model, self._tokenizer = model, tokenizer
        self._prompt, self._max_tokens, self._guess = prompt, max_tokens, guess
        self._ends = end_tokens(model, tokenizer)
        self._cache = transformers.DynamicCache()
        self._frontier: list[tuple[float, int, _Node]] = []
        self._order = itertools.count()
        self._found: list[Found] = []
        self.tokens = 0
        self.passes = 0

    def run(self, deadline: float) -> list[Found]:
        nodes = self._chain(_Node([], []), _LONGEST_GUESS)
        while nodes and self.passes < _MAX_PASSES and time.monotonic() < deadline:
            self._extend(nodes, self._feed(nodes))
            nodes = []
            while self._frontier and len(nodes) < _TOKENS_PER_PASS:
                _, _, node = heapq.heappop(self._frontier)
                if node.log_probability >= self._cutoff():
                    likely = node.log_probability > math.log(0.05)
                    nodes += self._chain(node, _LONGEST_GUESS if likely else _LONGEST_GUESS // 2)
        return self._found[:MAX_ANSWERS]

    def _cutoff(self) -> float:
        best = self._found[0].log_probability + _SHARE_OF_BEST if self._found else _FLOOR
        full = len(self._found) >= MAX_ANSWERS
        return max(_FLOOR, best, self._found[MAX_ANSWERS - 1].log_probability if full else _FLOOR)

    def _chain(self, node: _Node, length: int) -> list[_Node]:
        """The node and the guessed nodes after it."""
        guessed = encode(self._tokenizer, self._guess(self._text(node.tokens)))
        # Most of what follows a bare label or two is settled by the very next token.
        if 0 < len(node.tokens) <= 3 and node.log_probability < math.log(0.15):
            length = 3
        chain = [node]
        for token in (guessed or self._copied(node.tokens))[:length]:
            chain[-1].guessed = _Node([*chain[-1].tokens, token], [])
            chain.append(chain[-1].guessed)
        return chain

    def _copied(self, tokens: list[int]) -> list[int]:
        """What follows the answer's last tokens in the prompt, to the end of that line."""
        prompt = self._prompt
        best, longest = 0, 0
        for end in range(1, len(prompt)):
            length = 0
            while (
                length < min(end, len(tokens)) and prompt[end - 1 - length] == tokens[-1 - length]
            ):
                length += 1
            if length > longest:
                best, longest = end, length
        following = prompt[best : best + (4 if longest == 1 else _LONGEST_GUESS)] if longest else []
        return list(itertools.takewhile(lambda token: "\n" not in self._text([token]), following))

    @torch.inference_mode()
    def _feed(self, nodes: list[_Node]) -> torch.Tensor:
        """Each node's log probabilities for the next token. The root stands for the prompt."""
        size = len(self._prompt)
        ids = [] if self.passes else list(self._prompt)
        positions = list(range(len(ids)))
        fresh = [node for node in nodes if node.tokens]
        total = self.tokens + len(ids) + len(fresh)
        visible = torch.ones(len(ids) + len(fresh), total, dtype=torch.bool).tril(self.tokens)
        for node in fresh:
            node.slots = [*node.slots, self.tokens + len(ids)]
            if node.guessed:
                node.guessed.slots = node.slots
            visible[len(ids), size:] = False
            visible[len(ids), node.slots] = True
            ids.append(node.tokens[-1])
            positions.append(size + len(node.tokens) - 1)
        dtype, device = self._model.dtype, self._model.device
        mask = torch.zeros(visible.shape, dtype=dtype).masked_fill(~visible, torch.finfo(dtype).min)
        logits = self._model(
            input_ids=torch.tensor([ids], device=device),
            position_ids=torch.tensor([positions], device=device),
            attention_mask=mask[None, None].to(device),
            cache=self._cache,
            use_cache=True,
            logits_to_keep=len(nodes),
        ).logits[0, -len(nodes) :]
        self.tokens, self.passes = total, self.passes + 1
        return logits.float().log_softmax(-1).cpu()

    def _extend(self, nodes: list[_Node], scores: torch.Tensor) -> None:
        best = scores.topk(_BRANCHES)
        rows = zip(nodes, scores, best.indices.tolist(), best.values.tolist(), strict=True)
        for node, row, tokens, values in rows:
            guessed = node.guessed.tokens[-1] if node.guessed else None
            if node.guessed:
                node.guessed.log_probability = node.log_probability + float(row[guessed])
            for token, value in zip(tokens, values, strict=True):
                total = node.log_probability + value
                if token == guessed or total < _FLOOR or len(node.tokens) >= self._max_tokens:
                    continue
                if token in self._ends:
                    self._found.append(Found(self._text(node.tokens), total, len(node.tokens) + 1))
                else:
                    child = _Node([*node.tokens, token], node.slots, total)
                    heapq.heappush(self._frontier, (-total, next(self._order), child))
        self._found.sort(key=lambda found: -found.log_probability)

    def _text(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens, clean_up_tokenization_spaces=False))
