"""Audits a campaign, one fight at a time. Corruption of any kind is a finding, never an error."""

from collections.abc import Iterator
from itertools import accumulate, islice, takewhile

from msgspec import Struct, field

from ...common.errors import StorageError
from ...events.store.event_store import EventStore, StoredFight, StoredStep
from ...events.store.schema import INITIAL_HASH, compute_step_hash
from ..history import FightHistory
from .author_verifier import verify_author
from .findings import (
    MAX_FINDINGS,
    Finding,
    InvalidStepError,
    format_error,
    format_excerpt,
    format_range,
)
from .hash_verifier import FileChain, verify_fight_chain, verify_file_chain
from .replay_verifier import ReplayNotes, ReplayVerifier
from .step_validator import (
    add_untrusted_step,
    create_empty_history,
    decode_next_step,
    get_recorded_name,
)


class AuditedFight(Struct):
    """`hashes` are computed from the steps. `history` is None unless every step is readable."""

    stored: StoredFight
    hashes: list[bytes] = []
    findings: list[Finding] = []
    history: FightHistory | None = None
    is_storage_intact: bool = False
    notes: ReplayNotes = field(default_factory=ReplayNotes)

    def add_read_failure(self, error: Exception) -> None:
        """Record `error` as a finding, so that the audit continues with the other fights."""
        self.history = None
        finding = Finding("format", "the fight cannot be read", recorded=format_error(error))
        self.findings.append(finding)


class CampaignAuditor:
    """Call `audit_fight` for each of `fights`, then `list_file_findings`. Play may continue."""

    def __init__(self, store: EventStore, selected_fight: StoredFight | None = None) -> None:
        self._store = store
        self._is_single_fight = selected_fight is not None
        self._first_position = 0
        self._read_failures: list[Finding] = []
        self._chain = FileChain()
        store.list_fights()  # A file that is not a campaign is an error, not a finding.
        try:
            self._chain = verify_file_chain(store)
        except StorageError as error:
            self._read_failures.append(_create_storage_finding(error))
        # Read after the rows, so that a fight started meanwhile is not reported as unlisted.
        self.fights = [selected_fight] if selected_fight else store.list_fights()

    def audit_fight(self, stored: StoredFight) -> AuditedFight:
        try:
            rows = self._store.read_fight_rows(stored.id)
            findings = self._verify_storage(stored, rows)
        except StorageError as error:
            return AuditedFight(stored, findings=[_create_storage_finding(error)])
        if self._is_single_fight and rows:
            self._first_position = min(row.position for row in rows)
        consecutive_rows = takewhile(lambda pair: pair[1].step == pair[0], enumerate(rows, 1))
        bodies = [row.body for _, row in consecutive_rows]
        hashes = list(accumulate(bodies, compute_step_hash, initial=INITIAL_HASH))[1:]
        fight = AuditedFight(stored, hashes, findings, is_storage_intact=not findings)
        is_complete = len(bodies) == len(rows) and not self._store.has_lost_steps(stored.id)
        try:
            if bodies:
                _replay_fight(fight, bodies, is_complete)
        except InvalidStepError as error:
            if (error.finding.step, error.finding.kind) not in [(f.step, f.kind) for f in findings]:
                findings.append(error.finding)
        except Exception as error:  # Untrusted steps and third-party code can raise anything.
            fight.add_read_failure(error)
        findings.sort(key=lambda finding: finding.step or 0)
        del findings[MAX_FINDINGS:]
        return fight

    def list_file_findings(self) -> list[Finding]:
        """Return the file-level findings. For a single fight, only those that may affect it."""
        findings = list(self._read_failures)
        if self._store.is_corrupt:
            finding = Finding("file", "the file is corrupt; an export saves the intact fights")
            return findings if self._is_single_fight else [*findings, finding]
        if not (self._is_single_fight and self._chain.are_gaps_inside_fights()):
            findings += (
                Finding("missing", f"the file lacks {format_range('row', first, last)}")
                for first, last in self._chain.gaps
                if first > self._first_position
            )
        if not self._is_single_fight:
            findings += self._find_missing_fights()
        return findings[:MAX_FINDINGS]

    def _find_missing_fights(self) -> Iterator[Finding]:
        fight_ids = [fight.id for fight in self.fights]
        for fight_id in sorted(self._chain.row_counts.keys() - set(fight_ids)):
            yield Finding("missing", f"fight number {fight_id} has steps but is not listed")
        for previous_id, fight_id in zip([0, *fight_ids], fight_ids, strict=False):
            if fight_id > previous_id + 1:
                missing_range = format_range("fight number", previous_id + 1, fight_id - 1)
                yield Finding("missing", f"the list of fights lacks {missing_range}")

    def _verify_storage(self, stored: StoredFight, rows: list[StoredStep]) -> list[Finding]:
        store, chain = self._store, self._chain
        findings = list(islice(verify_fight_chain(rows), MAX_FINDINGS))
        reported_steps = {finding.step for finding in findings}
        findings += [f for f in chain.findings.get(stored.id, ()) if f.step not in reported_steps]
        indexed_count = sum(row.position <= chain.end_position for row in rows)
        if store.get_fight_by_name(stored.name) != stored:
            findings.append(Finding("file", "the fight cannot be found by its name"))
        if store.has_lost_steps(stored.id):
            findings.append(Finding("missing", "some of its steps were in corrupt pages"))
        elif indexed_count != chain.row_counts.get(stored.id, 0) and not store.is_corrupt:
            findings.append(Finding("file", "the file's index is corrupt, and omits its steps"))
        return findings


def _replay_fight(fight: AuditedFight, bodies: list[bytes], is_complete: bool) -> None:
    history = create_empty_history(bodies[0])
    verifier = ReplayVerifier(history, fight.notes)
    for body in bodies:
        step = decode_next_step(history, body)
        if finding := verifier.verify_step(step) or verify_author(history, step):
            fight.findings.append(finding)
        add_untrusted_step(history, step)
    if is_complete:
        fight.history = history
        if (recorded_name := get_recorded_name(history)) != fight.stored.name:
            names = format_excerpt(fight.stored.name), format_excerpt(recorded_name)
            fight.findings.append(Finding("format", "the fight has been renamed", None, *names))


def _create_storage_finding(error: StorageError) -> Finding:
    # SQLite's message can quote the file's contents.
    return Finding("file", "the file's rows cannot be read", recorded=format_error(error))
