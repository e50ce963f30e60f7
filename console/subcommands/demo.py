"""A tour of the product, on fights that are played automatically."""

import shlex
from itertools import count
from pathlib import Path

import click

from ...api.campaign import Campaign
from ...common.errors import Refused
from ...engine.parsing.roster import get_starter_roster_path
from ...engine.simulation.tactic_runner import choose_automatic_command
from ...projections.text.lines import StyledLine
from ...rulesets.registry import BUILT_IN, load_ruleset
from ..command import Command
from ..repl.interpreter import Interpreter
from ..session import DEFAULT_CAMPAIGN, Session

_MAX_STEPS = 2_000
_TOUR = (
    "fights",
    "replay --rounds 1 -f spherus",
    "undo -f spellchrome",
    "status -f spellchrome",
    "redo -f spellchrome",
    "audit -f spellchrome",
    "stats damage-per-round --limit 10",
)
_SUGGESTIONS = ("replay -f spellchrome --html replay.html", "report --html report.html", "play")


@click.command("demo", cls=Command, is_redactable=False)
def run_demo(session: Session) -> None:
    """Play a sample fight of each game, and show it off.

    The new campaign is demo.combatlog, unless -c names another.
    """
    session.viewer.require_game_master("run the demo")
    session.path = _choose_new_path(session.path)
    session.switch_fight(None)
    campaign = session.get_campaign()
    for rules in BUILT_IN:
        _play_sample_fight(campaign, rules)
    if session.as_json:
        session.print_json({"campaign": session.path, "fights": campaign.fights()})
        return
    path, context = shlex.quote(str(session.path)), click.get_current_context()
    session.print_lines([StyledLine(f"Played a sample fight of each game into {path}", "note")])
    interpreter = Interpreter(context.find_root().command, session)
    for line in _TOUR:
        session.print_lines([StyledLine(""), StyledLine(f"$ combatlog -c {path} {line}", "prompt")])
        if not interpreter.run_line(f"combatlog {line}"):
            context.exit(1)
    session.print_lines([StyledLine(""), StyledLine("Now try:", "note")])
    session.print_lines(StyledLine(f"combatlog -c {path} {line}", depth=1) for line in _SUGGESTIONS)


def _play_sample_fight(campaign: Campaign, rules: str) -> None:
    roster = get_starter_roster_path(load_ruleset(rules))
    fight = campaign.new_fight(rules, rules, roster, seed="demo")
    with fight.expecting():
        while not fight.state.over and fight.step < _MAX_STEPS:
            question = fight.status().waiting
            fight.execute(choose_automatic_command(fight.ruleset, fight.state, question))


def _choose_new_path(selected: Path) -> Path:
    if selected == DEFAULT_CAMPAIGN:
        paths = (Path(f"demo-{n}.combatlog" if n > 1 else "demo.combatlog") for n in count(1))
        return next(path for path in paths if not path.exists())
    if selected.exists():
        message = f"{selected} already exists; the demo plays only into a new campaign"
        raise Refused(message, "file_exists", path=str(selected))
    return selected
