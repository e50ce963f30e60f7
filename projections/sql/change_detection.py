"""Detecting whether a cache is out of date, and which of a viewer's fights have changed."""

import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from zlib import crc32

from duckdb import DuckDBPyConnection
from msgspec import Struct

from ...common.errors import CorruptFightError, Refused
from ...common.viewers import Viewer, normalize_player_name
from ...events.store.event_store import EventStore, StoredFight
from ...rulesets.registry import BUILT_IN, ENTRY_POINT_GROUP, load_ruleset
from .catalog import build_schema
from .history_reader import find_last_fork

# Increment this when the loader writes other rows for the same steps.
_LOADER_VERSION = 3
_REDACTION_PACKAGES = ("common", "engine", "events", "projections", "rulesets")

_SECOND_NS = 1_000_000_000
_FINE_TIMESTAMP_RESOLUTION_NS = 20_000_000
_COARSE_TIMESTAMP_RESOLUTION_NS = 2 * _SECOND_NS


class FightSource(Struct, frozen=True):
    """`fight_id` is the viewer's. `step_count` is None if the store has steps but no such fight."""

    fight_id: int
    stored: StoredFight
    step_count: int | None

    def read_bodies(self, store: EventStore) -> list[bytes]:
        """Raise `CorruptFightError` unless at least `step_count` steps are intact."""
        if self.step_count is None:
            raise CorruptFightError(self.stored.name, 1, "belongs to no listed fight")
        return store.read_counted_bodies(self.stored.id, self.step_count)

    def compute_checksum(self, bodies: Sequence[bytes]) -> int:
        identity = f"{self.stored.id} {self.stored.name}"
        return len(bodies) << 32 | crc32(b"".join(bodies), crc32(identity.encode()))


def _list_sources(store: EventStore, viewer: Viewer) -> list[FightSource]:
    """Return the viewer's fights. Redacted ids are consecutive, since a gap shows a what-if."""
    # The table's own rows are counted: a corrupt index or `fights` page can hide some.
    counts = store.count_steps()
    fights: dict[StoredFight, int | None] = {f: counts.pop(f.id, 0) for f in store.list_fights()}
    fights |= {StoredFight(fight_id, f"number {fight_id}"): None for fight_id in counts}
    if not viewer.is_redacted:
        return [FightSource(fight.id, fight, count) for fight, count in fights.items()]
    visible_fights = (fight for fight in fights if not _is_what_if(store, fight))
    return [FightSource(n, fight, fights[fight]) for n, fight in enumerate(visible_fights, 1)]


def find_stale_sources(
    connection: DuckDBPyConnection, store: EventStore, viewer: Viewer
) -> tuple[list[FightSource], list[int]]:
    """Verify every loaded fight. Return the sources to load, and the ids of the rows to delete."""
    sql = "SELECT fight_id, if(list_contains(?::TEXT[], rules), NULL, checksum) FROM stored.sources"
    checksums: dict[int, int | None] = dict(
        connection.execute(sql, [list_changed_rulesets(connection)]).fetchall()
    )
    stale_sources: list[FightSource] = []
    for source in _list_sources(store, viewer):
        if (checksum := checksums.get(source.fight_id)) is not None:
            with suppress(CorruptFightError):
                if checksum == source.compute_checksum(source.read_bodies(store)):
                    del checksums[source.fight_id]
                    continue
        stale_sources.append(source)
    return stale_sources, list(checksums)


def _is_what_if(store: EventStore, fight: StoredFight) -> bool:
    # No hash or ruleset is needed, so a what-if stays secret even if it cannot be loaded.
    fork = find_last_fork([row.body for row in store.read_fight_rows(fight.id)])
    return fork is not None and fork.what_if


def get_file_signature(path: Path) -> str | None:
    """Return file metadata that changes on every write.

    Return None if the last write is so recent that the next could get the same timestamp.
    """
    status = path.stat()
    resolution = (
        _FINE_TIMESTAMP_RESOLUTION_NS
        if status.st_ctime_ns % _SECOND_NS and status.st_mtime_ns % _SECOND_NS
        else _COARSE_TIMESTAMP_RESOLUTION_NS
    )
    # Timestamps come from the system clock, whichever clock the store has.
    if abs(time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns)) < resolution:
        return None
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def compute_cache_format(viewer: Viewer) -> str:
    """Return a value that differs between audiences, and between library versions."""
    schema_checksum = crc32(build_schema().encode(), _LOADER_VERSION)
    if not viewer.is_redacted:
        return str(schema_checksum)
    player = normalize_player_name(viewer.name or "")
    return f"{schema_checksum} {compute_library_checksum()} {player}"


@cache
def compute_library_checksum() -> int:
    """Return a checksum of the code that redaction runs, the built-in rulesets included."""
    root, checksum = Path(__file__).parents[2], 0
    for package in _REDACTION_PACKAGES:
        for directory, subdirectories, names in (root / package).walk():
            subdirectories[:] = sorted(set(subdirectories) - {"__pycache__"})
            for name in sorted(names):
                if name.endswith(".py"):
                    checksum = crc32((directory / name).read_bytes(), checksum)
    return checksum


def get_ruleset_fingerprint(name: str) -> str:
    if name in BUILT_IN:
        return "built in"
    try:
        ruleset = load_ruleset(name)
    except Refused:
        return "unavailable"
    from importlib.metadata import entry_points

    plugins = entry_points(group=ENTRY_POINT_GROUP, name=name)
    return f"{ruleset.version} {[plugin.dist.version for plugin in plugins if plugin.dist]}"


def list_changed_rulesets(connection: DuckDBPyConnection) -> list[str]:
    """Return the rulesets that were installed, removed or upgraded since they redacted a fight."""
    sql = "SELECT DISTINCT rules, ruleset_fingerprint FROM stored.sources WHERE rules NOTNULL"
    rows = connection.execute(sql).fetchall()
    return [name for name, fingerprint in rows if fingerprint != get_ruleset_fingerprint(name)]
