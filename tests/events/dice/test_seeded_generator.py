import hashlib
import itertools
import struct
from collections import Counter

import pytest

from combatlog import roll
from combatlog.events.dice import ALGORITHM, keyed_faces


def generate_reference_faces(seed, who, purpose, draw, dice):
    """A direct implementation of the specification in docs/dice.md."""
    key = hashlib.blake2b(seed.encode("utf-8"), digest_size=64).digest()
    names = [who.encode("utf-8"), purpose.encode("utf-8")]
    prefix = b"".join(struct.pack("<Q", len(name)) + name for name in names)
    blocks = (
        hashlib.blake2b(prefix + struct.pack("<QQ", draw, n), key=key, digest_size=64).digest()
        for n in itertools.count()
    )
    words = (word for block in blocks for word in struct.unpack("<16I", block))
    return [next(w % sides + 1 for w in words if w < 2**32 // sides * sides) for sides in dice]


@pytest.mark.parametrize("seed", ["", "dragon", "d\u00e9" * 500], ids=["empty", "short", "long"])
@pytest.mark.parametrize("draw", [0, 1, 2**40])
def test_engine_dice_follow_their_specification(seed, draw):
    # The largest die here rejects one word in six.
    dice = [20, 1, 6, 900_000_000, 100] * 40
    next_face = keyed_faces(seed, "\u00c9owyn", "to hit", draw)
    expected = generate_reference_faces(seed, "\u00c9owyn", "to hit", draw, dice)
    assert [next_face(sides) for sides in dice] == expected


def test_the_published_example_never_changes():
    next_face = keyed_faces("dragon", "Kojak", "to hit", 0)
    assert (ALGORITHM, [next_face(20) for _ in range(5)]) == ("blake2b-v1", [4, 20, 16, 7, 3])


def test_each_argument_changes_the_stream_and_is_delimited():
    keys = [("a", "b", "c", 0), ("a", "b", "c", 1), ("a", "bc", "", 0), ("ab", "", "c", 0)]
    assert len({keyed_faces(*key)(10**9) for key in keys}) == len(keys)


def test_first_faces_are_uniformly_distributed():
    counts = Counter(keyed_faces("fair", "Kojak", "to hit", draw)(20) for draw in range(20_000))
    chi_squared = sum((counts[face] - 1000) ** 2 / 1000 for face in range(1, 21))
    assert chi_squared < 43.8  # The 0.1% critical value for 19 degrees of freedom.


def test_rolls_outside_a_fight_show_every_face_and_no_other():
    assert set(roll("1000d6").faces) == {1, 2, 3, 4, 5, 6}
    assert roll("20d100").faces != roll("20d100").faces
