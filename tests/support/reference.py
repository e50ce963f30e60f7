"""Writes docs/commands.md from `--help`. From the tests directory: python -m support.reference"""

from pathlib import Path

import click

from combatlog.cli import main

_INTRODUCTION = """# Command reference

This page is generated from `--help`. Success exits 0, a refusal or a failed audit exits 1 with the
cause on standard error, and bad usage exits 2. `-c` and `-f` may also follow the command, and
`--viewer` and `--json` may precede it.

With `--json`, standard output is one JSON document. [The prompt, scripts and JSON](prompt.md#json)
lists the shapes.
"""


def render_command_reference(group):
    root = click.Context(group, info_name="combatlog", terminal_width=96, **group.context_settings)
    sections = [_INTRODUCTION, f"```text\n{root.get_help()}\n```\n"]
    for name in group.list_commands(root):
        context = click.Context(group.get_command(root, name), root, name)
        sections.append(f"## {name}\n\n```text\n{context.get_help()}\n```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    (Path(__file__).parents[2] / "docs" / "commands.md").write_text(
        render_command_reference(main), "utf-8"
    )
