"""A pool of dice of one size, such as 4d6, and its operations, such as kh3."""

from collections.abc import Sequence

from msgspec import Struct

from ...common.errors import Refused
from ...common.limits import MAX_DICE_PER_ROLL, create_limit_error
from .result import FaceSource


class Selector(Struct, frozen=True):
    """Matches a value that is less than `below`, greater than `above` or in `equal`."""

    below: float = float("-inf")
    above: float = float("inf")
    equal: frozenset[int] = frozenset()

    def matches_value(self, value: int) -> bool:
        return value < self.below or value > self.above or value in self.equal

    def matches_every_face(self, sides: int) -> bool:
        first, last = max(1, self.below), min(sides, self.above)
        return sum(first <= value <= last for value in self.equal) > last - first

    def merge_with(self, other: "Selector") -> "Selector":
        below, above = max(self.below, other.below), min(self.above, other.above)
        return Selector(below, above, self.equal | other.equal)


class Rank(Struct, frozen=True):
    """Selects the `highest` and the `lowest` dice, and keeps them if `keep`, or drops them."""

    keep: bool
    highest: int
    lowest: int

    def select_kept_indexes(self, values: Sequence[int]) -> set[int]:
        """Among equal `values`, the lowest index is selected from either end."""
        indexes, get_value = range(len(values)), values.__getitem__
        selected: set[int] = set()
        if self.highest:
            selected.update(sorted(indexes, key=get_value, reverse=True)[: self.highest])
        if self.lowest:
            selected.update(sorted(indexes, key=get_value)[: self.lowest])
        return selected if self.keep else set(indexes) - selected

    def count_kept(self, count: int) -> int:
        """Return how many of `count` dice are kept, if none is selected from both ends."""
        selected_count = min(count, self.highest + self.lowest)
        return selected_count if self.keep else count - selected_count


class Reroll(Struct, frozen=True):
    selector: Selector
    once: bool


class Explode(Struct, frozen=True):
    selector: Selector


class Clamp(Struct, frozen=True):
    limit: int
    is_minimum: bool

    def clamp_value(self, value: int) -> int:
        return max(value, self.limit) if self.is_minimum else min(value, self.limit)


type Operation = Rank | Reroll | Explode | Clamp


class Pool(Struct, frozen=True):
    count: int
    sides: int
    operations: tuple[Operation, ...]

    def roll_value(self, next_face: FaceSource, faces: list[int], dropped: list[int]) -> int:
        """Return the total. Append the faces to `faces`, and dropped indexes to `dropped`."""
        sides = self.sides
        first = len(faces)
        if first + self.count > MAX_DICE_PER_ROLL:
            raise create_dice_limit_error()
        total = 0
        for _ in range(self.count):
            face = next_face(sides)
            faces.append(face)
            total += face
        if not self.operations:
            return total

        # The values of the kept dice, and the index of each in `faces`.
        values = faces[first:]
        face_indexes = list(range(first, len(faces)))
        for operation in self.operations:
            if isinstance(operation, Rank):
                kept_indexes = operation.select_kept_indexes(values)
                for index in range(len(values) - 1, -1, -1):
                    if index not in kept_indexes:
                        del values[index]
                        dropped.append(face_indexes.pop(index))
            elif isinstance(operation, Reroll):
                matches = operation.selector.matches_value
                pending = [index for index, value in enumerate(values) if matches(value)]
                while pending:
                    for index in pending:
                        dropped.append(face_indexes[index])
                        face_indexes[index] = len(faces)
                        values[index] = _roll_extra_die(sides, next_face, faces)
                    pending = [] if operation.once else [i for i in pending if matches(values[i])]
            elif isinstance(operation, Explode):
                for value in values:  # The loop also visits the values that it appends.
                    if operation.selector.matches_value(value):
                        face_indexes.append(len(faces))
                        values.append(_roll_extra_die(sides, next_face, faces))
            else:
                values = [operation.clamp_value(value) for value in values]
        return sum(values)

    @property
    def explodes(self) -> bool:
        return any(isinstance(operation, Explode) for operation in self.operations)

    def compute_bounds(self) -> tuple[int, int]:
        """Return a lower and an upper bound of the total. With operations they can be loose."""
        min_count = max_count = self.count
        low, high = 1, self.sides
        for operation in self.operations:
            if isinstance(operation, Clamp):
                low, high = operation.clamp_value(low), operation.clamp_value(high)
            elif isinstance(operation, Rank):
                # Among equal dice, one die can be selected as both highest and lowest.
                overlapping = Rank(operation.keep, max(operation.highest, operation.lowest), 0)
                min_count = min(operation.count_kept(min_count), overlapping.count_kept(min_count))
                max_count = max(operation.count_kept(max_count), overlapping.count_kept(max_count))
            else:
                low, high = min(low, 1), max(high, self.sides)
                if max_count and isinstance(operation, Explode):
                    max_count = MAX_DICE_PER_ROLL
        return min_count * low, max_count * high


def create_dice_limit_error() -> Refused:
    return create_limit_error("too many dice in one roll, with any rerolls", MAX_DICE_PER_ROLL)


def _roll_extra_die(sides: int, next_face: FaceSource, faces: list[int]) -> int:
    if len(faces) >= MAX_DICE_PER_ROLL:
        raise create_dice_limit_error()
    face = next_face(sides)
    faces.append(face)
    return face
