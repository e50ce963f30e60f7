"""Auditing the event log, and moving it between campaigns."""

import io
import sys
from pathlib import Path
from typing import Any

import click
import msgspec

from ...common.errors import CombatlogError, StorageError
from ...common.name_matching import format_count
from ...engine.transfer.exporter import ExportResult
from ...engine.transfer.importer import ImportResult
from ...projections.audit_report import render_audit
from ...projections.redaction.player_export import NOT_A_FULL_RECORD
from ...projections.step_schema import build_step_schema
from ...projections.text.lines import StyledLine, escape_control_characters
from ...rulesets.registry import BUILT_IN, match_ruleset
from ..command import RULESET, Command, FilePath
from ..session import ProgressLine, Session, print_diagnostic

_file_argument = click.argument("file", type=FilePath(allow_dash=True))


@click.command("audit", cls=Command)
@click.option("--receipt", metavar="HASH", help="Also prove that this history is still there.")
def audit_campaign(session: Session, receipt: str | None) -> None:
    """Check the event log's hashes, dice and outcomes.

    It checks the whole campaign, or with -f one fight. Post a fight's receipt where players can
    see it, and they can later hold you to that history.
    """
    progress = ProgressLine("Auditing") if sys.stderr and sys.stderr.isatty() else None
    report = session.get_campaign().audit(session.fight_name, receipt=receipt, progress=progress)
    session.print_result(report, render_audit(report))
    for finding in report.findings:
        print_diagnostic(str(finding))
    if not report.ok:
        message = f"the audit failed, with {format_count(len(report.findings), 'finding')}"
        raise CombatlogError(message, "audit_failed")


@click.command("export", cls=Command)
@_file_argument
@click.option("--salvage", is_flag=True, help="Keep a corrupt fight's steps up to the corruption.")
def export_fights(session: Session, file: str, salvage: bool) -> None:
    """Write the campaign, or with -f one fight, to FILE as JSON Lines.

    The export holds every step, undone ones too, with the hashes and the random seed. A FILE of -
    is standard output. Of a corrupt campaign it writes what is intact, and exits 1.
    """
    is_redacted, buffer = session.viewer.is_redacted, io.BytesIO()
    if salvage and is_redacted:
        raise click.UsageError(
            "--salvage is for the full record, so it cannot go with --player or --viewer"
        )
    if file != "-":
        destination = Path(file)
    elif not sys.stdout:
        raise StorageError("cannot write the export: standard output is closed", "io_error")
    else:
        is_buffered = session.as_json or sys.stdout.isatty()
        destination = buffer if is_buffered else click.get_binary_stream("stdout")
    result = session.get_campaign().export(destination, session.fight_name, salvage=salvage)
    _print_export_warnings(result)
    data: dict[str, Any] = msgspec.to_builtins(result) | {"file": file}
    if not session.as_json:
        # JSON allows some raw characters that a terminal would interpret.
        for line in buffer.getvalue().splitlines():
            click.echo(escape_control_characters(line.decode(errors="replace")))
        _print_export_summary(session, result, file)
    elif file == "-":
        data["lines"] = list(map(msgspec.Raw, buffer.getvalue().splitlines()))
    if not result.ok:
        message = "the campaign is corrupt, so the export has only what is intact"
        raise StorageError(message, "partial_export", **data)
    if session.as_json:
        session.print_json(data)


@click.command("import", cls=Command, is_redactable=False)
@_file_argument
@click.option("--keep-both", is_flag=True, help="Store a fight that has diverged beside your own.")
@click.option("--as", "name", metavar="NAME", help="Store a single fight under this name.")
@click.option("--allow-incomplete", is_flag=True, help="Import what a truncated export still has.")
def import_fights(session: Session, file: str, **options: Any) -> None:
    """Bring in the fights of an export: all or nothing.

    With -f, only that fight. One that the campaign has already is extended, or left as it is. A
    FILE of - is standard input. Hashes are checked here, and dice and rules by `audit`.
    """
    if file == "-" and not sys.stdin:
        raise StorageError("cannot import: standard input is closed", "io_error")
    source = click.get_binary_stream("stdin") if file == "-" else Path(file)
    results = session.get_campaign().import_fights(source, session.fight_name, **options)
    session.switch_fight(None)
    lines = [StyledLine(_format_import_result(result)) for result in results]
    if added_names := [result.stored_as for result in results if result.outcome == "added"]:
        notice = f"Commands now act on {added_names[-1]}; -f chooses another fight"
        lines.append(StyledLine(notice, "note"))
    session.print_result(results, lines)


@click.command("schema", cls=Command, is_redactable=False)
@click.argument("rules", nargs=-1, type=RULESET)
def print_schema(session: Session, rules: tuple[str, ...]) -> None:
    """Print the JSON Schema of a stored step.

    It covers the rulesets that are named, or else all the built-in ones.
    """
    session.print_json(build_step_schema([match_ruleset(name) for name in rules] or BUILT_IN))


def _format_import_result(result: ImportResult) -> str:
    alias = "" if result.stored_as == result.fight else f" as {result.stored_as}"
    if result.outcome == "unchanged":
        return f"{result.fight}: already here{alias}"
    return f"{result.fight}: {result.outcome}{alias}, {format_count(result.steps, 'new step')}"


def _print_export_summary(session: Session, result: ExportResult, file: str) -> None:
    counts = f"{format_count(result.fights, 'fight')}, {format_count(result.steps, 'step')}"
    summary = f"Exported {counts}" + f", as {NOT_A_FULL_RECORD}" * session.viewer.is_redacted
    if file != "-":
        session.print_lines([StyledLine(f"{summary}, to {file}")])
    elif session.viewer.is_redacted:
        print_diagnostic(summary)


def _print_export_warnings(result: ExportResult) -> None:
    if result.is_corrupt:
        print_diagnostic("The campaign file is corrupt, so only what survives was exported")
    for omission in result.omitted_fights:
        step_count = omission.kept_step_count
        extent = f"all but {format_count(step_count, 'step')} of " if step_count else ""
        print_diagnostic(f"Left out {extent}{omission.fight}: {omission.problem}")
