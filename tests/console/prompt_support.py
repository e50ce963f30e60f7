"""The prompt's parts, run without a terminal."""

import json
from contextlib import closing, contextmanager

from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from combatlog import Viewer
from combatlog.cli import main
from combatlog.console.repl.interpreter import Interpreter
from combatlog.console.repl.loop import LineCompleter
from combatlog.console.session import Session


@contextmanager
def open_interpreter(run_cli, player=None):
    with closing(Session()) as session:
        session.path = run_cli.campaign
        if player:
            session.select_viewer(Viewer("player", player))
            session.is_restricted = True
        yield Interpreter(main, session)


def complete_at_prompt(run_cli, text, player=None):
    with open_interpreter(run_cli, player) as interpreter:
        completions = LineCompleter(interpreter).get_completions(Document(text), CompleteEvent())
        return [completion.text for completion in completions]


def get_script_error(run_cli, script, options=""):
    result = run_cli.invoke_command(f"play --json {options}", stdin=script)
    assert result.exit_code == 1, result.output
    return json.loads(result.stdout.splitlines()[-1])["error"]
