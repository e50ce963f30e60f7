"""The result of a roll."""

from collections.abc import Callable, Collection, Sequence

from msgspec import Struct

type FaceSource = Callable[[int], int]
"""Takes a die's number of sides, and returns the face rolled."""


class RollResult(Struct, frozen=True, gc=False):
    """`faces` are in the order rolled, and empty if only a total was entered.

    `dropped` has the indexes of the faces that were dropped or rerolled. `sides` has each die's
    size, and is empty if all the dice are of one size.
    """

    total: int
    faces: tuple[int, ...] = ()
    dropped: tuple[int, ...] = ()
    sides: tuple[int, ...] = ()


def describe_faces(faces: Sequence[int], dropped: Collection[int]) -> str:
    """Format `faces`, with those at the `dropped` indexes struck through: "9, ~1~, 1"."""
    return ", ".join(f"~{face}~" if i in dropped else str(face) for i, face in enumerate(faces))
