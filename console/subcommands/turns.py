"""Playing by the rules: declaring, answering, ending turns, rolling, undoing and redoing."""

import re
from collections.abc import Sequence

import click

from ...api.dice import roll
from ...common.errors import Refused
from ...engine.parsing.values import parse_integer
from ...events import commands
from ...events.dice import describe_faces, parse
from ...events.steps import Step
from ...events.vocabulary import Asked, Rolled
from ...projections.text.lines import StyledLine
from ...rulesets.actions import get_parameter_fields
from ...rulesets.contract import Ruleset
from ..command import (
    COMBATANT,
    PlayCommand,
    PlayStruct,
    Word,
    parse_target_and_assignments,
    print_step,
)
from ..session import Session

_AMOUNT = re.compile(r"(\d+|\d*d\d+)([+-]\d*d?\d+)*", re.IGNORECASE)


class AnswerCommand(PlayCommand):
    """Reports a player's later values that answered none of their questions."""

    def print_outcome(self, session: Session, struct: PlayStruct, step: Step) -> None:
        assert isinstance(struct, commands.Answer)
        assert isinstance(step.command, commands.Answer)
        is_player = not session.viewer.is_game_master
        unused_values = struct.values[len(step.command.values) :] if is_player else ()
        print_step(session, step.step, unused_values=unused_values)
        if unused_values and not session.as_json:
            session.print_lines([StyledLine(f"Not used: {' '.join(unused_values)}", "note")])


class RollCommand(PlayCommand):
    """Without `--by` it needs no fight. Its JSON output is the roll, not the step."""

    def invoke(self, ctx: click.Context) -> None:
        if ctx.params["by"] is not None:
            super().invoke(ctx)
            return
        expression = " ".join(ctx.params["words"])
        result, dice = roll(expression, _parse_faces(ctx.params["faces"])), parse(expression).text
        faces = f" ({describe_faces(result.faces, result.dropped)})" if result.faces else ""
        ctx.ensure_object(Session).print_result(
            {"dice": dice, "total": result.total, "faces": result.faces, "dropped": result.dropped},
            [StyledLine(f"{dice}{faces} = {result.total}")],
        )

    def print_outcome(self, session: Session, struct: PlayStruct, step: Step) -> None:
        if session.as_json:
            events = (event for event in step.events if isinstance(event, Rolled | Asked))
            session.print_json(next(events, None))
        else:
            print_step(session, step.step)


@click.command("do", cls=PlayCommand)
@click.argument("actor", type=Word("actors", names_combatants=True))
@click.argument("action", type=Word("action"))
@click.argument("words", nargs=-1, type=Word("action_argument"), metavar="[TARGET] [key=value]...")
@click.pass_obj
def build_do(session: Session, actor: str, action: str, words: Sequence[str]) -> commands.Do:
    """Declare an intention.

    ACTOR may be a group, a side, or names separated by commas. `actions` lists what is legal now.
    """
    return parse_intention(session.get_fight().ruleset, [actor, action, *words])


@click.command("answer", cls=AnswerCommand)
@click.argument("values", nargs=-1, required=True, type=Word("answer"), metavar="VALUE...")
@click.option(
    "--question", type=Word("question"), metavar="ID", help="Start with this open question."
)
def build_answer(values: tuple[str, ...], question: str | None) -> commands.Answer:
    """Answer what the fight waits for, in order.

    Each value is a total such as 11, faces such as 5,6, or an option. `status --json` has the id
    of each open question.
    """
    return commands.Answer(values, question)


@click.command("next", cls=PlayCommand)
@click.argument("unit", type=click.Choice(["round"], case_sensitive=False), required=False)
def build_next(unit: str | None) -> commands.Next:
    """End the turn, segment or round.

    `next round` runs to the end of the round. Where all declare first, anyone who has not repeats
    their last intention if it is still legal, and otherwise holds.
    """
    return commands.Next(whole_round=unit is not None)


@click.command("end", cls=PlayCommand)
def build_end() -> commands.End:
    """End the fight."""
    return commands.End()


@click.command("roll", cls=RollCommand)
@click.argument("words", nargs=-1, required=True, metavar="EXPR")
@click.option("--faces", metavar="3,4", help="The faces of real dice.")
@click.option("--by", type=COMBATANT, metavar="WHO", help="Roll in the fight, for this combatant.")
@click.option("--purpose", "--for", default="roll", metavar="TEXT", help="What the roll is for.")
def build_roll(
    words: Sequence[str], faces: str | None, by: str | None, purpose: str
) -> commands.Roll:
    """Roll dice, such as 4d6kh3+2.

    With --by the roll is recorded in the fight.
    """
    if by is None:
        raise Refused("a roll in a fight needs --by WHO", "missing_key", key="by")
    return commands.Roll(by, " ".join(words), purpose, _parse_faces(faces))


@click.command("undo", cls=PlayCommand, is_amendable=False)
@click.argument("steps", type=int, default=1, metavar="[N]")
def build_undo(steps: int) -> commands.Undo:
    """Take back the last step, or N."""
    return commands.Undo(steps)


@click.command("redo", cls=PlayCommand, is_amendable=False)
@click.argument("steps", type=int, default=1, metavar="[N]")
def build_redo(steps: int) -> commands.Redo:
    """Reinstate the step last undone, or N."""
    return commands.Redo(steps)


def parse_intention(ruleset: Ruleset, words: Sequence[str]) -> commands.Do:
    """Parse `ACTOR ACTION [TARGET] [key=value]...`."""
    actor, action, *arguments = words
    if amount := find_bare_amount(ruleset, arguments):
        hint = f"write damage={amount}, or put quotes round a name with spaces"
        raise Refused(f"'{amount}' has no key; {hint}", "missing_key", value=amount)
    return commands.Do((actor,), action, *parse_target_and_assignments(arguments))


def find_bare_amount(ruleset: Ruleset, arguments: Sequence[str]) -> str | None:
    """Return a number or dice after the target, if the ruleset has a `damage` parameter."""
    amount = next(filter(_AMOUNT.fullmatch, arguments[1:]), None)
    field_sets = (get_parameter_fields(action.parameters) for action in ruleset.actions.values())
    return amount if amount and any("damage" in fields for fields in field_sets) else None


def _parse_faces(text: str | None) -> tuple[int, ...]:
    return () if text is None else tuple(parse_integer(face, "a face") for face in text.split(","))
