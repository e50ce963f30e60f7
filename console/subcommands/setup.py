"""Listing the rulesets, and starting fights."""

import os
import shlex
from collections.abc import Collection
from pathlib import Path
from typing import Any

import click
import msgspec

from ...common.errors import Refused
from ...engine.parsing.roster import get_starter_roster_path
from ...engine.transfer.atomic_write import open_atomically
from ...projections.text.lines import StyledLine, align_columns
from ...projections.text.ruleset import render_ruleset
from ...projections.text.status import render_status
from ...rulesets.actions import get_parameter_fields
from ...rulesets.contract import Ruleset
from ...rulesets.registry import list_ruleset_names, load_ruleset, match_ruleset
from ..command import FIGHT, FILE, RULESET, Command, print_step
from ..session import Session


@click.command("rules", cls=Command, is_redactable=False)
@click.argument("name", type=RULESET, required=False)
@click.option("--roster", is_flag=True, help="Print a starter roster that needs no editing.")
@click.option("--output", type=FILE, metavar="FILE", help="Write the roster to this new file.")
def print_rules(session: Session, name: str | None, roster: bool, output: Path | None) -> None:
    """List the rulesets, or one's actions, stats and settings."""
    if output is not None and not roster:
        raise click.UsageError("--output requires --roster")
    if name is None:
        if roster:
            raise click.UsageError("--roster needs the name of a ruleset")
        rulesets = list(map(load_ruleset, list_ruleset_names()))
        rows = align_columns([ruleset.name, ruleset.title] for ruleset in rulesets)
        session.print_result(list(map(_summarize_ruleset, rulesets)), map(StyledLine, rows))
        return
    ruleset = load_ruleset(match_ruleset(name))
    if roster:
        _write_starter_roster(session, ruleset, output)
    elif session.as_json:
        session.print_json(_describe_ruleset(ruleset))
    else:
        session.print_lines(render_ruleset(ruleset))


@click.command("new", cls=Command)
@click.argument("name")
@click.option("--rules", required=True, type=RULESET, metavar="NAME", help="The ruleset.")
@click.option(
    "--roster", multiple=True, type=FILE, metavar="FILE", help="TOML or CSV. May be repeated."
)
@click.option(
    "--dice",
    type=click.Choice(["engine", "table"], case_sensitive=False),
    default="engine",
    show_default=True,
    help="Whether the engine rolls, or real dice are typed in.",
)
@click.option("--seed", metavar="TEXT", help="Fixes the engine's dice. By default it is random.")
@click.option(
    "--carry",
    multiple=True,
    type=FIGHT,
    metavar="FIGHT[:SIDE]",
    help="Bring in that fight's survivors, or one side of them, as they stand.",
)
def start_fight(session: Session, **arguments: Any) -> None:
    """Start a fight.

    With a roster it begins at once. Otherwise `add` combatants, and `next` begins it.
    """
    session.switch_fight(session.get_campaign().new_fight(**arguments))
    print_step(session, 1)


@click.command("fork", cls=Command)
@click.argument("name")
@click.option("--at", type=int, metavar="STEP", help="Branch after this step, not the newest.")
@click.option("--same-dice", is_flag=True, help="Roll the dice that this fight would roll next.")
def fork_fight(session: Session, name: str, at: int | None, same_dice: bool) -> None:
    """Start a what-if from this fight.

    Statistics leave it out. As the fight last started, it is the one that commands now act on.
    """
    parent = session.get_fight()
    session.switch_fight(fork := parent.fork(name, at, same_dice=same_dice))
    if session.as_json:
        print_step(session, fork.step)
        return
    notice = f"Commands now act on this what-if; -f {shlex.quote(parent.name)} goes back"
    session.print_lines([StyledLine(notice, "note"), *render_status(fork.status())])


def _write_starter_roster(session: Session, ruleset: Ruleset, path: Path | None) -> None:
    content = get_starter_roster_path(ruleset).read_bytes()
    if path is not None:
        if os.path.lexists(path):
            message = f"--output {path} already exists; delete it or choose another name"
            raise Refused(message, "file_exists", path=str(path))
        with open_atomically(path, None) as file:
            file.write(content)
    if session.as_json:
        import tomllib

        text = content.decode()
        session.print_json({"roster": tomllib.loads(text), "text": text, "file": path})
    elif path is None:
        click.echo(content, nl=False)


def _summarize_ruleset(ruleset: Ruleset) -> dict[str, Any]:
    return {"name": ruleset.name, "title": ruleset.title, "version": ruleset.version}


def _describe_ruleset(ruleset: Ruleset) -> dict[str, Any]:
    actions = [
        {
            "name": name,
            "summary": action.summary,
            "parameters": _build_schema(action.parameters, get_parameter_fields(action.parameters)),
        }
        for name, action in ruleset.actions.items()
    ]
    stats, settings = _build_schema(ruleset.sheet_type), _build_schema(ruleset.settings_type)
    return _summarize_ruleset(ruleset) | {"actions": actions, "stats": stats, "settings": settings}


def _build_schema(
    struct: type[msgspec.Struct], keys: Collection[str] | None = None
) -> dict[str, Any]:
    """Return the JSON Schema of `struct`, limited to `keys` if they are given."""
    root = msgspec.json.schema(struct)
    schema = root["$defs"].pop(root["$ref"].rpartition("/")[2])
    names: Collection[str] = schema["properties"] if keys is None else keys
    return {
        "type": "object",
        "properties": {key: schema["properties"][key] for key in names},
        "required": [key for key in schema["required"] if key in names],
        "$defs": root["$defs"],
    }
