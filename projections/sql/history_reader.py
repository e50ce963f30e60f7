"""Reading a fight's encoded steps without its ruleset."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import msgspec
from msgspec import Raw, Struct, defstruct
from msgspec.json import Decoder

from ...events.commands import Amend, BaseCommand, Fork, Ruling
from ...events.steps import Step, create_union, get_tag
from ...events.timeline import REWRITING_COMMANDS, Timeline
from ...events.vocabulary import COMMON_EVENTS
from .row_projector import HANDLERS
from .rows import EVENT_TABLES


class _TaggedEvent(Struct, gc=False):
    type: str


class _TaggedStep(Struct, gc=False):
    events: tuple[_TaggedEvent, ...] = ()
    rewritten: "tuple[_TaggedStep, ...]" = ()


class _ForkStep(Struct, gc=False):
    command: Fork


_decode_tags = Decoder(_TaggedStep).decode
_decode_fork_step = Decoder(_ForkStep).decode
_decode_fields = Decoder(dict[str, Raw]).decode
_decode_items = Decoder(list[Raw]).decode


class StepVersion(Struct, gc=False):
    """A step as submitted or as an amendment rewrote it, and the live step before it then."""

    step: Step
    body: bytes
    previous: Step | None
    live: bool = True


class HistoryReader:
    """Decodes only the event fields that the tables hold, which is several times faster."""

    def __init__(self) -> None:
        self._event_types = {tag: _create_stub_type(tag) for tag in map(get_tag, COMMON_EVENTS)}
        self._event_types |= {get_tag(cls): cls for cls in (*EVENT_TABLES, *HANDLERS)}
        self._decoder = _create_partial_decoder(self._event_types.values())

    def read_history(self, bodies: list[bytes]) -> tuple[Timeline, list[StepVersion]]:
        """Return the timeline, and every version of every step, oldest first."""
        try:
            steps = list(map(self._decoder.decode, bodies))
        except msgspec.ValidationError:
            self._register_event_types(bodies)
            steps = list(map(self._decoder.decode, bodies))
        timeline = Timeline(steps)
        if len(timeline.live) == len(steps):
            return timeline, list(map(StepVersion, steps, bodies, [None, *steps]))
        live_ids = set(map(id, timeline.live))
        live_ids.update(id(step) for step in timeline.undo_stack if isinstance(step.command, Amend))
        versions = _list_versions(steps, bodies)
        for version in versions:
            version.live = id(version.step) in live_ids
        return timeline, versions

    def _register_event_types(self, bodies: list[bytes]) -> None:
        for tagged_step in map(_decode_tags, bodies):
            for step in (tagged_step, *tagged_step.rewritten):
                for event in step.events:
                    self._event_types.setdefault(event.type, _create_stub_type(event.type))
        self._decoder = _create_partial_decoder(self._event_types.values())


def find_last_fork(bodies: Sequence[bytes]) -> Fork | None:
    """Return the newest fork command among `bodies`, which may be corrupt."""
    for body in reversed(bodies):
        if b'"fork"' in body:
            with suppress(msgspec.DecodeError, UnicodeError):
                return _decode_fork_step(body).command
    return None


def remove_seed(step: Step, body: bytes) -> bytes:
    """Return the `body` of a `new` or `amend` step without the random seed or rewritten steps."""
    fields = _decode_fields(body)
    fields.pop("rewritten", None)
    fields["command"] = _remove_seed_field(fields["command"])
    if step.events:
        first_event, *other_events = _decode_items(fields["events"])
        events = [_remove_seed_field(first_event), *other_events]
        fields["events"] = Raw(msgspec.json.encode(events))
    return msgspec.json.encode(fields)


def _remove_seed_field(command_or_event: Raw) -> Raw:
    fields = _decode_fields(command_or_event)
    fields.pop("seed", None)
    if "command" in fields:
        fields["command"] = _remove_seed_field(fields["command"])
    return Raw(msgspec.json.encode(fields))


def _list_versions(steps: list[Step], bodies: list[bytes]) -> list[StepVersion]:
    versions: list[StepVersion] = []
    timeline = Timeline()
    for step, body in zip(steps, bodies, strict=True):
        versions.append(StepVersion(step, body, timeline.live[-1] if timeline.live else None))
        timeline.add_steps((step,))
        if step.rewritten:
            unchanged_steps = timeline.live[: -len(step.rewritten)]
            rewritten_bodies = map(bytes, _decode_items(_decode_fields(body)["rewritten"]))
            previous_steps = [unchanged_steps[-1] if unchanged_steps else None, *step.rewritten]
            versions.extend(map(StepVersion, step.rewritten, rewritten_bodies, previous_steps))
    return versions


def _create_partial_decoder(event_types: Iterable[type[Struct]]) -> Decoder[Step]:
    """`time` stays as text. A command that the timeline does not need keeps only its tag."""
    command_types = {*BaseCommand.__subclasses__(), *Ruling.__subclasses__()} - {Ruling}
    stubs = [_create_stub_type(get_tag(cls)) for cls in command_types - REWRITING_COMMANDS]
    step_fields: list[Any] = [
        ("step", int),
        ("time", str),
        ("command", create_union([*REWRITING_COMMANDS, *stubs])),
        ("events", list[create_union(list(event_types))], ()),
        ("amended_in", int | None, None),
    ]
    rewritten_type = defstruct("RewrittenStep", step_fields, gc=False)
    step_fields.append(("rewritten", tuple[rewritten_type, ...], ()))
    step_type: Any = defstruct("PartialStep", step_fields, gc=False)
    return Decoder(step_type)


@cache
def _create_stub_type(tag: str) -> type[Struct]:
    return defstruct("Stub", [], tag=tag, gc=False)
