"""Rolling dice outside any fight."""

from collections.abc import Sequence
from os import urandom

from ..events.dice import RollResult, parse


def roll(dice: str, faces: Sequence[int] = ()) -> RollResult:
    """Roll an expression such as `4d6kh3+2`, or evaluate it with the `faces` of table dice."""
    return parse(dice).from_faces(faces) if faces else parse(dice).throw(_generate_face)


def _generate_face(sides: int) -> int:
    # Stateless, so threads and forks never repeat a roll. The modulo bias is below 1e-19.
    return int.from_bytes(urandom(12)) % sides + 1
