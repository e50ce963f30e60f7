"""Reads the fights of an export, and refuses any that could not be loaded once stored."""

import codecs
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any, BinaryIO, cast

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ...common import limits
from ...common.errors import Refused
from ...common.limits import create_limit_error, validate_name, validate_text
from ...common.name_matching import create_unknown_name_error, normalize_name
from ...events import commands
from ...events.steps import Step
from ...events.store.schema import INITIAL_HASH, compute_step_hash
from ...events.vocabulary import Joined, Noted, PlayerChanged, Rolled, RoundStarted
from ..audit.findings import InvalidStepError
from ..audit.step_validator import (
    add_untrusted_step,
    create_empty_history,
    decode_next_step,
    get_recorded_name,
)
from .exporter import ExportLine

MAX_LINE_BYTES = limits.MAX_STEP_BYTES + 10_000
MAX_RECORDED_NUMBER = limits.MAX_NUMBER * 1_000_000
"""Rules add and multiply their inputs, so an event can exceed the limit on input."""

_DIGITS_TO_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_LONG_NUMBER = b"0" * len(str(MAX_RECORDED_NUMBER))
_PLAYER_LABEL = "a player's name"
_decode_line = msgspec.json.Decoder(ExportLine).decode


class ImportedFight(Struct, frozen=True):
    """A validated fight. `name` is on its lines, and `recorded_name` in its steps."""

    name: str
    recorded_name: str
    is_what_if: bool
    bodies: list[bytes]


def read_fights(
    file: BinaryIO, fight: str | None = None, *, allow_incomplete: bool = False
) -> Iterator[ImportedFight]:
    """Yield each fight of an export, or only the one named `fight`. One is in memory at a time."""
    names_by_key: dict[str, str] = {}
    lines = _read_lines(file, allow_incomplete=allow_incomplete)
    for exported_name, group in groupby(lines, key=lambda pair: pair[1].fight):
        name = validate_name(exported_name, "a fight's name")
        key = normalize_name(name)
        if fight is None or key == normalize_name(fight):
            numbered_lines = iter(group)
            if key in names_by_key:
                line_number, _ = next(numbered_lines)
                message = (
                    f"{name} occurs again at line {line_number}; the lines of a fight must be"
                    " consecutive, in order, and have the same spelling of its name"
                )
                raise Refused(message, "duplicate_name", name=name, line=line_number)
            yield _validate_fight(name, list(_verify_hashes(numbered_lines)))
        names_by_key[key] = name
    if not names_by_key:
        raise Refused("it contains no steps", "empty_export")
    if fight is not None and normalize_name(fight) not in names_by_key:
        raise create_unknown_name_error(fight, list(names_by_key.values()), "fight")


def _read_lines(file: BinaryIO, *, allow_incomplete: bool) -> Iterator[tuple[int, ExportLine]]:
    """Yield each line with its number. `allow_incomplete` accepts a truncated file."""
    previous: ExportLine | None = None
    for number, text in enumerate(iter(partial(file.readline, MAX_LINE_BYTES + 1), b""), 1):
        if len(text) > MAX_LINE_BYTES:
            raise create_limit_error(f"line {number} has too many bytes", MAX_LINE_BYTES)
        if number == 1:
            text = text.removeprefix(codecs.BOM_UTF8)
        if not text or text.isspace():
            continue
        try:
            line = _decode_line(text)
        except (ValueError, RecursionError, msgspec.MsgspecError) as error:
            if previous and not text.endswith(b"\n") and (previous.more or allow_incomplete):
                break  # The file is truncated in this line.
            message = (
                f"line {number} is not a line of an export, which is UTF-8 text with one JSON"
                f" object per line ({error})"
            )
            raise Refused(message, "invalid_export", line=number) from None
        if line.partial:
            raise Refused("it is a players' copy, not a full record", "redacted_export")
        if previous and previous.more == "steps" and line.step == 1 and not allow_incomplete:
            raise _create_incomplete_error(previous)
        yield number, line
        previous = line
    if previous and previous.more and not allow_incomplete:
        raise _create_incomplete_error(previous)


def _create_incomplete_error(last_line: ExportLine) -> Refused:
    fight, step = last_line.fight, last_line.step
    message = f"it is incomplete: the {last_line.more} after step {step} of {fight} are missing"
    return Refused(message, "incomplete_export", fight=fight, step=step)


