"""Markdown escaping, and styled lines as a forum post."""

import re
from collections.abc import Iterable

from .lines import StyledLine, escape_control_characters

# An underscore inside a word is not emphasis. A colon or a dot may start an autolink.
_INLINE_SYNTAX = re.compile(r"[\\`*\[\]<>|~&$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=[Ww]{3})\.")
_CLOSING_HASHES = re.compile(r"(?<= )#+ *$")
_EMAIL_ADDRESS = re.compile(r"(?<![\w.+@-])([\w.+-]*+@[\w@+-]*+\.[\w.+@-]*\w)")
_BLOCK_START = re.compile(r"^( *\d*)([#+\-.)])(?=[ #-]|$)")


def render_markdown(lines: Iterable[StyledLine]) -> str:
    """Render lines of depth 0 as headings, and deeper lines as a nested list."""
    output: list[str] = []
    has_parent_item = False
    for line in lines:
        text = escape_markdown(line.text)
        if line.depth == 0:
            output += [*([""] if output and output[-1] else []), f"### {text}", ""]
            has_parent_item = False
            continue
        # A list cannot start at its second level.
        indent = "  " if line.depth > 1 and has_parent_item else ""
        has_parent_item |= line.depth == 1
        is_bold = line.tone in ("heading", "action", "grave")
        output.append(f"{indent}- **{text}**" if is_bold else f"{indent}- {text}")
    return "\n".join(output).rstrip()


def escape_markdown(text: str) -> str:
    """Return one line that Markdown renders as `text`, in a table cell or anywhere else."""
    # GitHub links an address even if its @ is escaped, but never inside a code span.
    escaped = "".join(
        f"`{part}`" if index % 2 else _INLINE_SYNTAX.sub(r"\\\g<0>", part)
        for index, part in enumerate(_EMAIL_ADDRESS.split(escape_control_characters(text)))
    )
    return _BLOCK_START.sub(r"\1\\\2", _CLOSING_HASHES.sub(r"\\\g<0>", escaped))
