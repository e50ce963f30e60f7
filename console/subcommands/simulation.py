"""Odds and simulation. Neither command writes to the campaign."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ...common.errors import Refused
from ...events.dice import parse
from ...events.dice.distribution import distribution
from ...projections.text.simulation import render_distribution, render_odds, render_simulation
from ..command import FILE, RULESET, Command, Word, parse_target_and_assignments
from ..session import ProgressLine, Session


@click.command("odds", cls=Command)
@click.argument(
    "words",
    nargs=-1,
    required=True,
    type=Word("intention", names_combatants=True),
    metavar="EXPR | ACTOR ACTION [TARGET] [key=value]...",
)
@click.option(
    "--choose",
    multiple=True,
    metavar="OPTION",
    help="Take this option wherever it is offered, not the first. May be repeated.",
)
def print_odds(session: Session, words: Sequence[str], choose: Sequence[str]) -> None:
    """Work out the exact chances of an action, or of dice.

    \b
    odds kojak chest-smash jimmy
    odds 4d6kh3
    """
    try:
        dice = parse(" ".join(words))
    except Refused:
        if len(words) == 1:
            raise
        _print_action_odds(session, words, choose)
        return
    result = distribution(dice)
    data = {"mean": result.mean, "chances": result.chances, "left_out": result.left_out}
    session.print_result({"dice": dice.text} | data, render_distribution(dice.text, result))


@click.command("simulate", cls=Command)
@click.option(
    "-n",
    "--runs",
    type=click.IntRange(min=1),
    default=1000,
    show_default=True,
    help="How many fights.",
)
@click.option(
    "--rules", type=RULESET, metavar="NAME", help="With --roster: start there, not from a fight."
)
@click.option("--roster", multiple=True, type=FILE, metavar="FILE", help="May be repeated.")
@click.option("--seed", metavar="TEXT", help="The same seed gives the same result.")
@click.option(
    "--rounds",
    type=click.IntRange(min=1),
    default=100,
    show_default=True,
    help="Call it a stalemate after so many.",
)
@click.option(
    "--workers", type=click.IntRange(1, 256), help="How many processes. By default one a core."
)
@click.option(
    "--save", type=FILE, metavar="FILE", help="Keep the fights in this new campaign file."
)
def run_simulation(
    session: Session, runs: int, rules: str | None, roster: tuple[Path, ...], **options: Any
) -> None:
    """Play the fight out many times, and report who wins."""
    if bool(rules) != bool(roster):
        raise click.UsageError("--rules and --roster go together")
    options["progress"] = ProgressLine("Simulating")
    if rules:
        result = session.get_campaign().simulate(rules, roster, runs, **options)
    else:
        result = session.get_fight().simulate(runs, **options)
    session.print_result(result, render_simulation(result))


def _print_action_odds(session: Session, words: Sequence[str], choose: Sequence[str]) -> None:
    actor, action, *arguments = words
    target, params = parse_target_and_assignments(arguments)
    if "choose" in params:
        raise click.UsageError("choose is an option: --choose OPTION")
    odds = session.get_fight().odds(actor, action, target, choose=choose, **params)
    session.print_result(odds, render_odds(odds))
