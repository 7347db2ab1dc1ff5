"""What is read from a whole text, once. A revised text is read again only where it differs."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any

from tree_sitter import Tree

from models.revise.code import trees
from models.revise.code.splices import difference
from models.revise.code.zones import LOOKS_AHEAD, LOOKS_BEHIND, Region, Zone, regions_from
from models.revise.languages import Language


class Scan:
    def __init__(self, language: Language, text: str, earlier: "Scan | None" = None) -> None:
        self.language, self.text, self._earlier = language, text, earlier
        self.lines = text.split("\n")[:-1]
        self.memory: dict[Hashable, Any] = {}
        """For whatever else depends on the text alone."""

    @cached_property
    def offsets(self) -> list[int]:
        return list(accumulate([len(line) + 1 for line in self.lines], initial=0))

    @cached_property
    def tree(self) -> Tree | None:
        if self._earlier is None or self._earlier.tree is None:
            return trees.parse(self.language, self.text)
        return trees.reparse(self.language, self._earlier.tree, self._earlier.text, self.text)

    @cached_property
    def _zoned(self) -> tuple[list[int], list[int], list[Zone], str]:
        """The regions' starts, ends and zones, and the skeleton."""
        if self._earlier is None:
            found = list(regions_from(self.language, self.text, 0))
            return *_columns(found), _blanked(self.text, found, 0, len(self.text))
        starts, ends, zones, skeleton = self._earlier._zoned
        first, old_end, new_end = difference(self._earlier.text, self.text)
        shift = new_end - old_end
        kept = bisect_left(ends, first - LOOKS_AHEAD)
        begin = ends[kept - 1] if kept else 0
        found, resumed, stop = [], len(starts), len(self.text)
        for region in regions_from(self.language, self.text, begin):
            if region.start > new_end + LOOKS_BEHIND:
                index = bisect_left(starts, region.start - shift)
                if starts[index : index + 1] == [region.start - shift]:
                    resumed, stop = index, region.start
                    break
            found.append(region)
        new_starts, new_ends, new_zones = _columns(found)
        return (
            starts[:kept] + new_starts + [start + shift for start in starts[resumed:]],
            ends[:kept] + new_ends + [end + shift for end in ends[resumed:]],
            zones[:kept] + new_zones + zones[resumed:],
            skeleton[:begin] + _blanked(self.text, found, begin, stop) + skeleton[stop - shift :],
        )

    @property
    def skeleton(self) -> str:
        return self._zoned[3]

    @cached_property
    def regions(self) -> tuple[Region, ...]:
        return tuple(map(Region, *self._zoned[:3]))

    def region_at(self, offset: int) -> Region:
        starts, ends, zones, _ = self._zoned
        after = bisect_right(starts, offset)
        if after and offset < ends[after - 1]:
            return Region(starts[after - 1], ends[after - 1], zones[after - 1])
        return Region(
            ends[after - 1] if after else 0,
            starts[after] if after < len(starts) else len(self.text),
            Zone.PROSE if self.language.prose else Zone.CODE,
        )


@lru_cache(maxsize=16)
def scan_of(language: Language, text: str) -> Scan:
    return Scan(language, text)


@lru_cache(maxsize=8)
def revised_scan(earlier: Scan, text: str) -> Scan:
    return earlier if text == earlier.text else Scan(earlier.language, text, earlier)


def _columns(regions: list[Region]) -> tuple[list[int], list[int], list[Zone]]:
    return [r.start for r in regions], [r.end for r in regions], [r.zone for r in regions]


def _blanked(text: str, regions: Iterable[Region], position: int, stop: int) -> str:
    pieces = []
    for start, end, zone in regions:
        if not zone:
            continue
        filler = '"' if zone == Zone.STRING else " "
        pieces.append(text[position:start])
        if text.find("\n", start, end) < 0:
            pieces.append(filler * (end - start))
        else:
            pieces.append("\n".join([filler * len(part) for part in text[start:end].split("\n")]))
        position = end
    return "".join(pieces) + text[position:stop]
