"""Chooses a fight's commands automatically, with a tactic."""

from collections.abc import Callable

from ...events.commands import Answer, Do, End, Next
from ...rulesets.contract import Ruleset
from ...rulesets.state import State
from ..inputs.question import Question

type Tactic = Callable[[State, str], Do | None]
"""Returns a combatant's next command, or None if they wait for the next turn."""

_NEXT = Next()


def choose_next_command(ruleset: Ruleset, state: State, tactic: Tactic) -> Do | Next | End:
    """Return `End` once one side is left, because some rulesets never end a fight themselves."""
    if state.round:
        for who in ruleset.get_awaited(state):
            if (command := tactic(state, who)) is not None:
                return command
        if len(state.get_active_sides()) < 2:
            return End()
    return _NEXT


def choose_automatic_command(
    ruleset: Ruleset, state: State, question: Question | None
) -> Do | Next | End | Answer:
    """Return the next command under the ruleset's own tactic, in a fight with engine dice."""
    if question:
        return Answer((question.options[0],))
    return choose_next_command(ruleset, state, ruleset.tactic)
