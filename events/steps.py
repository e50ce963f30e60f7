"""A step, and its stored form."""

from collections.abc import Collection
from datetime import datetime
from functools import cache, reduce
from operator import or_
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct
from msgspec.json import Decoder

from ..common.limits import MAX_STEP_BYTES, create_limit_error
from .commands import Command
from .vocabulary import Event

# msgspec cannot resolve a PEP 695 parameter in the forward reference below.
E = TypeVar("E", bound=Event, default=Event)


class Step(Struct, Generic[E], frozen=True, omit_defaults=True, gc=False):  # noqa: UP046
    """One command, with all the events that followed from it.

    An amendment holds the steps it ran again in `rewritten`. They keep their numbers and times,
    and name it in `amended_in`. `version` is the ruleset's, where it is not the fight's first.
    `author` is the player who submitted the step, or None for the game master.
    """

    step: int
    time: datetime
    command: Command
    events: tuple[E, ...] = ()
    rewritten: "tuple[Step[E], ...]" = ()
    amended_in: int | None = None
    version: int | None = None
    author: str | None = None
    request_id: str | None = None


type EventTypes = tuple[type[Event], ...]

_encoder = msgspec.json.Encoder()


def encode_step(step: Step) -> bytes:
    body = _encoder.encode(step)
    if len(body) > MAX_STEP_BYTES:
        raise create_limit_error(f"the step would take {len(body):,} bytes", MAX_STEP_BYTES)
    return body


def create_step_type(event_types: EventTypes) -> Any:
    """Return the type of a step that may hold these events."""
    return Step[create_union(event_types)]


@cache
def create_step_decoder(event_types: EventTypes) -> Decoder[Step]:
    return Decoder(create_step_type(event_types))


@cache
def get_tag(struct_type: type[Struct]) -> str:
    return str(struct_type.__struct_config__.tag)


def decode_ruleset_name(first_step_body: bytes) -> str:
    return _first_step_decoder.decode(first_step_body).command.rules


class _PartialStart(Struct, gc=False):
    rules: str


class _PartialFirstStep(Struct, gc=False):
    command: _PartialStart


_first_step_decoder = Decoder(_PartialFirstStep)


def create_union(types: Collection[Any]) -> Any:
    return reduce(or_, types)
