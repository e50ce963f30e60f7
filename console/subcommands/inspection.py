"""Reading a fight. None of these commands writes to the campaign."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...common.errors import Refused
from ...common.name_matching import format_count, format_list
from ...common.viewers import Viewer
from ...projections.fight_summaries import FightSummary
from ...projections.input_syntax import format_value
from ...projections.narration.entries import list_log_entries, narrate_combatant, narrate_fight
from ...projections.text.lines import StyledLine, align_columns
from ...projections.text.narration import render_combatant_history, render_log, render_replay
from ...projections.text.status import render_status
from ..command import COMBATANT, FILE, Command
from ..session import Session

if TYPE_CHECKING:
    from ...engine.available_actions import AvailableAction


@click.command("status", cls=Command)
@click.option("--at", type=int, metavar="STEP", help="As it stood after this step.")
def print_status(session: Session, at: int | None) -> None:
    """Show the current state of the fight."""
    status = session.get_fight().status(at)
    session.print_result(status, render_status(status))


@click.command("actions", cls=Command)
@click.argument("who", type=COMBATANT, required=False)
def print_actions(session: Session, who: str | None) -> None:
    """List what someone can do now, and why not the rest.

    By default it covers those whom the fight waits for, and for a player their own combatants.
    """
    actions = session.get_fight().list_available_actions(who)
    session.print_result(actions, _render_actions(actions, session.viewer))


@click.command("log", cls=Command)
def print_log(session: Session) -> None:
    """List every step, with undone ones marked."""
    view = session.get_fight().view()
    if session.as_json:
        session.print_json(list_log_entries(view))
    else:
        session.print_lines(render_log(view))


@click.command("fights", cls=Command)
def print_fights(session: Session) -> None:
    """List the campaign's fights."""
    summaries = session.get_campaign().fights()
    session.print_result(summaries, map(StyledLine, align_columns(map(_format_fight, summaries))))


@click.command("replay", cls=Command)
@click.option("--rounds", metavar="2-4", help="Only this round, or range of rounds.")
@click.option("--markdown", is_flag=True, help="Print Markdown, for a forum post.")
@click.option("--html", "path", type=FILE, metavar="FILE", help="Write a page to share instead.")
def print_replay(session: Session, rounds: str | None, markdown: bool, path: Path | None) -> None:
    """Narrate the fight, event by event."""
    first, last = _parse_round_range(rounds)
    if markdown and path:
        raise click.UsageError("--markdown and --html cannot go together")
    fight = session.get_fight()
    if path:
        session.write_page(path, fight.replay_html(first, last))
    elif markdown and session.as_json:
        session.print_json({"markdown": fight.replay_markdown(first, last)})
    elif markdown:
        click.echo(fight.replay_markdown(first, last))
    elif session.as_json:
        session.print_json(narrate_fight(fight.view(), first, last))
    else:
        session.print_lines(render_replay(fight.view(), first, last))


@click.command("why", cls=Command)
@click.argument("who", type=COMBATANT)
def print_combatant_history(session: Session, who: str) -> None:
    """Show how someone came to their present state."""
    view = session.get_fight().view()
    if session.as_json:
        session.print_json(narrate_combatant(view, who))
    else:
        session.print_lines(render_combatant_history(view, who))


def _render_actions(actions: "Sequence[AvailableAction]", viewer: Viewer) -> Iterator[StyledLine]:
    from ..hints import format_error

    if not actions:
        yield StyledLine("There is nobody to act for", "detail")
    for actor, actor_actions in groupby(actions, lambda action: action.actor):
        rows: list[list[str]] = []
        names_by_reason: dict[str, list[str]] = {}
        for action in actor_actions:
            if reason := action.reason:
                message = format_error(Refused(reason.message, reason.code), viewer)
                # Without the prefix, actions that are disabled for one reason share a line.
                message = re.sub(f"^{re.escape(actor)} cannot [^:]*: ", "", message)
                names_by_reason.setdefault(message, []).append(action.name)
            else:
                rows.append([action.name, _format_arguments(action)])
        yield StyledLine(actor, "heading")
        yield from (StyledLine(row, "action", 1) for row in align_columns(rows))
        for message, names in names_by_reason.items():
            yield StyledLine(f"Not {format_list(names, 'or')}: {message}", "detail", 1)


def _format_arguments(action: "AvailableAction") -> str:
    """Return the legal targets and listed options, with the optional ones in brackets."""
    required = action.parameters["required"]
    arguments = {"target": " | ".join(action.targets)} if action.targets else {}
    for key, schema in action.parameters["properties"].items():
        if key != "target" and (schema.get("enum") or key in required):
            values = "|".join(map(format_value, schema.get("enum", ["..."])))
            arguments[key] = f"{key.replace('_', '-')}={values}"
    return "  ".join(text if key in required else f"[{text}]" for key, text in arguments.items())


def _format_fight(fight: FightSummary) -> list[str]:
    if fight.started is None:
        return [fight.name, "", "", "", fight.problem or "", ""]
    if fight.over:
        progress = f"won by {fight.winner}" if fight.winner else "over"
    else:
        progress = f"in round {fight.round}" if fight.round else "not begun"
    started = f"{fight.started.astimezone():%Y-%m-%d %H:%M}"
    steps = format_count(fight.steps, "step")
    return [fight.name, fight.rules, started, steps, progress, "what-if" * fight.what_if]


def _parse_round_range(text: str | None) -> tuple[int | None, int | None]:
    if text is None:
        return None, None
    if not (match := re.fullmatch(r"(\d{1,9})?\s*(-|\.\.)?\s*(\d{1,9})?", text.strip())):
        message = f"--rounds takes a round or a range, such as 3, 2-4 or 5-, not '{text}'"
        raise Refused(message, "invalid_value", key="rounds")
    first = int(match[1] or 1)
    return first, int(match[3]) if match[3] else None if match[2] else first
