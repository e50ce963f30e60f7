"""Building all the rows of one fight, as one viewer gets it."""

from collections import defaultdict
from functools import cache
from zlib import crc32

import msgspec
from msgspec import Raw

from ...common.errors import CorruptFightError, Refused, StorageError
from ...common.viewers import SPECTATOR, Viewer, normalize_player_name
from ...engine.aggregate import FightAggregate
from ...events.steps import decode_ruleset_name, get_tag
from ...events.store.event_store import EventStore, StoredFight
from ...events.timeline import Timeline
from ...events.vocabulary import RoundStarted
from ..campaign_view import create_view, get_anonymous_name
from ..fight_view import FightView
from .change_detection import FightSource, get_ruleset_fingerprint
from .history_reader import HistoryReader, StepVersion, find_last_fork, remove_seed
from .row_projector import RowProjector
from .rows import EVENT_TABLES, EventRow, FightRow, LoadRow, Rows, SourceRow, StepRow


class RowBuilder:
    def __init__(self, store: EventStore, viewer: Viewer) -> None:
        self._store = store
        self._viewer = viewer
        self._reader = HistoryReader()
        self._get_ruleset_fingerprint = cache(get_ruleset_fingerprint)

    def build_rows(self, source: FightSource) -> Rows:
        """A fight that cannot be read gets rows only in `loads` and `sources`."""
        name, health_words = source.stored.name, dict[str, str]()
        source_row = SourceRow(source.fight_id, source.stored.id)
        try:
            bodies = visible_bodies = source.read_bodies(self._store)
            if self._viewer.is_redacted:
                view = self._load_redacted_view(source.stored, bodies, source_row)
                visible_bodies = list(map(msgspec.json.encode, view.steps))
                health_words = {c.name: c.health for c in view.get_status().combatants}
                name = source_row.masked_name = view.name
            timeline, versions = self._reader.read_history(visible_bodies)
        except (CorruptFightError, Refused, msgspec.DecodeError, UnicodeError) as error:
            return {"loads": [self._create_error_row(source, error)], "sources": [source_row]}
        source_row.checksum = source.compute_checksum(bodies)
        source_row.first_step_checksum = crc32(bodies[0])
        fork = find_last_fork(bodies) if self._viewer.is_redacted else timeline.fork
        source_row.is_fork = fork is not None
        rows: Rows = defaultdict(list, loads=[LoadRow(source.fight_id, name)], sources=[source_row])
        if timeline.live:
            projector = RowProjector(rows, _create_fight_row(source.fight_id, name, timeline))
            projector.apply_steps(timeline.live)
            projector.write_rows(health_words)
            _add_step_rows(rows, source.fight_id, versions)
        return rows

    def _load_redacted_view(
        self, stored: StoredFight, bodies: list[bytes], source_row: SourceRow
    ) -> FightView:
        """Record the ruleset in `source_row` even if it is unavailable, and the players."""
        source_row.rules = decode_ruleset_name(bodies[0])
        source_row.ruleset_fingerprint = self._get_ruleset_fingerprint(source_row.rules)
        try:
            aggregate = FightAggregate(self._store, stored)
        except StorageError as error:
            if error.code != "unreadable_fight":
                raise
            raise CorruptFightError(stored.name, 1, "cannot be folded") from error
        if aggregate.history.is_what_if:
            raise Refused("redacted tables hold no what-if", "what_if_not_shared")
        state = aggregate.history.current.state
        players = {c.player for c in (state.departed | state.combatants).values() if c.player}
        source_row.players = sorted(map(normalize_player_name, players))
        # So a player who controls nobody gets the public rows, whichever cache they come from.
        is_controller = any(map(self._viewer.matches_player, players))
        return create_view(aggregate, self._viewer if is_controller else SPECTATOR)

    def _create_error_row(self, source: FightSource, error: Exception) -> LoadRow:
        name = source.stored.name
        if self._viewer.is_redacted:
            # The stored name and id, and the error's message, can each give away a secret.
            name = get_anonymous_name(StoredFight(source.fight_id, ""))
            message = f"{name} is corrupt, or its ruleset is unavailable"
        elif isinstance(error, CorruptFightError):
            message = str(error)
        else:
            message = f"the fight {name} cannot be read ({error})"
        return LoadRow(source.fight_id, name, message)


def _create_fight_row(fight_id: int, name: str, timeline: Timeline) -> FightRow:
    live, fork = timeline.live, timeline.fork
    return FightRow(
        fight_id=fight_id,
        name=name,
        what_if=fork is not None and fork.what_if,
        forked_from=fork.of if fork else None,
        started=live[0].time,
        last_played=live[-1].time,
        steps=len(live),
    )


def _add_step_rows(rows: Rows, fight_id: int, versions: list[StepVersion]) -> None:
    get_appender = {cls: rows[table].append for cls, table in EVENT_TABLES.items()}.get
    append_step = rows["steps"].append
    round_after = {id(None): 0}
    for version in versions:
        step, live, body = version.step, version.live, version.body
        number, command = step.step, get_tag(type(step.command))
        if command in ("new", "amend"):
            body = remove_seed(step, body)
        round_number = round_after[id(version.previous)]
        row = StepRow(
            fight_id, round_number, number, live, step.time, command, Raw(body), step.amended_in
        )
        for seq, event in enumerate(step.events, 1):
            if append := get_appender(type(event)):
                append(EventRow(fight_id, round_number, number, seq, live, event, command == "set"))
            elif type(event) is RoundStarted:
                earlier_rounds = (row.event_rounds or [round_number] * seq)[: seq - 1]
                round_number = event.round
                row.event_rounds = earlier_rounds + [round_number] * (len(step.events) - seq + 1)
        round_after[id(step)] = round_number
        append_step(row)
