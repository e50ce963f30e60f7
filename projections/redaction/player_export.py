"""The redacted export: the steps that a viewer sees, without the random seed or hashes."""

from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec import Raw

from ...common.errors import StorageError
from ...common.viewers import Viewer
from ...engine.audit.hash_verifier import verify_file_chain
from ...engine.transfer.exporter import (
    ExportItem,
    ExportLine,
    ExportResult,
    OmittedFight,
    write_export,
)
from ...events.store.event_store import EventStore
from ..campaign_view import ListedFight, iterate_fights, load_listed_fight

NOT_A_FULL_RECORD = "a players' copy, not a full record"


def export_for_players(
    store: EventStore, destination: Path | BinaryIO, fight: str | None, viewer: Viewer
) -> ExportResult:
    """The export can be read, but neither audited nor imported. `fight` is a stored name."""
    if fight is None:
        chain, fights = verify_file_chain(store), iterate_fights(store, viewer)
    else:
        chain, fights = None, [load_listed_fight(store, store.find_fight(fight), viewer)]
    return write_export(store, destination, map(_create_item, fights), chain)


def _create_item(fight: ListedFight) -> ExportItem:
    if fight.view is None:
        if isinstance(fight.error, StorageError):
            return OmittedFight(fight.name, "its steps are corrupt")
        return OmittedFight(fight.name, str(fight.error), is_corrupt=False)
    encode = msgspec.json.encode
    return [
        ExportLine(fight.name, step.step, partial=NOT_A_FULL_RECORD, body=Raw(encode(step)))
        for step in fight.view.steps
    ]