def _verify_hashes(numbered_lines: Iterator[tuple[int, ExportLine]]) -> Iterator[bytes]:
    """Yield the body of each line."""
    step_hash = INITIAL_HASH
    for step, (number, line) in enumerate(numbered_lines, 1):
        if line.step != step:
            message = f"line {number} has step {line.step} of {line.fight}, expected step {step}"
            raise Refused(message, "step_out_of_order", line=number, step=step)
        body = bytes(line.body)
        step_hash = compute_step_hash(step_hash, body)
        if step_hash.hex() != line.hash:
            message = (
                f"line {number}, step {step} of {line.fight}, does not match its hash:"
                " it has been altered or reformatted"
            )
            raise Refused(message, "hash_mismatch", line=number, step=step)
        yield body


def _validate_fight(name: str, bodies: list[bytes]) -> ImportedFight:
    try:
        history = create_empty_history(bodies[0])
        for body in bodies:
            step = decode_next_step(history, body)
            try:
                _validate_limits(step, body)
                add_untrusted_step(history, step)
                combatant_count = len(history.current.state.combatants)
                _validate_count(combatant_count, limits.MAX_COMBATANTS, "combatants")
            except Refused as refusal:
                raise refusal.with_prefix(f"{name}, step {step.step}") from None
    except InvalidStepError as error:
        finding = replace(error.finding, fight=name)
        raise Refused(
            str(finding), "invalid_step", fight=name, step=finding.step, kind=finding.kind
        ) from None
    recorded_name = get_recorded_name(history)
    _validate_stored_name(recorded_name, f"the name in the steps of {name}")
    return ImportedFight(name, recorded_name, history.is_what_if, bodies)


def _validate_limits(step: Step, body: bytes) -> None:
    _validate_count(len(body), limits.MAX_STEP_BYTES, "bytes")
    # Visiting every field is slow, so it is done only if the body has a long run of digits.
    if _LONG_NUMBER in body.translate(_DIGITS_TO_ZEROS):
        _validate_numbers(msgspec.to_builtins(step))
    for part in (step, *step.rewritten):
        _validate_stored_name(part.author, "the author's name")
        if part.request_id is not None:
            validate_text(part.request_id, "the request id", limits.MAX_NAME_LENGTH)
        _validate_command(part.command)
        _validate_events(part)


def _validate_command(command: commands.Command | None) -> None:
    match command:
        case commands.Fork():
            _validate_stored_name(command.of, "a fight's name")
        case commands.Start() | commands.Add():
            for entrant in command.entrants:
                _validate_stored_name(entrant.player, _PLAYER_LABEL)
        case commands.SetStats():
            _validate_stored_name(command.player or None, _PLAYER_LABEL)
        case commands.Amend():
            _validate_command(command.command)
        case _:
            pass


def _validate_events(step: Step) -> None:
    joined_count = 0
    for event in step.events:
        if type(event) is Rolled:
            _validate_count(len(event.faces), limits.MAX_DICE_PER_ROLL, "dice")
        elif type(event) is Joined:
            _validate_stored_name(event.who, "a combatant's name")
            _validate_stored_name(event.side, "a side's name")
            _validate_stored_name(event.player, _PLAYER_LABEL)
            _validate_count(joined_count := joined_count + 1, limits.MAX_COMBATANTS, "combatants")
        elif type(event) is PlayerChanged:
            _validate_stored_name(event.player, _PLAYER_LABEL)
        elif type(event) is Noted:
            validate_text(event.text, "a note")
        elif type(event) is RoundStarted:
            limits.validate_number(event.round, "a round number")


def _validate_numbers(value: object) -> None:
    stack: list[Any] = [value]
    while stack:
        item = stack.pop()
        if isinstance(item, dict):
            stack += cast(dict[str, Any], item).values()
        elif isinstance(item, list | tuple):
            stack += cast(Sequence[Any], item)
        elif isinstance(item, int) and abs(item) > MAX_RECORDED_NUMBER:
            raise create_limit_error("a number is too large", MAX_RECORDED_NUMBER)


def _validate_stored_name(name: str | None, label: str) -> None:
    if name is not None and validate_name(name, label) != name:
        raise Refused(f"{label} has extra whitespace: {name!a}", "invalid_text", label=label)


def _validate_count(count: int, limit: int, plural_noun: str) -> None:
    if count > limit:
        raise create_limit_error(f"too many {plural_noun}", limit)
