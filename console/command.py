"""How a command is declared: parameter types, shared options and the command classes."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..common.errors import Forbidden, Refused
from ..engine.parsing.containers import create_duplicate_key_error
from ..events import commands
from ..events.steps import Step
from ..projections.fight_view import FightView
from ..projections.narration.entries import narrate_step
from ..projections.text.lines import StyledLine
from ..projections.text.status import render_waiting_line
from ..projections.text.step_result import render_step_result
from .session import Session

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

type PlayStruct = commands.TimelineCommand | commands.Undo | commands.Redo

# A negative number or dice expression is a value, and so is a lone hyphen.
_OPTION = re.compile(r"-\D")


class Word(click.types.StringParamType):
    """Text that completes from `source`, which `completion.complete_word` interprets.

    With `names_combatants`, the prompt joins words that spell a combatant's name.
    """

    def __init__(self, source: str, *, names_combatants: bool = False) -> None:
        self.source = source
        self.names_combatants = names_combatants

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> "list[CompletionItem]":
        from .completion import complete_word

        return complete_word(self.source, ctx, incomplete)


class FilePath(click.Path):
    """The type of every path, which a restricted session refuses. `~` is expanded.

    With `allow_dash` the value is a string, since a `Path` cannot tell `-` from `./-`.
    """

    def __init__(self, *, exists: bool = False, allow_dash: bool = False) -> None:
        path_type = str if allow_dash else Path
        super().__init__(exists, readable=False, allow_dash=allow_dash, path_type=path_type)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        is_stream = self.allow_dash and value == "-"
        if ctx and ctx.ensure_object(Session).is_restricted and not is_stream:
            raise Forbidden("a player's commands cannot name a file or another campaign")
        # No shell expands it at the prompt. Path.expanduser would raise for an unknown user.
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111


COMBATANT = Word("combatant", names_combatants=True)
COMBATANTS = Word("combatants", names_combatants=True)
FIGHT = Word("fight")
RULESET = Word("ruleset")
FILE = FilePath()


def create_global_options(hidden_flags: Collection[str] = ()) -> list[click.Parameter]:
    """Return the options that may come before or after the name of any command."""

    def create_option(flags: list[str], help_text: str, **settings: Any) -> click.Option:
        is_hidden = flags[-1] in hidden_flags
        return _create_session_option(flags, help=help_text, hidden=is_hidden, **settings)

    campaign_help = "The campaign file. The default is $COMBATLOG_CAMPAIGN, or campaign.combatlog."
    fight_help = "The fight, by default the one last started."
    return [
        create_option(["-c", "--campaign"], campaign_help, type=FILE, metavar="FILE"),
        create_option(["-f", "--fight"], fight_help, type=FIGHT, metavar="NAME"),
        create_option(["--viewer"], "Act and see as this player.", multiple=True, metavar="NAME"),
        # `Session.detect_json_flag` has read it already.
        create_option(["--json"], "Print JSON.", is_flag=True),
    ]


class Command(click.Command):
    """Adds the global options, and passes the session to its callback as the first argument.

    Without `is_redactable`, the command has no `--player`.
    """

    def __init__(self, *args: Any, is_redactable: bool = True, **settings: Any) -> None:
        super().__init__(*args, **settings)
        if is_redactable:
            help_text = "Leave out what the game master has hidden."
            self.params.append(_create_session_option(["--player"], is_flag=True, help=help_text))
        hidden_flags = ["--campaign", "--fight"] + ([] if is_redactable else ["--viewer"])
        declared_flags = [parameter.opts for parameter in self.params]
        global_options = create_global_options(hidden_flags)
        self.params += [option for option in global_options if option.opts not in declared_flags]

    def get_help(self, ctx: click.Context) -> str:
        text, session = super().get_help(ctx), ctx.find_object(Session)
        return session.format_json({"help": text}) if session and session.as_json else text

    def invoke(self, ctx: click.Context) -> None:
        assert self.callback
        ctx.invoke(self.callback, ctx.ensure_object(Session), **ctx.params)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Move the positional words behind `--`, or click would take `-1d4` for an option."""
        declared = (option for option in self.get_params(ctx) if isinstance(option, click.Option))
        is_flag = {f: o.is_flag for o in declared for f in (*o.opts, *o.secondary_opts)}
        options: list[str] = []
        values: list[str] = []
        words = iter(args)
        for word in words:
            is_declared = word.partition("=")[0] in is_flag or word[:2] in is_flag
            if word == "--":
                # A command that ignores unknown options passes its words on to another parser.
                values += [word] if ctx.ignore_unknown_options and values else []
                values += words
            elif not _OPTION.match(word) or (ctx.ignore_unknown_options and not is_declared):
                values.append(word)
            elif is_flag.get(word, True):
                options.append(word)
            elif (value := next(words, None)) is not None:
                options += [word, value]
            elif not ctx.resilient_parsing:
                raise click.BadOptionUsage(word, f"Option '{word}' requires an argument.", ctx)
        return super().parse_args(ctx, [*options, "--", *values])


