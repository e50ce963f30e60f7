"""The result of an audit, for any viewer. Every viewer gets the same verdict."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator

from msgspec import Struct
from msgspec.structs import replace

from ..common.name_matching import format_count, format_list
from ..common.viewers import GAME_MASTER, Viewer
from ..engine.audit.auditor import AuditedFight, CampaignAuditor
from ..engine.audit.findings import Finding
from ..engine.audit.hash_verifier import format_receipt, parse_receipt
from ..engine.audit.replay_verifier import ReplayNotes
from ..events.commands import Fork
from ..events.store.event_store import EventStore
from ..events.timeline import Timeline
from .audit_disclosures import Disclosure, find_public_amendments, list_disclosures
from .campaign_view import claim_unique_name, create_history_view, get_anonymous_name
from .text.lines import StyledLine

# These say nothing about a step's contents.
_STORAGE_FINDING_KINDS = ("file", "missing", "hash")
_WITHHELD_STEP_FINDING = Finding("withheld", "a step that is not shown fails the audit")
_WITHHELD_FIGHT_FINDING = Finding("withheld", "data that is not shown fails the audit")


class FightAudit(Struct, frozen=True):
    """`receipt` identifies the fight's first `steps` steps: all, unless some are missing.

    `unreproduced_steps` counts the steps of older rules versions that replay differently.
    `authors` has the number of live steps that each player submitted.
    """

    name: str
    ok: bool
    steps: int
    receipt: str | None
    disclosures: list[Disclosure] = []
    unreproduced_steps: int = 0
    authors: dict[str, int] = {}


class ReceiptMatch(Struct, frozen=True):
    """The fight that contains a receipt's history, which ends with `step`.

    `changed_since` has the steps that were live then, and have since been undone or amended.
    """

    fight: str
    step: int
    changed_since: list[int]


class Audit(Struct, frozen=True):
    """`receipt` is that of the selected fight, or else of the one last started."""

    ok: bool
    receipt: str | None
    findings: list[Finding]
    fights: list[FightAudit]
    vouched: ReceiptMatch | None = None


class _FightReport(Struct, frozen=True):
    """`public_amendments` is None for the game master's own output."""

    summary: FightAudit
    findings: list[Finding]
    public_amendments: dict[int, list[int]] | None


def run_audit(
    store: EventStore,
    fight: str | None = None,
    *,
    receipt: str | None = None,
    viewer: Viewer = GAME_MASTER,
    progress: Callable[[int, int], None] | None = None,
) -> Audit:
    """Audit the fight whose stored name is `fight`, or the whole campaign.

    `progress` is not called for a redacted viewer, since its total would count the what-ifs.
    """
    hash_prefix = None if receipt is None else parse_receipt(receipt)
    auditor = CampaignAuditor(store, None if fight is None else store.find_fight(fight))
    summaries: list[FightAudit] = []
    findings: list[Finding] = []
    receipt_match: ReceiptMatch | None = None
    name_counts, has_withheld_failure = Counter[str](), False
    for audited in map(auditor.audit_fight, auditor.fights):
        if viewer.is_redacted and fight is None and audited.history and audited.history.is_what_if:
            has_withheld_failure |= bool(audited.findings)
            continue
        try:
            report = _create_fight_report(audited, viewer, store)
        except Exception as error:  # Narration and redaction trust events, which may be forged.
            audited.add_read_failure(error)
            report = _create_fight_report(audited, viewer, store)
        name = claim_unique_name(report.summary.name, name_counts)
        summaries.append(replace(report.summary, name=name))
        findings += (replace(finding, fight=name) for finding in report.findings)
        if hash_prefix and not receipt_match:
            receipt_match = _match_receipt(audited, report, name, hash_prefix, fight is not None)
        if progress and not viewer.is_redacted:
            progress(len(summaries), len(auditor.fights))
    findings += auditor.list_file_findings()
    if has_withheld_failure:
        findings.append(_WITHHELD_FIGHT_FINDING)
    if hash_prefix and not receipt_match:
        subject = "no fight holds" if fight is None else "the fight does not hold"
        problem = f"{subject} the history of that receipt: it was cut short or rewritten"
        findings.append(Finding("receipt", f"{problem}, or the receipt is from another fight"))
    if viewer.is_redacted:
        findings = [replace(finding, recorded=None, expected=None) for finding in findings]
    last_receipt = summaries[-1].receipt if summaries else None
    return Audit(not findings, last_receipt, findings, summaries, receipt_match)


