"""Cut a comment of any length into windows that the encoder can read."""

from collections.abc import Sequence

from tokenizers import Tokenizer

WINDOW_TOKENS = 80
Window = list[int]


class Windower:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._tokenizer = tokenizer
        self._first, self._last = tokenizer.encode("").ids
        self._sentence_ends = {tokenizer.token_to_id(mark) for mark in ".!?"}

    def windows(self, texts: Sequence[str]) -> list[list[Window]]:
        """Return each text's windows: at least one, together holding every token."""
        encodings = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        return [self._cut(encoding.ids) for encoding in encodings]

    def _cut(self, tokens: list[int]) -> list[Window]:
        pieces = []
        start = 0
        while len(tokens) - start > WINDOW_TOKENS:
            limit = start + WINDOW_TOKENS
            ends = range(limit, start + WINDOW_TOKENS // 3, -1)
            end = next((end for end in ends if tokens[end - 1] in self._sentence_ends), limit)
            pieces.append(tokens[start:end])
            start = end
        pieces.append(tokens[start:])
        return [[self._first, *piece, self._last] for piece in pieces]