class PlayCommand(Command):
    """Its callback only builds a command struct, which `invoke` passes to `Fight.execute`."""

    def __init__(self, *args: Any, is_amendable: bool = True, **settings: Any) -> None:
        settings["params"] += create_execution_options()
        super().__init__(*args, **settings)
        self.is_amendable = is_amendable

    def build_struct(self, context: click.Context) -> PlayStruct:
        assert self.callback
        arguments = {k: v for k, v in context.params.items() if k not in ("expect", "request_id")}
        return context.invoke(self.callback, **arguments)

    def invoke(self, ctx: click.Context) -> None:
        session, struct = ctx.ensure_object(Session), self.build_struct(ctx)
        step = session.get_fight().execute(
            struct, expected_step=ctx.params["expect"], request_id=ctx.params["request_id"]
        )
        self.print_outcome(session, struct, step)

    def print_outcome(self, session: Session, struct: PlayStruct, step: Step) -> None:
        print_step(session, step.step)


def create_execution_options() -> list[click.Option]:
    expect_help = "Refuse unless this is still the newest step."
    request_help = "Store nothing more if a step already has this id."
    return [
        click.Option(["--expect"], type=int, metavar="STEP", help=expect_help),
        click.Option(["--request-id"], metavar="ID", help=request_help),
    ]


def describe_step(view: FightView, number: int) -> dict[str, Any]:
    """Return the JSON output of a command that stores a step."""
    step = view.get_step(number)
    return {"step": step, "narration": narrate_step(view, step), "status": view.get_status()}


def print_step(session: Session, number: int, **json_fields: object) -> None:
    view = session.get_cached_view()
    if session.as_json:
        session.print_json(describe_step(view, number) | json_fields)
    elif number < view.step_count:
        notice = StyledLine(f"This request is already stored, as step {number}", "note")
        session.print_lines([notice, render_waiting_line(view.get_status())])
    else:
        session.print_lines(render_step_result(view, number))


def parse_assignments(words: Iterable[str]) -> dict[str, str]:
    """Parse `["a=1", "b=2"]` to a dict."""
    assignments: dict[str, str] = {}
    for word in words:
        key, equals, value = word.partition("=")
        if not equals or not key:
            message = f"expected key=value, not '{word}'; put quotes round a name with spaces"
            raise Refused(message, "missing_key", value=word)
        if key in assignments:
            raise create_duplicate_key_error(key)
        assignments[key] = value
    return assignments


def parse_target_and_assignments(words: Sequence[str]) -> tuple[str | None, dict[str, str]]:
    """Parse `[TARGET] [key=value]...`. A target that contains `=` is written `target=NAME`."""
    if words and "=" not in words[0].lstrip("="):
        return words[0], parse_assignments(words[1:])
    return None, parse_assignments(words)


def _create_session_option(flags: list[str], **settings: Any) -> click.Option:
    return click.Option(flags, expose_value=False, callback=_update_session, **settings)


def _update_session(context: click.Context, option: click.Parameter, value: Any) -> None:
    if value or value == "":
        context.ensure_object(Session).apply_option(option.name, value)
