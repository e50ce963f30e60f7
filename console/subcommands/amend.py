"""Correcting an earlier step."""

import sys
from collections.abc import Sequence
from typing import Any

import click
from click.core import ParameterSource

from ...api.fight import Fight
from ...common.errors import Refused
from ...engine.amendment.input_provider import NeedsAnswer
from ...engine.amendment.rewriter import StepNowIllegal
from ...events.commands import Redo, TimelineCommand, Undo
from ...projections.text.lines import escape_control_characters
from ...projections.text.step_result import render_amendment
from ...rulesets.registry import match_ruleset
from ..command import Command, PlayCommand, Word, create_execution_options, describe_step
from ..session import Session
from . import is_amendable, require_command


@click.command(
    "amend",
    cls=Command,
    params=[*create_execution_options()],
    context_settings={"ignore_unknown_options": True},
)
@click.argument("step", type=int)
@click.argument("words", nargs=-1, metavar="COMMAND...", type=Word("replacement"))
@click.option("--drop", is_flag=True, help="Drop the step instead of replacing it.")
@click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing.")
@click.option(
    "--answer",
    "answers",
    multiple=True,
    metavar="VALUE",
    help="A roll or choice that is now needed. May be repeated.",
)
@click.option("--drop-illegal", is_flag=True, help="Drop later steps that become illegal.")
def amend_step(
    session: Session,
    step: int,
    words: Sequence[str],
    drop: bool,
    expect: int | None,
    **options: Any,
) -> None:
    """Replace an earlier step with what should have been typed.

    Later steps are run again with their recorded dice, and one `undo` takes it all back.

    \b
    amend 4 answer 4 6 52 6 27
    amend 2 do kojak hook-punch jimmy
    amend 1 set jimmy strength=23
    amend 7 --drop
    """
    words = words[1:] if words and words[0] == "--" else words
    if drop == bool(words):
        raise click.UsageError("give either the command that should have been typed, or --drop")
    session.viewer.require_game_master("amend a step")
    fight = session.get_fight()
    replacement = _parse_replacement(fight, words) if words else None
    # Each attempt releases the write lock before the user is asked anything.
    while True:
        try:
            amendment = fight.amend(step, replacement, expected_step=expect, **options)
            break
        except (NeedsAnswer, StepNowIllegal) as error:
            if session.as_json or not (sys.stdin and sys.stdin.isatty()):
                raise
            message = escape_control_characters(str(error))
            if isinstance(error, NeedsAnswer):
                options["answers"] += tuple(click.prompt(message, err=True).split())
            else:
                question = f"{message}. Drop it, and any others that become illegal?"
                options["drop_illegal"] = click.confirm(question, abort=True, err=True)
    view = session.get_cached_view()
    lines = list(render_amendment(view, amendment))
    if not session.as_json:
        session.print_lines(lines)
        return
    amended_view = view if amendment.stored else view.create_amendment_views(amendment.step)[1]
    summary = {"stored": amendment.stored, "changes": [line.text for line in lines[1:-1]]}
    session.print_json(describe_step(amended_view, amendment.step.step) | summary)


def _parse_replacement(fight: Fight, words: Sequence[str]) -> TimelineCommand:
    name, *arguments = words
    command = require_command(name)
    if name != "new" and not is_amendable(name):
        message = f"`{name}` is not a step of play, so it cannot stand in for one"
        raise Refused(message, "invalid_command", command=name)
    context = command.make_context(name, arguments, parent=click.get_current_context())
    if isinstance(command, PlayCommand):
        struct = command.build_struct(context)
        assert not isinstance(struct, Undo | Redo)
        return struct
    if match_ruleset(context.params["rules"]) != fight.ruleset.name:
        message = f"this is a {fight.ruleset.name} fight, and its rules cannot be amended"
        raise Refused(message, "invalid_amendment")
    if context.params["seed"] is not None:
        raise Refused("a fight's random seed cannot be amended", "invalid_amendment")
    is_default_dice = context.get_parameter_source("dice") is ParameterSource.DEFAULT
    dice = None if is_default_dice else context.params["dice"]
    return fight.instead.start(context.params["roster"], dice=dice, carry=context.params["carry"])
