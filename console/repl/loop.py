"""The interactive prompt: line editing, completion, history and the status line."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click
from click.shell_completion import CompletionItem
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from ...common.errors import CombatlogError
from ...common.name_matching import find_exact_match, find_prefix_matches
from ...projections.fight_view import FightView, get_rule_state
from ...projections.narration.entries import narrate_step
from ...projections.text.lines import StyledLine, escape_control_characters
from ...projections.text.narration import render_entries
from ...projections.text.status import (
    format_hit_points,
    format_round,
    render_status,
    render_waiting_line,
    sort_by_turn_order,
)
from ..completion import complete_command, filter_candidates, list_action_names, list_actor_names
from ..defaults import find_default_actor, find_own_question
from ..session import Session
from ..subcommands import list_command_names
from .interpreter import Interpreter, QuitRequested
from .shorthand import list_prompt_commands
from .tokenizer import split_incomplete_line

_WELCOME = (
    "Tab completes, `help` lists the commands, and `quit` leaves. Each line is saved at once."
)
_NO_FIGHT = "No fight yet. `rules` lists the games; then `new NAME --rules tracker`"


class LineCompleter(Completer):
    """Offers what the shell would for the command that a short form stands for."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        with suppress(CombatlogError):
            words, incomplete = split_incomplete_line(document.text_before_cursor)
            for item in _complete_line(self._interpreter.create_context(), words, incomplete):
                if item.type == "plain":
                    yield Completion(item.value, -len(incomplete))
                elif not self._interpreter.session.is_restricted:
                    paths = PathCompleter(expanduser=True)
                    yield from paths.get_completions(Document(item.value), complete_event)


def run_prompt(interpreter: Interpreter) -> None:
    """No lock is held while waiting for a line, and nothing is kept that is not stored."""
    session = interpreter.session
    prompt = PromptSession[str](
        history=InMemoryHistory() if session.viewer.is_redacted else _open_private_history(),
        completer=LineCompleter(interpreter),
        complete_while_typing=False,
        reserve_space_for_menu=5,
    )
    # Having no fight yet is normal, but a wrong -f or an unreadable campaign is an error.
    has_fight = session.fight_name or session.get_campaign().list_fight_names()
    opening = render_status(session.get_fight().status()) if has_fight else [StyledLine(_NO_FIGHT)]
    session.print_lines([StyledLine(_WELCOME, "detail"), *opening])
    with suppress(QuitRequested, EOFError):
        while True:
            try:
                _read_and_run_line(interpreter, prompt)
            except (KeyboardInterrupt, click.Abort):
                session.reload_fight()


def _read_and_run_line(interpreter: Interpreter, prompt: PromptSession[str]) -> None:
    view = interpreter.refresh_view()
    try:
        line = prompt.prompt(format_prompt(view), bottom_toolbar=format_status_line(view))
    except KeyboardInterrupt:
        return
    if interpreter.run_line(line) and line.strip():
        return
    if view and (current := interpreter.refresh_view()) and (lines := _render_news(view, current)):
        interpreter.session.print_lines(lines)


def _render_news(previous: FightView, current: FightView) -> list[StyledLine]:
    """Return what other writers have played. A step that the viewer cannot see adds nothing."""
    steps = current.steps if current.step_count > previous.step_count else ()
    new_steps = (step for step in steps if step.step > previous.step_count)
    lines = [line for step in new_steps for line in render_entries(narrate_step(current, step))]
    waiting_line = render_waiting_line(current.get_status())
    if not lines and waiting_line == render_waiting_line(previous.get_status()):
        return []
    return [StyledLine("Meanwhile:", "note"), *lines, waiting_line]


def format_prompt(view: FightView | None) -> str:
    """Name the question or the actor that a short form would be about."""
    if view and (question := find_own_question(view)):
        dice = f" ({question.dice})" if question.dice else ""
        subject = ", ".join(filter(None, [question.who, question.purpose])) + dice
    else:
        subject = (view and find_default_actor(view)) or ""
    return escape_control_characters(f"{subject}> ")


def format_status_line(view: FightView | None) -> str:
    if view is None:
        return _NO_FIGHT
    status = view.get_status()
    combatants = sort_by_turn_order(status) if status.turn else status.combatants
    active_combatants = (combatant for combatant in combatants if not combatant.defeated)
    waiting = render_waiting_line(status).text
    progress = [status.fight, format_round(status), f"step {status.step}", waiting]
    hit_points = [f"{c.name} {format_hit_points(c)}" for c in active_combatants]
    return "\n".join(escape_control_characters(" | ".join(row)) for row in (progress, hit_points))


def _open_private_history() -> History:
    """The file holds secret notes and hidden names, so only its owner may read it."""
    path = Path(click.get_app_dir("combatlog")) / "history"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_APPEND | os.O_RDWR, 0o600))
        path.chmod(0o600)
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)


def _complete_line(
    context: click.Context, words: list[str], incomplete: str
) -> list[CompletionItem]:
    session = context.ensure_object(Session)
    if not words or words == ["help"]:
        candidates = list_command_names() if words else _list_first_words(session)
        return filter_candidates(candidates, incomplete)
    if words[0] not in list_command_names() and not words[0].startswith("-"):
        view = session.get_cached_view()
        if find_own_question(view):
            return []
        actor = find_default_actor(view)
        is_name = find_prefix_matches(words[0].rpartition(",")[2], list_actor_names(view))
        is_action = find_exact_match(words[0], view.ruleset.get_actions(get_rule_state(view)))
        words = ["do", actor, *words] if actor and (is_action or not is_name) else ["do", *words]
    return complete_command(context, words, incomplete)


def _list_first_words(session: Session) -> list[str]:
    words: list[str] = []
    with suppress(CombatlogError):
        view = session.get_cached_view()
        if question := find_own_question(view):
            words += question.options
        else:
            words += list_action_names(view, actor) if (actor := find_default_actor(view)) else []
            words += list_actor_names(view)
    return [*words, *(name for name in list_prompt_commands() if name != "play")]
