"""Imports the fights of an export into a campaign, in one transaction."""

import pickle
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO, Literal

from msgspec import Struct

from ...common.clock import Clock
from ...common.errors import CorruptFightError, Refused, StorageError
from ...common.limits import MAX_NAME_LENGTH, validate_name
from ...events.commands import Fork
from ...events.steps import Step, encode_step
from ...events.store.event_store import EventStore
from .import_validator import ImportedFight, read_fights

_DIVERGED_CODE = "fight_diverged"


class ImportResult(Struct, frozen=True):
    """`steps` steps of the export's `fight` were added to the campaign's fight `stored_as`."""

    fight: str
    stored_as: str
    outcome: Literal["added", "extended", "unchanged"]
    steps: int


def import_fights(
    store: EventStore,
    source: Path | BinaryIO,
    fight: str | None = None,
    *,
    name: str | None = None,
    keep_both: bool = False,
    allow_incomplete: bool = False,
) -> list[ImportResult]:
    """Import every fight of an export, or only the one named `fight`.

    `name` renames a single fight. With `keep_both`, a fight that has diverged from the
    campaign's, or is corrupt there, is stored under another name. `allow_incomplete` accepts a
    truncated export. Everything is validated before the write lock is taken.
    """
    new_name = None if name is None else validate_name(name, "the new name")
    results: list[ImportResult] = []
    with _open_source(source) as file, TemporaryFile() as spool:
        for imported in read_fights(file, fight, allow_incomplete=allow_incomplete):
            if name is not None and results:
                raise Refused("it has several fights; select the one to rename", "several_fights")
            results.append(_import_fight(store, imported, new_name, keep_both, dry_run=True))
            if results[-1].steps:
                pickle.dump(imported, spool)
        spool.seek(0)
        if pending_indexes := [index for index, result in enumerate(results) if result.steps]:
            with store.write_transaction(create=True):
                # The outcome can differ from the dry run's, since play may have continued.
                for index in pending_indexes:
                    results[index] = _import_fight(store, pickle.load(spool), new_name, keep_both)
    return results


def _import_fight(
    store: EventStore,
    fight: ImportedFight,
    new_name: str | None,
    keep_both: bool,
    *,
    dry_run: bool = False,
) -> ImportResult:
    """Add `fight` to the campaign, or extend the stored fight that it continues."""
    # No hash covers the name on a line, so an edited one is reported as a rename.
    recorded_name, diverging_step = fight.recorded_name, 0
    for name in _iterate_candidate_names(new_name or fight.name, keep_both):
        target = store.get_fight_by_name(name) if store.has_campaign() else None
        if target is None:
            bodies = _rename_fight(fight, name, store.clock)
            if not dry_run:
                store.add_fight(name, bodies)
            return ImportResult(recorded_name, name, "added", len(bodies))
        try:
            stored_bodies = store.read_bodies(target.id)
        except CorruptFightError:
            if keep_both:
                continue
            raise
        diverging_step = _find_diverging_step(stored_bodies, fight.bodies)
        new_bodies = fight.bodies[len(stored_bodies) :]
        if not diverging_step and not new_bodies:
            return ImportResult(recorded_name, target.name, "unchanged", 0)
        if not diverging_step and target.name == recorded_name:
            if not dry_run:
                store.append_steps(target.id, len(stored_bodies), new_bodies)
            return ImportResult(recorded_name, target.name, "extended", len(new_bodies))
        diverging_step = diverging_step or len(stored_bodies) + 1
    if new_name is not None:
        message = f"there is already another fight named {new_name}; choose a new name"
        raise Refused(message, "duplicate_name", name=new_name)
    message = (
        f"{fight.name} differs from this campaign's fight of that name"
        f" from step {diverging_step} on"
    )
    raise Refused(message, _DIVERGED_CODE, fight=fight.name, step=diverging_step)


def _iterate_candidate_names(name: str, keep_both: bool) -> Iterator[str]:
    yield name
    for number in count(1) if keep_both else ():
        suffix = " (imported)" if number == 1 else f" (imported {number})"
        yield name[: MAX_NAME_LENGTH - len(suffix)].rstrip() + suffix


def _rename_fight(fight: ImportedFight, name: str, clock: Clock) -> list[bytes]:
    """Return the bodies to store. They contain the fight's name, so a new one adds a step."""
    if name == fight.recorded_name:
        return fight.bodies
    fork = Fork(name, fight.recorded_name, what_if=fight.is_what_if)
    return [*fight.bodies, encode_step(Step(len(fight.bodies) + 1, clock(), fork))]


def _find_diverging_step(first: Sequence[bytes], second: Sequence[bytes]) -> int:
    """Return the number of the first step that differs, or 0 if one is a prefix of the other."""
    pairs = enumerate(zip(first, second, strict=False), 1)
    return next((number for number, (left, right) in pairs if left != right), 0)


@contextmanager
def _open_source(source: Path | BinaryIO) -> Generator[BinaryIO]:
    """Yield the open file, and prefix the errors of the block with its name."""
    prefix = f"cannot import {source if isinstance(source, Path) else 'the input'}"
    try:
        with source.open("rb") if isinstance(source, Path) else nullcontext(source) as file:
            yield file
    except Refused as refusal:
        if refusal.code == _DIVERGED_CODE:
            raise
        raise refusal.with_prefix(prefix) from None
    except OSError as error:
        raise StorageError(f"{prefix}: {error.strerror}", "cannot_read") from error
