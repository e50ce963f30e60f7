import csv
import io
import json
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest
from markdown_it import MarkdownIt

from combatlog.events.store.event_store import EventStore
from combatlog.projections.sql.loader import QueryContext
from combatlog.projections.sql.query_runner import run_query
from combatlog.projections.text.markdown import escape_markdown
from combatlog.projections.text.tables import FORMATS, QueryResult, render_table

NAMES = [
    "</script><img src=x onerror=alert(1)>",
    "=cmd()",
    "[bold]",
    "[link](x)",
    "a|b",
    "back\\|slash",
    "O'Brien",
    '"Red", the *Bold*',
    "_a_ `b` ~~c~~ &amp; snake_case",
    "龍",
]
NAMES_RESULT = QueryResult(("name", "hp"), [(name, -3) for name in NAMES])


def test_a_table_aligns_text_left_and_numbers_right_and_draws_its_bar():
    result = QueryResult(("who", "mean", "note"), [("龍", 12.0, None), ("Jimmy", 3.25, "ok")])
    assert render_table(result, "table", bar="mean").split("\n") == [
        "who     mean                note",
        "─────  ─────                ────",
        "龍     12.00  ████████████",
        "Jimmy   3.25  ███▎          ok",
    ]


def test_a_table_shows_names_verbatim():
    lines = render_table(NAMES_RESULT, "table").split("\n")[2:]
    assert [line.removesuffix("-3").rstrip() for line in lines] == NAMES


def test_json_is_a_list_of_objects_with_verbatim_names():
    assert json.loads(render_table(NAMES_RESULT, "json")) == [
        {"name": name, "hp": -3} for name in NAMES
    ]


def test_markdown_cells_render_as_plain_text():
    tokens = MarkdownIt("js-default", {"html": True}).parse(render_table(NAMES_RESULT, "markdown"))
    cells = [token.children for token in tokens if token.type == "inline"]
    assert {part.type for cell in cells for part in cell} == {"text"}
    assert ["".join(part.content for part in cell) for cell in cells[2::2]] == NAMES


@pytest.mark.parametrize("text", ["# One", "1. One", "2) Two", "- a", "+ a", "---", "> a", *NAMES])
def test_escaped_markdown_starts_no_block(text):
    _, inline, _ = MarkdownIt("js-default", {"html": True}).parse(escape_markdown(text))
    assert [(part.type, part.content) for part in inline.children] == [("text", text)]


@pytest.mark.parametrize("text", ["Room #", "Room ##", "#", "Room # #", "C#"])
def test_a_markdown_heading_keeps_trailing_hashes(text):
    _, inline, _ = MarkdownIt("js-default").parse(f"### {escape_markdown(text)}")
    assert [part.content for part in inline.children] == [text]


def test_an_email_address_is_a_markdown_code_span():
    # GFM autolinks addresses in text nodes after it has resolved backslash escapes.
    html = MarkdownIt("js-default").renderInline(escape_markdown("`a_b@b.com` hits x+y@c.org."))
    assert html == "`<code>a_b@b.com</code>` hits <code>x+y@c.org</code>."


@pytest.mark.parametrize("output_format", FORMATS)
def test_a_union_column_renders(output_format):
    union = "UNION(n DOUBLE, t TEXT)"
    statement = f"SELECT unnest([1.5::DOUBLE::{union}, 'abc'::TEXT::{union}]) AS mixed"
    text = render_table(run_query(QueryContext(EventStore(None)), statement), output_format)
    assert "1.5" in text
    assert "abc" in text


def test_csv_prefixes_formulas_with_an_apostrophe():
    formulas = ["=cmd()", "+1", "-1+2", "@SUM(A1)", " =1", "\t=1"]
    result = QueryResult(("=name", "hp"), [(text, -3) for text in (*formulas, "a,b", "O'Brien")])
    heading, *rows = csv.reader(io.StringIO(render_table(result, "csv")))
    assert heading == ["'=name", "hp"]
    assert rows == [[text, "-3"] for text in (*(f"'{f}" for f in formulas), "a,b", "O'Brien")]


@pytest.mark.parametrize("output_format", FORMATS)
def test_control_characters_are_escaped(output_format):
    controls = "\x1b[2J\x9b\x07\x7f\u202e"
    text = render_table(QueryResult((controls, "list"), [(controls, [controls])]), output_format)
    assert text.replace("\n", "").isprintable()


def test_json_keeps_control_characters_and_repeated_columns():
    text = render_table(QueryResult(("a", "a", "a_2"), [("\x9b\n", 2, 3)]), "json")
    assert json.loads(text) == [{"a": "\x9b\n", "a_3": 2, "a_2": 3}]


@pytest.mark.parametrize("output_format", FORMATS)
def test_every_value_type_and_an_empty_result_render(output_format):
    values = (Decimal("1.5"), float("nan"), 10**30, b"\0", {1: [None]}, {(1, 2): True})
    values += (date(2025, 6, 1), datetime(2025, 6, 1, tzinfo=UTC), timedelta(1))
    columns = tuple("abcdefghi")
    text = render_table(QueryResult(columns, [values]), output_format)
    assert all(part in text for part in ("1.5", str(10**30), "2025-06-01"))
    assert render_table(QueryResult(columns, []), output_format).count("\n") <= 1
