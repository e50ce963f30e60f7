"""Writes a campaign as JSON Lines."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, Literal

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from ...common.errors import StorageError
from ...events.store.event_store import EventStore, StoredFight
from ..audit.findings import Finding
from ..audit.hash_verifier import FileChain, verify_fight_chain, verify_file_chain
from .atomic_write import open_atomically

_encode_lines: Callable[[list["ExportLine"]], bytes] = msgspec.json.Encoder().encode_lines  # pyright: ignore[reportUnknownMemberType, reportUnknownVariableType]


class ExportLine(Struct, frozen=True, omit_defaults=True, gc=False):
    """One step. `body` is the stored bytes, so that `hash` can be verified.

    A redacted export has `partial` instead of `hash`. On every line but the last, `more` says what
    follows, so that truncation is detected at any point.
    """

    fight: str
    step: int
    hash: str = ""
    partial: str = ""
    body: Raw = Raw()
    more: Literal["", "steps", "fights"] = ""


class OmittedFight(Struct, frozen=True):
    """A fight of which only the first `kept_step_count` steps were exported.

    `is_corrupt` is False for an intact fight whose ruleset cannot be loaded for a redacted export.
    """

    fight: str
    problem: str
    kept_step_count: int = 0
    is_corrupt: bool = True


class ExportResult(Struct):
    """With `is_corrupt`, the file has lost pages or rows, and whole fights may be missing."""

    fights: int = 0
    steps: int = 0
    omitted_fights: list[OmittedFight] = []
    is_corrupt: bool = False

    @property
    def ok(self) -> bool:
        """Whether the export lost nothing to corruption."""
        return not self.is_corrupt and not any(fight.is_corrupt for fight in self.omitted_fights)


type ExportItem = list[ExportLine] | OmittedFight
"""The lines of one fight, or the reason why some or all of them are omitted."""


def export_fights(
    store: EventStore,
    destination: Path | BinaryIO,
    fight: str | None = None,
    *,
    salvage: bool = False,
) -> ExportResult:
    """Write the fight named `fight`, or all. `salvage` keeps a corrupt fight's intact prefix."""
    # Read before the fights, so that a fight started meanwhile is not reported as lost.
    chain = verify_file_chain(store) if fight is None else None
    fights = store.list_fights() if fight is None else [store.find_fight(fight)]
    items = (item for stored in fights for item in _read_fight(store, stored, chain, salvage))
    return write_export(store, destination, items, chain, can_salvage=not salvage)


def write_export(
    store: EventStore,
    destination: Path | BinaryIO,
    items: Iterable[ExportItem],
    chain: FileChain | None,
    *,
    can_salvage: bool = False,
) -> ExportResult:
    """`chain` is None for a single fight. `can_salvage` is passed on as an error's parameter."""

    def write_file(file: BinaryIO) -> ExportResult:
        result = _write_items(file, items)
        result.is_corrupt = store.is_corrupt or (chain is not None and _has_lost_rows(store, chain))
        if not result.fights and (result.omitted_fights or result.is_corrupt):
            raise StorageError(
                f"nothing intact to export: {_format_cause(store, result)}",
                "nothing_to_export",
                can_salvage=can_salvage and bool(result.omitted_fights),
            )
        return result

    if not isinstance(destination, Path):
        try:
            return write_file(destination)
        except BrokenPipeError:
            raise
        except OSError as error:
            message = f"cannot write the export: {error.strerror}"
            raise StorageError(message, "cannot_write") from error
    with open_atomically(destination, store.path) as file:
        result = write_file(file)
        if not result.ok and destination.exists() and destination.stat().st_size:
            message = (
                f"the export is incomplete ({_format_cause(store, result)}), and {destination}"
                " may contain the lost steps; choose a new name"
            )
            raise StorageError(message, "backup_exists", path=str(destination))
    return result


def _read_fight(
    store: EventStore, fight: StoredFight, chain: FileChain | None, salvage: bool
) -> Iterator[ExportItem]:
    step_count = chain.row_counts.get(fight.id, 0) if chain else store.scan_last_step(fight.id)
    rows = store.read_fight_rows(fight.id)
    finding = next(verify_fight_chain(rows), None)
    if not finding and (store.has_lost_steps(fight.id) or len(rows) < step_count):
        finding = Finding("missing", "the file is corrupt from this step on", len(rows) + 1)
    if finding:
        step = finding.step or 1
        rows = rows[: step - 1] if salvage else []
        yield OmittedFight(fight.name, f"step {step}: {finding.problem}", len(rows))
    yield [ExportLine(fight.name, row.step, row.hash.hex(), body=Raw(row.body)) for row in rows]


def _write_items(file: BinaryIO, items: Iterable[ExportItem]) -> ExportResult:
    result = ExportResult()
    # A fight's last line is buffered until it is known whether another fight follows.
    last_lines: list[ExportLine] = []
    for item in items:
        if isinstance(item, OmittedFight):
            result.omitted_fights.append(item)
        elif item:
            lines = [replace(line, more="fights") for line in last_lines]
            lines += (replace(line, more="steps") for line in item[:-1])
            file.write(_encode_lines(lines))
            last_lines = item[-1:]
            result.fights += 1
            result.steps += len(item)
    file.write(_encode_lines(last_lines))
    file.flush()
    return result


def _has_lost_rows(store: EventStore, chain: FileChain) -> bool:
    """Return whether the file lacks rows that no fight's own chain shows to be missing."""
    unlisted_ids = chain.row_counts.keys() - {fight.id for fight in store.list_fights()}
    return bool(unlisted_ids or (chain.gaps and not chain.are_gaps_inside_fights()))


def _format_cause(store: EventStore, result: ExportResult) -> str:
    if not result.omitted_fights:
        return f"{store.path} is corrupt"
    return f"{result.omitted_fights[0].fight}, {result.omitted_fights[0].problem}"
