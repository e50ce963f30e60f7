"""A parsed dice expression. It is evaluated from a face source, given faces or entered text."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import inf

from msgspec import Struct

from ...common.errors import Refused
from ...common.limits import MAX_EXPRESSION_LENGTH, validate_text
from ...common.name_matching import format_count
from .manual_input import split_numbers, validate_total
from .parser import Parser, Term, build_sum
from .pool import Pool
from .result import FaceSource, RollResult
from .syntax_tree import Node, Number, validate_magnitude


class Dice(Struct, frozen=True, eq=False, kw_only=True):
    """Created by `parse`, and compared by the canonical `text`. `random` means it has dice."""

    text: str
    random: bool
    tree: Node
    _pools: tuple[Pool, ...]
    _has_mixed_sides: bool
    _bare: "Dice | None"
    _constants: dict[str, int]

    @property
    def bare(self) -> "Dice":
        """The expression without its `constants`."""
        return self._bare or self

    @property
    def constants(self) -> dict[str, int]:
        """The integers added to `bare`, by label. Those without a label are under "flat"."""
        return self._constants.copy()

    @property
    def explodes(self) -> bool:
        return any(pool.explodes for pool in self._pools)

    def throw(self, next_face: FaceSource) -> RollResult:
        """Roll the dice, taking each face from `next_face(sides)`."""
        faces: list[int] = []
        dropped: list[int] = []
        sides: list[int] = []
        if self._has_mixed_sides:
            next_face = _record_sides(next_face, sides)
        total = int(validate_magnitude(self.tree.roll_value(next_face, faces, dropped)))
        dropped.sort()
        return RollResult(total, tuple(faces), tuple(dropped), tuple(sides))

    def from_faces(self, faces: Sequence[int]) -> RollResult:
        """Evaluate the expression with exactly `faces`, in the order rolled."""
        remaining_faces = list(reversed(faces))

        def pop_face(sides: int) -> int:
            if not remaining_faces:
                if len(faces) < (expected := self._count_initial_dice()):
                    raise self._create_face_count_error(expected, len(faces))
                message = (
                    f"{self.text} needs more than {format_count(len(faces), 'face')} here: "
                    f"roll another d{sides} and give all the faces in order, comma-separated"
                )
                raise Refused(message, "missing_face", sides=sides)
            if not 1 <= (face := remaining_faces.pop()) <= sides:
                message = f"a d{sides} cannot show {face}: its faces are 1 to {sides}"
                raise Refused(message, "invalid_face", face=face, sides=sides)
            return face

        result = self.throw(pop_face)
        if remaining_faces:
            raise self._create_face_count_error(len(result.faces), len(faces))
        return result

    def read(self, input_text: str, *, faces_needed: bool = False) -> RollResult:
        """Parse a user's input for table dice: the faces, or a total if that is unambiguous."""
        numbers = split_numbers(input_text, self.text)
        total = int(numbers[0])
        # With arithmetic around an exploding die, it is unknown whether a number includes it.
        is_exploded = isinstance(self.tree, Pool) and self.explodes and total > self.tree.sides
        if len(numbers) > 1 or (self._count_initial_dice() == 1 and not is_exploded):
            double_zero = 100 if any(pool.sides == 100 for pool in self._pools) else 0
            return self.from_faces([double_zero if text == "00" else int(text) for text in numbers])
        if faces_needed and self.random:
            message = f"give each face of {self.text}, comma-separated, not the total"
            raise Refused(message, "faces_required")
        validate_total(total, self.tree, self.text, explodes=self.explodes)
        return RollResult(total)

    def _count_initial_dice(self) -> int:
        return sum(pool.count for pool in self._pools)

    def _create_face_count_error(self, expected: int, actual: int) -> Refused:
        message = f"{self.text} needs {format_count(expected, 'face')} here, not {actual}"
        return Refused(message, "wrong_face_count", expected=expected, actual=actual)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dice) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[Callable[[str], "Dice"], tuple[str]]:
        return parse, (self.text,)

    def __repr__(self) -> str:
        return f"parse({self.text!r})"

    def __str__(self) -> str:
        return self.text


@lru_cache(maxsize=4096)
def parse(text: str) -> Dice:
    """Parse an expression such as "2d6 + 3". Raise `Refused` if it cannot be rolled."""
    parser = Parser(validate_text(text, "the dice expression", MAX_EXPRESSION_LENGTH))
    terms = parser.parse_expression()
    # Expanding "d6" to "1d6" adds length, and the canonical text must parse too.
    canonical = validate_text(_join_terms(terms), "the expanded expression", MAX_EXPRESSION_LENGTH)
    tree = build_sum(terms)
    for bound in tree.compute_bounds():
        if abs(bound) != inf:
            validate_magnitude(bound)
    is_random = any(pool.count for pool in parser.pools)
    # The total is truncated towards zero, so removing a constant could change the rounding.
    constants = _sum_constants(terms) if is_random and not parser.has_division else {}
    dice_terms = [term for term in terms if not isinstance(term.node, Number)]
    return Dice(
        text=canonical,
        random=is_random,
        tree=tree,
        _pools=tuple(parser.pools),
        _has_mixed_sides=len({pool.sides for pool in parser.pools}) > 1,
        _bare=parse(_join_terms(dice_terms)) if constants else None,
        _constants=constants,
    )


def _join_terms(terms: list[Term]) -> str:
    return "".join(term.text for term in terms).lstrip("+")


def _sum_constants(terms: list[Term]) -> dict[str, int]:
    constants: dict[str, int] = {}
    for term in terms:
        if isinstance(term.node, Number):
            labels: list[str] = re.findall(r"\[([^\]]*)\]", term.text)
            name = " ".join(" ".join(labels).split()) or "flat"
            constants[name] = constants.get(name, 0) + term.sign * term.node.value
    return constants


def _record_sides(next_face: FaceSource, recorded_sides: list[int]) -> FaceSource:
    return lambda sides: recorded_sides.append(sides) or next_face(sides)
