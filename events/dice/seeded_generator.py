"""The deterministic generator of engine dice, as specified in docs/dice.md.

Stored event logs depend on its exact output, so any change needs a new `ALGORITHM` name.
"""

from functools import lru_cache
from hashlib import blake2b

from .result import FaceSource

ALGORITHM = "blake2b-v1"

_WORD_RANGE = 1 << 32
# A sentinel above a block's 512 bits. The buffer equals 1 once the block is consumed.
_END_OF_BLOCK = 1 << 512


def keyed_faces(seed: str, who: str, purpose: str, draw: int) -> FaceSource:
    """Return the face source for roll number `draw` of `who` for `purpose`."""
    prefix_hash = _hash_prefix(seed, who, purpose)
    counter = draw
    buffer = 1

    def generate_face(sides: int) -> int:
        nonlocal counter, buffer
        while True:
            if buffer == 1:
                block = prefix_hash.copy()
                block.update(counter.to_bytes(16, "little"))
                counter += 1 << 64  # The low half is the draw and the high half the block index.
                buffer = int.from_bytes(block.digest(), "little") | _END_OF_BLOCK
            word = buffer & 0xFFFFFFFF
            buffer >>= 32
            if word < _WORD_RANGE - _WORD_RANGE % sides:
                return word % sides + 1

    return generate_face


@lru_cache(maxsize=4096)
def _hash_prefix(seed: str, who: str, purpose: str) -> blake2b:
    key = blake2b(seed.encode()).digest()
    return blake2b(_encode_with_length(who) + _encode_with_length(purpose), key=key)


def _encode_with_length(text: str) -> bytes:
    encoded = text.encode()
    return len(encoded).to_bytes(8, "little") + encoded
