"""The .sql files of this package: each view and report, and the metadata in its comments."""

import re
from functools import cache
from pathlib import Path

from msgspec import Struct

from ...common.name_matching import match_name

_COLUMN_COMMENT = re.compile(r'(\w+)"?,? +-- (.+)$', re.MULTILINE)
_BAR_COMMENT = re.compile(r"^-- bar: (\w+)$", re.MULTILINE)
_COPIED_STEPS_COMMENT = "\n-- copied steps: included\n"
_SHARED_COLUMNS = {
    "fight": "the fight's name",
    "round": "the round, or 0 before the first",
    "step": "the step's number in the fight",
    "seq": "the event's position in its step, from 1",
    "fight_id": "the fight's position in the campaign, from 1",
}


class Report(Struct, frozen=True):
    """`bar` names the column to draw as a bar, if any."""

    name: str
    description: str
    bar: str | None


class View(Struct, frozen=True):
    """`columns` maps each column's name to its meaning."""

    name: str
    description: str
    columns: dict[str, str]


def list_reports() -> list[Report]:
    return [
        Report(name, _parse_description(sql), bar[1] if (bar := _BAR_COMMENT.search(sql)) else None)
        for name, sql in _read_sql_files("reports").items()
    ]


def find_report(text: str) -> Report:
    """Return the report of this name or unique prefix."""
    by_name = {report.name: report for report in list_reports()}
    return by_name[match_name(text, by_name, "report")]


def list_views() -> list[View]:
    return [
        View(name, _parse_description(sql), _parse_columns(sql))
        for name, sql in _read_sql_files("views").items()
    ]


@cache
def build_schema() -> str:
    """Return SQL that creates the tables, and each view in `everything` and in `main`."""
    return _read_sql_files(".")["tables"] + build_view_statements(is_single_fight=False)


def build_view_statements(*, is_single_fight: bool) -> str:
    """The views in `main` omit what-ifs and copied steps, unless they hold a single fight."""
    statements = ["CREATE SCHEMA everything;"]
    for name, sql in _read_sql_files("views").items():
        source = f"everything.{name} WHERE live"
        if not is_single_fight:
            query = _build_counted_query(name, "stored.copied_steps")
            source = f"({query}) WHERE NOT what_if"
        statements.append(f"""
            CREATE VIEW everything.{name} AS
            SELECT fights.name AS fight, view_rows.*, fights.what_if
            FROM ({sql}) AS view_rows JOIN stored.fights USING (fight_id);
            CREATE VIEW main.{name} AS SELECT * EXCLUDE (live, what_if) FROM {source};
        """)
    return "".join(statements)


@cache
def build_report_query(name: str, *, has_copied_steps: bool) -> str:
    """Return the report after scope.sql, in which `counted.VIEW` is the rows of VIEW to count."""
    report = _read_sql_files("reports")[name]
    excludes_copies = has_copied_steps and _COPIED_STEPS_COMMENT not in report

    def expand_view(match: re.Match[str]) -> str:
        query = _build_counted_query(match[1], "copied_steps" if excludes_copies else None)
        return f"({query}) AS {match[1]}"

    sql = f"{_read_sql_files('.')['scope']} FROM ({report})"
    return re.sub(r"\bcounted\.(\w+)", expand_view, sql)


def _build_counted_query(view: str, copied_steps: str | None) -> str:
    """Return a query for the live rows of `view`, less those of the relation `copied_steps`."""
    if copied_steps and view == "participation":
        return _read_sql_files(".")["counted_participation"].format(copied_steps=copied_steps)
    if copied_steps and "step" in _parse_columns(_read_sql_files("views")[view]):
        return f"FROM everything.{view} ANTI JOIN {copied_steps} USING (fight_id, step) WHERE live"
    return f"FROM everything.{view} WHERE live"


@cache
def _read_sql_files(directory: str) -> dict[str, str]:
    files = sorted((Path(__file__).parent / directory).glob("*.sql"), key=lambda file: file.stem)
    return {file.stem: file.read_text(encoding="utf-8") for file in files}


def _parse_description(sql: str) -> str:
    return sql.partition("\n")[0].removeprefix("-- ")


@cache
def _parse_columns(sql: str) -> dict[str, str]:
    # The line of a view's SELECT has the shared columns. Each other column has a line and comment.
    shared_names = re.findall(r"\w+", sql.partition("\nSELECT")[2].partition("\n")[0])
    columns = {name: _SHARED_COLUMNS[name] for name in ("fight", *shared_names)}
    return columns | dict(_COLUMN_COMMENT.findall(sql)) | {"fight_id": _SHARED_COLUMNS["fight_id"]}
