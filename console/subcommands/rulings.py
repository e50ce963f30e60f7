"""The game master's rulings. Each wrapper builds a struct, and is discovered without a listing."""

from collections.abc import Sequence
from pathlib import Path

import click

from ...engine.command_builder import CommandFactory
from ..command import (
    COMBATANT,
    COMBATANTS,
    FILE,
    PlayCommand,
    PlayStruct,
    Word,
    parse_assignments,
    parse_target_and_assignments,
)

_factory = CommandFactory()
_target_argument = click.argument("target", type=COMBATANTS)
_by_option = click.option(
    "--by",
    type=COMBATANT,
    metavar="WHO",
    help="Who gets the credit, or `nobody`. Inferred if omitted.",
)


@click.command("damage", cls=PlayCommand)
@_target_argument
@click.argument("amount")
@_by_option
def build_damage(target: str, amount: str, by: str | None) -> PlayStruct:
    """Rule that someone takes damage.

    AMOUNT may be dice. TARGET may be several names with commas, or 'goblin*' for a group or side.
    """
    return _factory.damage(target, amount, by=by)


@click.command("heal", cls=PlayCommand)
@_target_argument
@click.argument("amount")
@click.option("--temp", is_flag=True, help="Give temporary hit points. The larger amount stays.")
@_by_option
def build_heal(target: str, amount: str, temp: bool, by: str | None) -> PlayStruct:
    """Rule that someone regains hit points.

    AMOUNT may be dice.
    """
    return _factory.heal(target, amount, temp=temp, by=by)


@click.command("effect", cls=PlayCommand)
@_target_argument
@click.argument("name", type=Word("condition"))
@click.option(
    "--rounds", type=int, metavar="N", help="End it as this turn comes round the Nth time."
)
@click.option("--end", "is_ending", is_flag=True, help="End it instead.")
@_by_option
def build_effect(
    target: str, name: str, rounds: int | None, is_ending: bool, by: str | None
) -> PlayStruct:
    """Give someone a condition, or end one."""
    if not is_ending:
        return _factory.effect(target, name, rounds=rounds, by=by)
    if rounds is not None or by is not None:
        other_option = "--by" if rounds is None else "--rounds"
        raise click.UsageError(f"--end and {other_option} cannot go together")
    return _factory.end_effect(target, name)


@click.command("note", cls=PlayCommand)
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@click.option("--secret", is_flag=True, help="Keep it from the players.")
def build_note(words: Sequence[str], secret: bool) -> PlayStruct:
    """Add a remark to the event log."""
    return _factory.note(" ".join(words), secret=secret)


@click.command("add", cls=PlayCommand)
@click.argument("words", nargs=-1, type=Word("roster_assignment"), metavar="[NAME] [key=value]...")
@click.option("--roster", "rosters", multiple=True, type=FILE, metavar="FILE", help="TOML or CSV.")
def build_add(words: Sequence[str], rosters: tuple[Path, ...]) -> PlayStruct:
    """Bring in a combatant, or a roster of them.

    The keys are a roster's: add Goblin side=foes hp=7 count=3
    """
    name, stats = parse_target_and_assignments(words)
    return _factory.add(rosters, **(stats if name is None else {"name": name} | stats))


@click.command("remove", cls=PlayCommand)
@_target_argument
def build_remove(target: str) -> PlayStruct:
    """Take someone out of the fight."""
    return _factory.remove(target)


@click.command("set", cls=PlayCommand)
@_target_argument
@click.argument(
    "words", nargs=-1, required=True, type=Word("stat_assignment"), metavar="key=value..."
)
def build_set(target: str, words: Sequence[str]) -> PlayStruct:
    """Change someone's stats.

    The keys are a roster's, such as strength=20, skills.art=35, at=4,2 or player=NAME. As in
    `status`, hp is what is left and max_hp is the maximum. key+=N and key-=N change any number.
    """
    return _factory.set(target, **parse_assignments(words))


@click.command("hide", cls=PlayCommand)
@_target_argument
def build_hide(target: str) -> PlayStruct:
    """Leave someone out of all that players see."""
    return _factory.hide(target)


@click.command("reveal", cls=PlayCommand)
@_target_argument
@click.option("--vague/--exact", default=None, help="Show their hit points as a word, or a number.")
def build_reveal(target: str, vague: bool | None) -> PlayStruct:
    """Let the players see someone."""
    return _factory.reveal(target, vague=vague)
