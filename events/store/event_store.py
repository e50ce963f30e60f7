"""The append-only store: fights, and their steps as hash-chained rows of bytes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import starmap
from pathlib import Path
from sqlite3 import Connection

from msgspec import Struct

from ...common.clock import Clock, read_system_clock
from ...common.errors import CorruptFightError, FightMovedOn, Refused
from ...common.name_matching import match_name, normalize_name
from .connection import Database
from .index_verifier import find_last_step
from .schema import INITIAL_HASH, compute_campaign_link, compute_step_hash

# A read lock blocks the writer, so long reads are split into batches.
_BATCH_SIZE = 5_000
# SQLite lets any column hold any type, so a file that was tampered with needs the casts.
_STEP = "ifnull(CAST(step AS INTEGER), 0)"
_KEYS = f"position, ifnull(CAST(fight AS INTEGER), 0), {_STEP}"
_BODY, _HASH, _LINK, _NAME = (
    f"ifnull(CAST({column} AS BLOB), x'')" for column in ("body", "hash", "link", "name")
)
_HAS_VALID_TYPES = """typeof(fight) = 'integer' AND typeof(step) = 'integer'
    AND typeof(body) = 'text' AND typeof(hash) = 'blob' AND typeof(link) = 'blob'"""
_SELECT_CHAIN = f"SELECT {_STEP}, {_BODY}, {_HASH} FROM steps WHERE fight = ?"
_CHAIN = f"{_SELECT_CHAIN} ORDER BY step"
_CHAIN_FROM_STEP = f"{_SELECT_CHAIN} AND step >= ? ORDER BY step"
_NOT_INDEXED = "is missing from the index"

type RowHeader = tuple[int, int, int, bytes, bytes, bool]
"""A row's position, fight id, step, hash and link, and whether its columns have valid types."""


class StoredFight(Struct, frozen=True, gc=False):
    id: int
    name: str


class StoredStep(Struct, frozen=True, gc=False):
    """A row of the `steps` table. `position` numbers all rows of the file from 1."""

    position: int
    fight: int
    step: int
    body: bytes
    hash: bytes
    link: bytes


