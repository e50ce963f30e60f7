"""The `combatlog` command: the click group and its error handling."""

import io
import sys
import warnings
from collections.abc import Generator
from contextlib import closing, contextmanager, suppress
from typing import Any, NoReturn

import click

from .common.errors import CombatlogError, StorageError
from .common.name_matching import create_unknown_name_error
from .console.command import create_global_options
from .console.session import Session, print_diagnostic
from .console.subcommands import list_command_names, load_command
from .projections.text.lines import escape_control_characters


class LazyGroup(click.Group):
    """Imports only the command that is used, which keeps the start-up time short."""

    def main(self, *args: Any, **options: Any) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        # Names come in any script, and Windows would write a redirected stream in a code page.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        # On Windows click would expand ~, variables and globs in notes, names and dice.
        options["windows_expand_args"] = False
        with closing(Session()) as session:
            try:
                with warnings.catch_warnings(action="always", category=UserWarning):
                    warnings.showwarning = _print_warning
                    return super().main(*args, obj=session, **options)
            except OSError as error:
                if not options.get("standalone_mode", True):
                    raise
                _exit_with_os_error(session, error)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list_command_names()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return load_command(cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.ensure_object(Session).detect_json_flag(args)
        with _report_errors(ctx):
            return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not (load_command(args[0]) or args[0].startswith("-") or ctx.resilient_parsing):
            error = create_unknown_name_error(args[0], list_command_names(), "command")
            ctx.fail(escape_control_characters(str(error)))
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _report_errors(ctx):
            return super().invoke(ctx)


@contextmanager
def _report_errors(context: click.Context) -> Generator[None]:
    session = context.ensure_object(Session)
    try:
        yield
    except click.UsageError as error:
        if not session.as_json:
            raise
        session.print_error(error)
        context.exit(error.exit_code)
    except (CombatlogError, UnicodeEncodeError) as error:
        session.print_error(error)
        context.exit(1)


def _print_warning(message: Warning | str, *_: object, **__: object) -> None:
    print_diagnostic(f"Warning: {message}")


def _exit_with_os_error(session: Session, error: OSError) -> NoReturn:
    message = f"{error.filename or 'input or output failed'}: {error.strerror or error}"
    try:
        click.echo(nl=False)
    except OSError:
        session.as_json = False
        # Otherwise Python flushes the buffer again at exit, and prints a second error.
        with suppress(OSError):
            sys.stdout.close()
    with suppress(OSError):
        session.print_error(StorageError(message, "io_error"))
    sys.exit(1)


@click.group(
    cls=LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"]},
    params=create_global_options(),
)
@click.version_option(package_name="combatlog")
def main() -> None:
    """Run tabletop combat from a log that can be undone, replayed, audited and queried."""
