"""A snapshot of a fight as a player or a spectator sees it."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import takewhile

from msgspec.structs import asdict, fields, replace

from ...common.errors import CombatlogError, Forbidden, Refused
from ...common.name_matching import create_unknown_name_error
from ...common.viewers import Viewer
from ...engine.authorization import Authorizer
from ...engine.available_actions import AvailableAction, list_available_actions
from ...engine.decider import validate_no_open_question
from ...engine.history import FightHistory
from ...engine.inputs.question import Question
from ...events import commands
from ...events.steps import Step
from ...rulesets.state import Combatant, State
from ..fight_view import FightView, Frame
from ..status import Status
from .redactor import RedactedStep, Snapshot, Transition, redact_steps, resume_redactor
from .secrets import Secrets, compute_secrets
from .visible_state import DANGLING_REFERENCE_ERRORS, create_redacted_status, remove_secrets

# Errors that may name a vague combatant, because they say nothing of their stats.
_STAT_FREE_CODES = frozenset(
    ["not_your_turn", "target_defeated", "target_dead", "actor_defeated", "forbidden"]
)


def create_withheld_error() -> Refused:
    error = Refused("that is not possible now, for a reason that is secret", "reason_withheld")
    error.is_redacted = True
    return error


@cache
def _list_required_fields(command_type: type[commands.BaseCommand]) -> list[str]:
    return [field.name for field in fields(command_type) if field.required]


class RedactedView(FightView):
    """The cost of the status and of the newest step does not grow with the fight's length."""

    def __init__(self, name: str, history: FightHistory, viewer: Viewer, secrets: Secrets) -> None:
        super().__init__(secrets.mask_fight_name(name), history, viewer)
        self._secrets = secrets
        self._decoy_states: dict[str, State] = {}

    @cached_property
    def steps(self) -> list[Step]:
        return [frame.step for frame in self.iterate_frames()]

    @cached_property
    def _state(self) -> State:  # pyright: ignore[reportIncompatibleMethodOverride]
        state = remove_secrets(self._snapshot.state, self._secrets, self._snapshot.visibility)
        return self.ruleset.restrict_state(state, state.combatants.keys() - self._secrets.vague)

    @property
    def questions(self) -> tuple[Question, ...]:
        return self._snapshot.questions

    def get_status(self, at: int | None = None) -> Status:
        """Undone steps are secret, so for one of those it is the status of the live step before."""
        if at is None:
            return self._create_redacted_status(self._snapshot, self.step_count)
        history = self._history
        history.validate_step_number(at)
        redactor = resume_redactor(history, self._secrets, history.timeline.find_index(at + 1))
        snapshot = redactor.create_snapshot()
        if redactor.is_waiting_for_hidden and at < self.step_count:
            # The wait is over, and must not show: use the step into which it is merged.
            steps = redact_steps(self.ruleset, self._secrets, history.timeline.live)
            for redacted in takewhile(lambda redacted: redacted.step.step <= at, steps):
                snapshot = redacted.snapshot
        return self._create_redacted_status(snapshot, at)

    def get_step(self, number: int) -> Step:
        history = self._history
        live, index = history.timeline.live, history.timeline.find_index(number)
        if index == len(live) or live[index].step != number:
            return self._create_public_step(history.steps[number - 1], [])
        redactor = resume_redactor(history, self._secrets, index)
        return self._create_public_step(*redactor.add_step(live[index]))

    def iterate_log(self) -> Iterator[tuple[Step, bool]]:
        return ((step, False) for step in self.steps)

    def list_moved_steps(self, number: int) -> Sequence[Step]:
        return ()

    def iterate_frames(self) -> Iterator[Frame]:
        for redacted in redact_steps(self.ruleset, self._secrets, [*self._history.timeline.live]):
            step = self._create_public_step(redacted.step, redacted.transitions)
            yield Frame(step, partial(self._get_transition_status, redacted))

    def create_amendment_views(self, amendment: Step) -> tuple[FightView, FightView]:
        histories = [view._source for view in super().create_amendment_views(amendment)]
        secrets = [compute_secrets(history, self.viewer) for history in histories]
        before, after = (
            RedactedView(
                self.name, history, self.viewer, own.merge_with(other).merge_with(self._secrets)
            )
            for history, own, other in zip(histories, secrets, secrets[::-1], strict=True)
        )
        return before, after

    def list_actions(self, actor: str) -> list[AvailableAction]:
        if actor in self._secrets.vague:
            raise Forbidden(f"only the game master can list the actions of {actor}")
        is_player = not self.viewer.is_game_master
        authorizer = Authorizer(self.ruleset, self._state, self.viewer)

        def validate(command: commands.Do) -> None:
            if is_player:
                authorizer.authorize_command_type(command)
                authorizer.authorize_command(command)
            self.validate_do(command)

        return list_available_actions(
            self.ruleset, self._state, actor, validate, for_player=is_player
        )

    def validate_do(self, command: commands.Do) -> None:
        """Validate against the visible state, so that no error depends on a hidden combatant."""
        validate_no_open_question(self.questions)
        try:
            self._validate_intentions(self._state, command)
        except DANGLING_REFERENCE_ERRORS:
            return
        except Refused as refusal:
            mentions_hidden = self._snapshot.visibility.mentions_hidden_name(str(refusal))
            if mentions_hidden or self._quotes_vague_stats(command, refusal):
                raise create_withheld_error() from None
            raise

    def redact_error(self, error: CombatlogError) -> CombatlogError:
        """Redact an error that the game master's command raised, on the full state."""
        if error.is_redacted:
            return error
        is_name_error = error.code in ("unknown_name", "ambiguous_name")
        is_about_combatant = is_name_error and error.parameters["kind"] == "combatant"
        if is_name_error and not (is_about_combatant and error.code == "ambiguous_name"):
            # The suggestions were taken from the full state.
            names = self._state.combatants if is_about_combatant else ()
            error = create_unknown_name_error(
                error.parameters["name"], names, error.parameters["kind"]
            )
        message, visibility = str(error), self._snapshot.visibility
        may_quote_stats = not is_name_error and error.code not in _STAT_FREE_CODES
        if visibility.mask_typed_text(message) != message or (
            may_quote_stats and visibility.mentions_vague_name(message)
        ):
            return create_withheld_error()
        return error.with_message(message, is_redacted=True)

    @cached_property
    def _snapshot(self) -> Snapshot:
        history = self._history
        return resume_redactor(history, self._secrets, len(history.timeline.live)).create_snapshot()

    def _list_controlled_names(self) -> list[str]:
        if self.viewer.is_game_master:
            return [name for name in self._state.combatants if name not in self._secrets.vague]
        return Authorizer(self.ruleset, self._state, self.viewer).controlled_names

    def _quotes_vague_stats(self, command: commands.Do, refusal: Refused) -> bool:
        """Return whether the refusal changes when the vague have the actor's stats instead."""
        if self._secrets.vague.isdisjoint(self._state.combatants):
            return False
        if (actor := command.actors[0]) not in self._decoy_states:
            self._decoy_states[actor] = self._create_decoy_state(self._state[actor])
        try:
            self._validate_intentions(self._decoy_states[actor], command)
        except (Refused, *DANGLING_REFERENCE_ERRORS) as decoy_error:
            return str(decoy_error) != str(refusal)
        return True

    def _create_decoy_state(self, actor: Combatant) -> State:
        state = self._state

        def create_decoy(original: Combatant) -> Combatant:
            stats = asdict(original.sheet).items()
            sheet = replace(
                actor.sheet, **{k: v for k, v in stats if k in self.ruleset.public_stats}
            )
            return replace(original, sheet=sheet, hp=actor.hp, max_hp=actor.max_hp, temp_hp=0)

        vague_names = self._secrets.vague & state.combatants.keys()
        decoys = {name: create_decoy(state[name]) for name in vague_names}
        return replace(state, combatants=state.combatants | decoys)

    def _create_public_step(self, step: Step, transitions: Sequence[Transition]) -> Step:
        """Another author's command keeps only its type. Its events say what is public."""
        command = step.command
        if isinstance(command, commands.Start):
            command = commands.Start(self.name, command.rules, command.dice, seed="")
        elif not (
            self.viewer.matches_player(step.author)
            or isinstance(command, commands.Undo | commands.Redo)
        ):
            names = _list_required_fields(type(command))
            command = type(command)(**{name: type(getattr(command, name))() for name in names})
        events = tuple(event for event, _ in transitions)
        return Step(step.step, step.time, command, events, author=step.author)

    def _create_redacted_status(self, snapshot: Snapshot, step: int) -> Status:
        # The first question is the one that the status waits for.
        questions = tuple(sorted(snapshot.questions, key=self._is_for_another_viewer))
        snapshot = replace(snapshot, questions=questions)
        return create_redacted_status(self.ruleset, snapshot, self._secrets, self.name, step)

    def _is_for_another_viewer(self, question: Question) -> bool:
        is_for_own_side = question.who in self._secrets.own_sides
        return not (is_for_own_side or self.viewer.matches_player(question.player))

    def _get_transition_status(self, redacted: RedactedStep, index: int) -> Status:
        snapshot, step = redacted.snapshot, redacted.step.step
        if index >= len(redacted.transitions) - 1:
            return self._create_redacted_status(snapshot, step)
        snapshot = Snapshot(redacted.transitions[index][1], snapshot.visibility)
        return replace(self._create_redacted_status(snapshot, step), awaited=())
