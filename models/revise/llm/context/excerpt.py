"""Some lines of one file, chosen in order of need and shown with their numbers."""

from collections.abc import Container, Iterable, Sequence

_MAX_LINE_CHARACTERS = 400
_GUTTER_CHARACTERS = 6


class Excerpt:
    """Lines count from 0. The commented ones are always in it, whole."""

    def __init__(
        self,
        path: str,
        lines: Sequence[str],
        commented: range = range(0),
        changed: Container[int] = (),
    ) -> None:
        self.path = path
        self.lines = lines
        self.commented = commented
        self._changed = changed
        self._shown = set(commented)

    def __contains__(self, index: int) -> bool:
        return index in self._shown

    @property
    def size(self) -> int:
        """In characters, as shown."""
        return sum(map(self._cost, self._shown))

    def add(self, indices: Iterable[int], room: int) -> None:
        """Take lines in this order, until `room` characters are used."""
        for index in indices:
            if 0 <= index < len(self.lines) and index not in self._shown:
                room -= self._cost(index)
                if room < 0:
                    return
                self._shown.add(index)

    def __str__(self) -> str:
        """Every line of the file has a gutter, so none can pass for a part of the prompt."""
        rows, expected = [], 0
        for index in sorted(self._shown):
            mark = ">" if index in self.commented else "+" if index in self._changed else " "
            rows += [" ⋮"] * (index > expected) + [f"{mark}{index + 1}|{self._text(index)}"]
            expected = index + 1
        return "\n".join(rows + [" ⋮"] * (expected < len(self.lines)))

    def _text(self, index: int) -> str:
        line = self.lines[index]
        if len(line) <= _MAX_LINE_CHARACTERS or index in self.commented:
            return line
        return f"{line[:_MAX_LINE_CHARACTERS]}⋯"

    def _cost(self, index: int) -> int:
        return len(self._text(index)) + _GUTTER_CHARACTERS
