"""`Fight`: the commands that a fight takes, and everything that can be read from it."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Unpack

from ..common.errors import Forbidden
from ..common.viewers import GAME_MASTER, Viewer, to_viewer
from ..engine.aggregate import FightAggregate, FightCommand
from ..engine.amendment.service import Amendment
from ..engine.command_builder import AmendmentBuilder, AnswerValue, CommandBuilder, format_answer
from ..engine.fight_factory import fork_fight
from ..engine.parsing.combatant_names import NameResolver
from ..events import commands
from ..events.steps import Step
from ..projections.campaign_view import create_view
from ..projections.fight_view import FightView, get_rule_state
from ..projections.status import Status
from ..projections.text.lines import join_lines
from ..projections.text.narration import render_combatant_history, render_log, render_replay
from ..projections.text.step_result import render_amendment, render_step_result
from ..rulesets.contract import Ruleset
from ..rulesets.state import State
from .execution import execute_command
from .options import SimulationOptions

if TYPE_CHECKING:
    from ..engine.available_actions import AvailableAction
    from ..engine.simulation.monte_carlo import Simulation
    from ..engine.simulation.odds import Odds


class Fight(CommandBuilder[Step]):
    """One fight, as `viewer` may act in it and see it. With `player=True`, a read is public."""

    def __init__(self, aggregate: FightAggregate, viewer: Viewer = GAME_MASTER) -> None:
        self._aggregate = aggregate
        self.viewer = viewer

    @property
    def name(self) -> str:
        return self.view(refresh=False).name

    @property
    def ruleset(self) -> Ruleset:
        return self._aggregate.history.ruleset

    @property
    def step(self) -> int:
        """The number of the newest step, when this object last read or wrote."""
        return len(self._aggregate.history.steps)

    @property
    def state(self) -> State:
        """The ruleset's own state after `step`, with every secret."""
        self.viewer.require_game_master("read the full state")
        return self._aggregate.history.current.state

    def for_viewer(self, viewer: Viewer | str | int) -> "Fight":
        """Return this fight as a player, given by name, or another `Viewer` has it."""
        self.viewer.require_game_master("change the viewer")
        if self._aggregate.history.is_what_if and not to_viewer(viewer).is_game_master:
            raise Forbidden("what-ifs belong to the game master")
        return Fight(self._aggregate, to_viewer(viewer))

    # Commands

    def execute(
        self,
        command: FightCommand,
        viewer: Viewer | str | int | None = None,
        expected_step: int | None = None,
        request_id: str | None = None,
    ) -> Step:
        """Store the step for `command` durably, and return it as the viewer sees it.

        Raises `FightMovedOn` unless `expected_step` is the newest step. A repeated `request_id`
        stores nothing, and returns the step that it first made.
        """
        if viewer is not None:
            return self.for_viewer(viewer).execute(command, None, expected_step, request_id)
        step = execute_command(self._aggregate, command, self.viewer, expected_step, request_id)
        return self.view(refresh=False).get_step(step.step) if self.viewer.is_redacted else step

    def undo(self, steps: int = 1) -> Step:
        """Take back the last steps in effect. Nothing is erased."""
        return self.execute(commands.Undo(steps))

    def redo(self, steps: int = 1) -> Step:
        """Reinstate the steps last undone, exactly as they were."""
        return self.execute(commands.Redo(steps))

    @property
    def instead(self) -> AmendmentBuilder:
        """Builds the command for `amend`: `fight.amend(4, fight.instead.answer(17))`."""
        self.viewer.require_game_master("amend a step")
        return AmendmentBuilder(self._aggregate)

    def amend(
        self,
        step: int,
        correction: commands.TimelineCommand | None,
        *,
        answers: Sequence[AnswerValue] = (),
        drop_illegal: bool = False,
        dry_run: bool = False,
        expected_step: int | None = None,
        request_id: str | None = None,
    ) -> Amendment:
        """Replace an earlier step, or with None drop it, and run the later ones again.

        Raises `NeedsAnswer` for a roll or choice that is now needed and is not in `answers`, and
        `StepNowIllegal` for a later step that is now refused, unless `drop_illegal` is set.
        """
        values = tuple(map(format_answer, answers))
        command = commands.Amend(step, correction, answers=values, drop_illegal=drop_illegal)
        request_id = None if dry_run else request_id
        result = execute_command(
            self._aggregate, command, self.viewer, expected_step, request_id, dry_run=dry_run
        )
        return Amendment(result, stored=not dry_run)

    def expecting(self, step: int | None = None) -> AbstractContextManager[None]:
        """Run a block as one transaction, and only if the newest step is still `step`."""
        return self._aggregate.open_transaction(step)

    def fork(self, name: str, at: int | None = None, *, same_dice: bool = False) -> "Fight":
        """Start a what-if from here, or from after step `at`. Statistics leave it out.

        Its new rolls are independent of this fight's unless `same_dice` is set.
        """
        self.viewer.require_game_master("fork a fight")
        stored = fork_fight(self._aggregate, name, at, same_dice=same_dice)
        return Fight(FightAggregate(self._aggregate.store, stored), self.viewer)

    def _submit_command(self, command: commands.TimelineCommand) -> Step:
        return self.execute(command)

    # Queries

    def view(self, *, player: bool = False, refresh: bool = True) -> FightView:
        """Return an immutable snapshot. Without `refresh`, other writers' steps are not read."""
        if refresh:
            self._aggregate.refresh_history()
        return create_view(self._aggregate, self.viewer.select_audience(player))

    def status(self, at: int | None = None, *, player: bool = False) -> Status:
        """Return the status now, or after step `at`."""
        return self.view(player=player).get_status(at)

    def steps(self, *, player: bool = False) -> list[Step]:
        """Return the live timeline, with its events."""
        return self.view(player=player).steps

    def list_available_actions(
        self, who: str | None = None, *, player: bool = False
    ) -> "list[AvailableAction]":
        """Return what `who` can do now. The default is the awaited whom the viewer controls."""
        view = self.view(player=player)
        actors = (
            [NameResolver(get_rule_state(view)).resolve_combatant(who)]
            if who
            else view.list_actors()
        )
        return [action for actor in actors for action in view.list_actions(actor)]

    def tell(self, played: Step | Amendment, *, player: bool = False) -> str:
        """Return what has just been played or amended, and what the fight now waits for."""
        step = played.step if isinstance(played, Amendment) else played
        # Another `Fight` object may have stored the step.
        view = self.view(player=player, refresh=step.step > self.step)
        if isinstance(played, Amendment):
            return join_lines(render_amendment(view, played))
        self._aggregate.history.validate_step_number(step.step)
        return join_lines(render_step_result(view, step.step))

    def replay(
        self, first: int | None = None, last: int | None = None, *, player: bool = False
    ) -> str:
        """Return the narration from round `first` to round `last`."""
        return join_lines(render_replay(self.view(player=player), first, last))

    def replay_markdown(
        self, first: int | None = None, last: int | None = None, *, player: bool = False
    ) -> str:
        """Return the replay as a forum post."""
        from ..projections.text.markdown import render_markdown

        return render_markdown(render_replay(self.view(player=player), first, last))

    def replay_html(
        self, first: int | None = None, last: int | None = None, *, player: bool = False
    ) -> str:
        """Return the replay as one page that needs no network."""
        from ..projections.html.replay_page import render_replay_page

        return render_replay_page(self.view(player=player), first, last)

    def transcript(self, *, player: bool = False) -> str:
        """Return every step as it was typed, with undone ones marked."""
        return join_lines(render_log(self.view(player=player)))

    def why(self, who: str, *, player: bool = False) -> str:
        """Return each change to a combatant's hit points and conditions, with its cause."""
        return join_lines(render_combatant_history(self.view(player=player), who))

    def odds(
        self,
        actor: str,
        action: str,
        target: str | None = None,
        /,
        *,
        choose: Sequence[str] = (),
        **params: Any,
    ) -> "Odds":
        """Return the exact chances of an action, were it done now. Nothing is logged.

        A choice is answered with one of `choose` if it is offered, or else with its first option.
        """
        from .prediction import compute_view_odds

        return compute_view_odds(self.view(), commands.Do((actor,), action, target, params), choose)

    def simulate(self, runs: int = 1000, **options: Unpack[SimulationOptions]) -> "Simulation":
        """Play the fight out many times from its current state."""
        from .prediction import simulate_fight

        return simulate_fight(self._aggregate, self.view(), runs, options)
