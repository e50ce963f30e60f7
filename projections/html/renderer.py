"""Renders a template with its styles and scripts inline, under a Content-Security-Policy."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, cast

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ...common.name_matching import format_count
from ..text.lines import escape_control_characters

_TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"


def render_page(name: str, scripts: Sequence[str] = (), /, **values: object) -> str:
    """Render NAME.html, with page.css and NAME.css, and `scripts` concatenated as one module."""
    style, script = _concatenate_files(("page.css", f"{name}.css")), _concatenate_files(scripts)
    policy = [
        "default-src 'none'",
        f"style-src {_format_hash_source(style)}",
        f"script-src {_format_hash_source(script) if script else "'none'"}",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
        "require-trusted-types-for 'script'",
    ]
    template = _get_environment().get_template(f"{name}.html")
    return template.render(values, style=style, script=script, policy=Markup("; ".join(policy)))


def format_cell(value: object) -> str:
    """Return 1,234 or 3.50 for a number, and a dash for None."""
    if isinstance(value, float):
        return f"{value:,.2f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "\N{EN DASH}" if value is None else str(value)


def format_total(values: Iterable[int | None]) -> str:
    """None is a withheld amount, which makes the sum a lower bound."""
    amounts = list(values)
    total = sum(filter(None, amounts))
    if None not in amounts:
        return format_cell(total)
    return f"\N{GREATER-THAN OR EQUAL TO} {format_cell(total)}" if total else format_cell(None)


@cache
def _get_environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATE_DIRECTORY),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_escape_controls,
    )
    environment.policies.update({"json.dumps_function": _encode_json, "json.dumps_kwargs": {}})
    cast(Any, environment).filters.update(
        format_count=format_count, format_cell=format_cell, format_total=format_total
    )
    return environment


def _escape_controls(value: object) -> object:
    """Keep newlines. Other controls, such as bidirectional overrides, could reorder the page."""
    if type(value) is not str:
        return value
    return "\n".join(map(escape_control_characters, value.split("\n")))


def _encode_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _concatenate_files(names: Sequence[str]) -> Markup:
    return Markup("\n".join((_TEMPLATE_DIRECTORY / name).read_text("utf-8") for name in names))


def _format_hash_source(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
