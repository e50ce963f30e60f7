"""Runs one line of `play`: tokenize it, expand short forms, and call the command."""

from contextlib import suppress
from typing import Any

import click

from ...common.errors import CombatlogError, Refused
from ...common.limits import MAX_TEXT_LENGTH, validate_text
from ...projections.fight_view import FightView
from ...projections.text.lines import StyledLine
from ..command import Command
from ..session import Session
from ..subcommands import load_command, require_command
from .shorthand import expand_line
from .tokenizer import PROGRAM, split_line

MAX_LINE_LENGTH = 2 * MAX_TEXT_LENGTH

_SHORT_FORM_HELP = """

At this prompt:
  ilse attack goblin 2   `do` may be left off
  attack goblin 2        and so may the actor, on their own turn
  7   5,6   yes          `answer` may be left off
  -f NAME                go to another fight
  help COMMAND           more about a command; `actions` lists what can be done now
  quit                   or Ctrl-D; every line is saved as it is played"""

# Applies the global options of a line, and leaves its other words.
_GLOBAL_OPTIONS = Command(
    PROGRAM,
    params=[click.Argument(["words"], nargs=-1)],
    context_settings={"ignore_unknown_options": True},
    add_help_option=False,
)


class QuitRequested(Exception):
    """The user typed `quit` or `exit`."""


class Interpreter:
    """`root` is the `combatlog` group. What `session` selects holds for every line."""

    def __init__(self, root: click.Command, session: Session) -> None:
        self._root = root
        self.session = session
        options = (p for p in require_command("note").params if isinstance(p, click.Option))
        self._value_options = {flag for o in options if not o.is_flag for flag in o.opts}

    def create_context(self) -> click.Context:
        """Return the root context for one line, with its own copy of the session."""
        settings = self._root.context_settings
        return click.Context(self._root, None, PROGRAM, self.session.copy_session(), **settings)

    def refresh_view(self) -> FightView | None:
        """Read other writers' steps. Return None if there is no fight to read."""
        with suppress(CombatlogError):
            return self.session.get_fight().view()
        return None

    def run_line(self, text: str, error_prefix: str = "", **error_parameters: Any) -> bool:
        """Print the result or the error, and return whether the line succeeded."""
        context = self.create_context()
        line_session = context.ensure_object(Session)
        try:
            if "\ufffd" in text or "\0" in text:
                raise Refused("this is not UTF-8 text; save it again as UTF-8", "invalid_encoding")
            validate_text(text, "the line", MAX_LINE_LENGTH)
            if words := split_line(text, self._value_options):
                line_session.detect_json_flag(words)
                _run_words(context, words)
        except click.exceptions.Exit as request:
            return request.exit_code == 0
        except (CombatlogError, click.UsageError, UnicodeEncodeError) as error:
            line_session.print_error(error, error_prefix, **error_parameters)
            return False
        self.session.adopt_fight(line_session)
        return True


def _run_words(context: click.Context, words: list[str]) -> None:
    session = context.ensure_object(Session)
    if not (words := _apply_global_options(context, words)):
        _invoke_command(context, ["status"])
        session.switch_fight(session.get_fight())
        return
    if words[0].lower() == PROGRAM:
        words = _apply_global_options(context, words[1:])
    else:
        words = expand_line(context, words)
    match words:
        case ["quit" | "exit"]:
            raise QuitRequested
        case [] | ["help" | "-h" | "--help"]:
            text = context.get_help() + _SHORT_FORM_HELP
            session.print_result({"help": text}, map(StyledLine, text.split("\n")))
        case ["help", name]:
            _invoke_command(context, [name, "--help"])
        case ["help" | "quit" | "exit" | "play" as name, *_]:
            message = f"`{name}` cannot be used like that here; `help` says what can"
            raise Refused(message, "invalid_command", command=name)
        case _:
            _invoke_command(context, words)


def _apply_global_options(context: click.Context, words: list[str]) -> list[str]:
    """A short form depends on the fight and the viewer. A command parses its own options."""
    if not words or words[0].lower() == PROGRAM or load_command(words[0].lower()):
        return words
    return list(_GLOBAL_OPTIONS.make_context(PROGRAM, words, obj=context.obj).params["words"])


def _invoke_command(context: click.Context, words: list[str]) -> None:
    name, *arguments = words
    command = require_command(name)
    with command.make_context(name, arguments, parent=context) as command_context:
        command.invoke(command_context)
