"""Verifies the hash chain of each fight, and the chain through the whole file."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from ...common.errors import Refused
from ...events.store.event_store import EventStore, StoredStep
from ...events.store.schema import INITIAL_HASH, compute_campaign_link, compute_step_hash
from .findings import MAX_FINDINGS, Finding, format_range

# 128 bits: even someone who prepares two histories in advance cannot give them one receipt.
RECEIPT_LENGTH = 32


def format_receipt(step_hash: bytes) -> str:
    return step_hash.hex()[:RECEIPT_LENGTH]


def parse_receipt(text: str) -> bytes:
    """Return the prefix of a step's hash. `text` may also be the whole hash, as exported."""
    digits = "".join(text.split())
    if len(digits) < RECEIPT_LENGTH or not re.fullmatch("([0-9a-fA-F]{2}){1,32}", digits):
        raise Refused(f"a receipt must have {RECEIPT_LENGTH} hexadecimal digits", "invalid_receipt")
    return bytes.fromhex(digits)


def verify_fight_chain(rows: Sequence[StoredStep]) -> Iterator[Finding]:
    """Yield a finding wherever `rows` are not a continuous chain from step 1."""
    if not rows:
        yield Finding("missing", "the fight has no steps", 1)
    last_step, stored_hash, computed_hash = 0, INITIAL_HASH, INITIAL_HASH
    for row in rows:
        expected_hash = compute_step_hash(stored_hash, row.body)
        if row.step > last_step + 1:
            problem = f"the event log lacks {format_range('step', last_step + 1, row.step - 1)}"
            yield Finding("missing", problem, last_step + 1)
        elif row.step <= last_step:
            yield Finding("format", "a step has an invalid number", None, f"step {row.step}")
        # A changed hash must not cause a second finding at the next step.
        elif row.hash != expected_hash and row.hash != compute_step_hash(computed_hash, row.body):
            receipts = format_receipt(row.hash), format_receipt(expected_hash)
            yield Finding("hash", "the step does not match its hash", row.step, *receipts)
        last_step, stored_hash, computed_hash = max(last_step, row.step), row.hash, expected_hash


class FileChain(Struct):
    """The result of one pass over all rows, up to `end_position`. The keys are fight ids."""

    end_position: int = 0
    row_counts: dict[int, int] = {}
    last_steps: dict[int, int] = {}
    findings: dict[int, list[Finding]] = {}
    gaps: list[tuple[int, int]] = []
    """The first and last position of each range that has no rows."""

    def are_gaps_inside_fights(self) -> bool:
        """Return whether every missing row is also a gap in some fight's step numbers."""
        missing_step_count = sum(self.last_steps.values()) - sum(self.row_counts.values())
        return missing_step_count == sum(last - first + 1 for first, last in self.gaps)


def verify_file_chain(store: EventStore) -> FileChain:
    """A fight's own chain cannot show that its last steps are missing. Later rows can."""
    chain = FileChain()
    end_position, stored_link, computed_link = 0, INITIAL_HASH, INITIAL_HASH
    for position, fight_id, step, step_hash, link, has_valid_types in store.iterate_row_headers():
        expected_link, problem = compute_campaign_link(stored_link, fight_id, step_hash), None
        if position > end_position + 1:
            chain.gaps.append((end_position + 1, position - 1))
        elif position <= end_position:
            problem = "the step's row is out of order in the file"
        elif link != expected_link and link != compute_campaign_link(
            computed_link, fight_id, step_hash
        ):
            problem = "the step's row is not linked to the previous row of the file"
        if not has_valid_types:
            problem = "a column of the step's row has the wrong type"
        if problem and len(findings := chain.findings.setdefault(fight_id, [])) < MAX_FINDINGS:
            findings.append(Finding("hash", problem, step))
        chain.row_counts[fight_id] = chain.row_counts.get(fight_id, 0) + 1
        chain.last_steps[fight_id] = step
        end_position, stored_link, computed_link = max(end_position, position), link, expected_link
    chain.end_position = end_position
    return chain