def render_audit(report: Audit) -> Iterator[StyledLine]:
    for fight in report.fights:
        step_count = format_count(fight.steps, "step")
        verdict = f"sound, {step_count}, receipt {fight.receipt}"
        yield StyledLine(
            f"{fight.name}: {verdict if fight.ok else f'FAILED, {step_count}'}", "heading"
        )
        for author, count in fight.authors.items():
            yield StyledLine(f"{author} submitted {format_count(count, 'step')}", "note", 1)
        for item in fight.disclosures:
            yield StyledLine(f"Step {item.step}, {item.kind}: {item.text}", "note", 1)
    if match := report.vouched:
        yield StyledLine(f"The receipt holds for {match.fight}, up to step {match.step}", "help")
        if numbers := [str(number) for number in match.changed_since]:
            yield StyledLine(f"Undone or amended since: step {format_list(numbers)}", "note", 1)
    if report.ok:
        text = f"The audit passed: {format_count(len(report.fights), 'fight')} checked"
        if count := sum(fight.unreproduced_steps for fight in report.fights):
            text += f"; {format_count(count, 'step')} of older rules could not be reproduced"
        yield StyledLine(text, "help")


def _create_fight_report(audited: AuditedFight, viewer: Viewer, store: EventStore) -> _FightReport:
    stored, history, findings = audited.stored, audited.history, audited.findings
    receipt = format_receipt(audited.hashes[-1]) if audited.hashes else None
    summary = FightAudit(stored.name, not findings, len(audited.hashes), receipt)
    # A corrupt byte can turn a secret into a public value.
    if viewer.is_redacted and not (history and audited.is_storage_intact):
        summary = replace(summary, name=get_anonymous_name(stored))
        return _FightReport(summary, _filter_findings(findings, ()), {})
    notes, amendments = audited.notes, None
    if history:
        view = create_history_view(stored.name, history, viewer, store)
        if viewer.is_redacted:
            amendments = find_public_amendments(history, view)
            public_steps = {step.step for step in view.steps} | amendments.keys()
            notes = _filter_notes(notes, public_steps)
            findings = _filter_findings(findings, public_steps)
        disclosures = list_disclosures(view, notes, amendments)
        authors = dict(Counter(step.author for step in view.steps if step.author))
        summary = replace(summary, name=view.name, disclosures=disclosures, authors=authors)
    summary = replace(summary, unreproduced_steps=len(notes.unreproduced))
    return _FightReport(summary, findings, amendments)


def _filter_findings(findings: list[Finding], public_steps: Collection[int]) -> list[Finding]:
    """Replace all findings about the contents of other steps with one that has no details."""
    public_findings = [
        finding
        for finding in findings
        if finding.kind in _STORAGE_FINDING_KINDS
        or finding.step is None
        or finding.step in public_steps
    ]
    return public_findings + [_WITHHELD_STEP_FINDING] * (len(public_findings) < len(findings))


def _filter_notes(notes: ReplayNotes, public_steps: set[int]) -> ReplayNotes:
    """`reworded` is dropped, since the reworded event of a public step may be a secret one."""
    by_version = {
        version: numbers
        for version, steps in notes.by_older_version.items()
        if (numbers := sorted(public_steps.intersection(steps)))
    }
    return ReplayNotes(by_version, sorted(public_steps.intersection(notes.unreproduced)))


def _match_receipt(
    audited: AuditedFight, report: _FightReport, name: str, hash_prefix: bytes, is_selected: bool
) -> ReceiptMatch | None:
    numbers = (n for n, digest in enumerate(audited.hashes, 1) if digest.startswith(hash_prefix))
    if (number := next(numbers, None)) is None:
        return None
    if (history := audited.history) is None:
        return ReceiptMatch(name, number, [])
    # A what-if has a copy of its parent's steps, which must not hide a rewrite of the parent.
    later_commands = (step.command for step in history.steps[number:])
    if not is_selected and any(isinstance(c, Fork) and c.what_if for c in later_commands):
        return None
    if (amendments := report.public_amendments) is None:
        live_ids = set(map(id, history.timeline.live))
        changed = {s.step for s in Timeline(history.steps[:number]).live if id(s) not in live_ids}
    else:
        changed = {n for key, steps in amendments.items() for n in steps if n <= number < key}
    return ReceiptMatch(name, number, sorted(changed))