class EventStore:
    def __init__(self, path: Path | None, clock: Clock = read_system_clock) -> None:
        self.path = path
        self.clock = clock
        self._database = Database(path)
        self.write_transaction = self._database.write_transaction
        self.close = self._database.close
        self.has_campaign = self._database.has_campaign

    @property
    def is_corrupt(self) -> bool:
        """Whether a read has hit corrupt pages. From then on only recovered rows can be read."""
        return self._database.intact_fight_ids is not None

    def has_lost_steps(self, fight_id: int) -> bool:
        """Return whether a step of this fight was, or may have been, in a corrupt page."""
        intact_ids = self._database.intact_fight_ids
        return intact_ids is not None and fight_id not in intact_ids

    def list_fights(self) -> list[StoredFight]:
        """Return the fights, oldest first."""
        return self._select_fights("ORDER BY id")

    def get_fight_by_name(self, name: str) -> StoredFight | None:
        """Return the fight of this whole name, ignoring case and separators."""
        return next(iter(self._select_fights("WHERE key = ?", normalize_name(name))), None)

    def find_fight(self, name: str | None = None) -> StoredFight:
        """Return the fight of this name or unique prefix or, with None, the one last started."""
        if name is None:
            newest_fights = self._select_fights("ORDER BY id DESC LIMIT 1")
            self._database.validate_not_corrupt()  # The newest fight may be in a corrupt page.
            if newest_fights:
                return newest_fights[0]
            raise Refused("the campaign has no fights yet", "no_fights")
        if exact_match := self.get_fight_by_name(name):
            return exact_match
        fights_by_name = {fight.name: fight for fight in self.list_fights()}
        return fights_by_name[match_name(name, fights_by_name, "fight")]

    def read_bodies(self, fight_id: int, after: int = 0) -> list[bytes]:
        """Return the fight's steps that follow step `after`, verified against their hashes.

        Raises `CorruptFightError` for a corrupt or missing step, also one at or before `after`.
        """
        verified_ids = self._database.get_verification_cache().fight_ids
        if after and fight_id in verified_ids:
            rows = self._database.fetch_rows(_CHAIN_FROM_STEP, (fight_id, after))
            if rows and rows[0][0] == after:
                return self._verify_chain(fight_id, rows[1:], after, rows[0][2])
        last_step = find_last_step(self._database, fight_id, always_scan=False)
        bodies = self.read_counted_bodies(fight_id, last_step)
        if len(bodies) < after:
            raise self._create_corruption_error(fight_id, len(bodies) + 1, "is missing")
        verified_ids.add(fight_id)
        return bodies[after:]

    def count_steps(self) -> Counter[int]:
        """Return each fight id's number of rows in the table, even if a corrupt index hides any."""
        sql = f"""SELECT max(position), ifnull(CAST(fight AS INTEGER), 0), count(*) FROM (
            SELECT position, fight FROM steps WHERE position > ?
            ORDER BY position LIMIT {_BATCH_SIZE}) GROUP BY 2"""
        counts, position = Counter[int](), float("-inf")
        while (rows := self._database.fetch_rows(sql, (position,))) and max(rows)[0] > position:
            counts.update({fight_id: count for _, fight_id, count in rows})
            position = max(rows)[0]
        return counts

    def read_counted_bodies(self, fight_id: int, step_count: int) -> list[bytes]:
        """Return all the fight's verified steps. The table is known to have `step_count`."""
        rows = self._database.fetch_rows(_CHAIN, (fight_id,))
        bodies = self._verify_chain(fight_id, rows, 0, INITIAL_HASH)
        if len(bodies) < max(step_count, 1):
            problem = _NOT_INDEXED if step_count else "is missing"
            raise self._create_corruption_error(fight_id, len(bodies) + 1, problem)
        return bodies

    def read_fight_rows(self, fight_id: int) -> list[StoredStep]:
        """Return a fight's rows unverified, for callers that report corruption themselves."""
        return self._select_steps("WHERE fight = ? ORDER BY step", fight_id)

    def scan_last_step(self, fight_id: int) -> int:
        """Return the number of the fight's last step, even if a corrupt index hides it."""
        return find_last_step(self._database, fight_id, always_scan=True)

    def iterate_row_headers(self) -> Iterator[RowHeader]:
        """Yield every row without its body, in insertion order."""
        sql = f"""SELECT {_KEYS}, {_HASH}, {_LINK}, {_HAS_VALID_TYPES} FROM steps
            WHERE position > ? ORDER BY position LIMIT {_BATCH_SIZE}"""
        position = float("-inf")
        # A corrupt page can return rows out of order, which must not cause an infinite loop.
        while (rows := self._database.fetch_rows(sql, (position,))) and rows[-1][0] > position:
            yield from rows
            position = rows[-1][0]

    def get_row(self, position: int) -> StoredStep | None:
        return next(iter(self._select_steps("WHERE position = ?", position)), None)

    def get_head(self, fight_id: int | None = None) -> StoredStep | None:
        """Return the newest row of a fight or, with None, of the whole file."""
        if fight_id is None:
            rows = self._select_steps("ORDER BY position DESC LIMIT 1")
        else:
            rows = self._select_steps("WHERE fight = ? ORDER BY step DESC LIMIT 1", fight_id)
        self._database.validate_not_corrupt()
        return next(iter(rows), None)

    def add_fight(self, name: str, bodies: Sequence[bytes]) -> StoredFight:
        """Store a new fight with its first steps, creating the file if necessary."""
        with self.write_transaction(create=True) as connection:
            if existing := self.get_fight_by_name(name):
                message = f"there is already a fight named {existing.name}; choose another name"
                raise Refused(message, "duplicate_name", name=existing.name)
            sql = "INSERT INTO fights (name, key) VALUES (?, ?) RETURNING id"
            [(fight_id,)] = connection.execute(sql, (name, normalize_name(name))).fetchall()
            self._insert_steps(connection, fight_id, None, self.get_head(), bodies)
        return StoredFight(fight_id, name)

    def append_steps(self, fight_id: int, after: int, bodies: Sequence[bytes]) -> None:
        """Add steps atomically, provided that the fight's newest step is still `after`."""
        with self.write_transaction() as connection:
            head, file_head = self.get_head(fight_id), self.get_head()
            if fight_id not in self._database.get_verification_cache().fight_ids:
                self.read_bodies(fight_id)
            step = head.step if head else 0
            if head != file_head and self.scan_last_step(fight_id) > step:
                raise self._create_corruption_error(fight_id, step + 1, _NOT_INDEXED)
            if step != after:
                raise FightMovedOn(f"the fight is at step {step}, not at step {after}", step=step)
            self._insert_steps(connection, fight_id, head, file_head, bodies)

    def _verify_chain(
        self, fight_id: int, rows: list[tuple[int, bytes, bytes]], step: int, step_hash: bytes
    ) -> list[bytes]:
        """Return the bodies of `rows`, which must continue the chain from `step` and its hash."""
        for stored_step, body, stored_hash in rows:
            step += 1
            if stored_step != step:
                raise self._create_corruption_error(fight_id, step, "is missing or misnumbered")
            step_hash = compute_step_hash(step_hash, body)
            if step_hash != stored_hash:
                raise self._create_corruption_error(fight_id, step, "does not match its hash")
        if self.has_lost_steps(fight_id):
            problem = "may have been in a corrupt page of the file"
            raise self._create_corruption_error(fight_id, step + 1, problem)
        return [row[1] for row in rows]

    def _create_corruption_error(self, fight_id: int, step: int, problem: str) -> CorruptFightError:
        fights = self._select_fights("WHERE id = ?", fight_id)
        return CorruptFightError(fights[0].name if fights else f"number {fight_id}", step, problem)

    def _insert_steps(
        self,
        connection: Connection,
        fight_id: int,
        head: StoredStep | None,
        file_head: StoredStep | None,
        bodies: Sequence[bytes],
    ) -> None:
        step, step_hash = (head.step, head.hash) if head else (0, INITIAL_HASH)
        position, link = (file_head.position, file_head.link) if file_head else (0, INITIAL_HASH)
        rows: list[tuple[int, int, int, bytes, bytes, bytes]] = []
        for offset, body in enumerate(bodies, 1):
            step_hash = compute_step_hash(step_hash, body)
            link = compute_campaign_link(link, fight_id, step_hash)
            rows.append((position + offset, fight_id, step + offset, body, step_hash, link))
        # Any failure rolls back the transaction, so FAIL saves a statement journal for each row.
        sql = "INSERT OR FAIL INTO steps VALUES (?, ?, ?, CAST(? AS TEXT), ?, ?)"
        connection.executemany(sql, rows)

    def _select_fights(self, clause: str, *parameters: object) -> list[StoredFight]:
        rows = self._database.fetch_rows(f"SELECT id, {_NAME} FROM fights {clause}", parameters)
        return [StoredFight(fight_id, name.decode(errors="replace")) for fight_id, name in rows]

    def _select_steps(self, clause: str, *parameters: object) -> list[StoredStep]:
        sql = f"SELECT {_KEYS}, {_BODY}, {_HASH}, {_LINK} FROM steps {clause}"
        return list(starmap(StoredStep, self._database.fetch_rows(sql, parameters)))
