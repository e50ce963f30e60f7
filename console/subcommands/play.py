"""`play`: the same commands, typed at a prompt or read from a script."""

import io
from functools import partial
from typing import BinaryIO

import click

from ..command import Command, FilePath
from ..repl.interpreter import MAX_LINE_LENGTH, Interpreter, QuitRequested
from ..session import Session


@click.command("play", cls=Command)
@click.argument(
    "script", type=FilePath(exists=True, allow_dash=True), default="-", metavar="[SCRIPT]"
)
def play_lines(session: Session, script: str) -> None:
    """Play at a prompt, or run a file of commands.

    Lines are these same commands, without `combatlog`. You may leave off `do`, `answer`, and the
    actor on their own turn. A SCRIPT, or - for standard input, stops at its first error.

    With --json each result is one line of JSON. With --viewer no line can change the viewer or the
    campaign, or name a file.
    """
    session.is_restricted = not session.viewer.is_game_master
    session.is_json_lines = session.as_json
    context = click.get_current_context()
    interpreter = Interpreter(context.find_root().command, session)
    with click.open_file(script, "rb") as file:
        if file.isatty() and not session.as_json:
            from ..repl.loop import run_prompt

            run_prompt(interpreter)
        elif not _run_script(interpreter, file, None if script == "-" else script):  # pyright: ignore[reportArgumentType]
            context.exit(1)


def _run_script(interpreter: Interpreter, file: BinaryIO, name: str | None) -> bool:
    """Return whether every line succeeded. Each runs as it arrives, so a pipe can react to it."""
    text = io.TextIOWrapper(file, "utf-8-sig", errors="replace")
    prefix = f"{name}, " if name else ""
    try:
        interpreter.refresh_view()
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE_LENGTH + 1), ""), 1):
            if not interpreter.run_line(line, f"{prefix}line {number}: ", line=number):
                return False
            interpreter.refresh_view()
    except QuitRequested:
        pass
    finally:
        text.detach()
    return True
