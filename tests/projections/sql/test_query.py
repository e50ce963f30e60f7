import sys

import duckdb
import pytest

from combatlog.events.store.event_store import EventStore
from combatlog.projections.sql.cache import get_cache_path
from combatlog.projections.sql.catalog import list_views
from combatlog.projections.sql.loader import QueryContext
from combatlog.projections.sql.parquet_export import open_private_connection, write_parquet
from combatlog.projections.sql.query_runner import run_query
from projections.sql.scripted_fights import ScriptedFight, create_damage, create_joined, query_rows
from support.errors import expect_error


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    store = EventStore(tmp_path_factory.mktemp("query") / "campaign.combatlog")
    fight = ScriptedFight(
        store, "alley", create_joined("O'Brien", "law"), create_joined("Bob", "chaos")
    )
    fight.add_step(create_damage("O'Brien", "Bob", 5)).add_step(
        create_damage("Bob", "O'Brien", 2)
    ).undo_steps()
    yield store
    store.close()


def test_parameters_are_positional_or_named(campaign):
    assert query_rows(campaign, "SELECT dealt FROM damage WHERE source = ?", "O'Brien") == [(5,)]
    named = run_query(
        QueryContext(campaign), "SELECT dealt FROM damage WHERE target = $who", {"who": "Bob"}
    )
    assert named.to_dicts() == [{"dealt": 5}]


@pytest.mark.parametrize(
    "statement",
    [
        "SELECT 'é;' AS a; -- ; done",
        "FROM damage;",
        "DESCRIBE rolls",
        "SHOW TABLES",
        "EXPLAIN ANALYZE FROM damage",
        "EXPLAIN (FORMAT json) SELECT count(*) FROM damage",
        "EXPLAIN (SELECT 1) UNION (SELECT 2)",
        "EXPLAIN PIVOT damage ON source USING sum(dealt)",
        "SUMMARIZE damage",
        "PIVOT damage ON source USING sum(dealt);",
        "SELECT started FROM fights",
    ],
)
def test_any_statement_that_only_reads_is_allowed(campaign, statement):
    assert query_rows(campaign, statement)


@pytest.mark.parametrize(
    ("statement", "code", "parameters"),
    [
        ("", "empty_value", {}),
        ("SELECT 1; SELECT 2", "multiple_statements", {"count": 2}),
        ("SELECT 1; PIVOT damage ON source", "multiple_statements", {"count": 2}),
        ("DELETE FROM stored.damage", "query_not_read_only", {"statement_type": "DELETE"}),
        ("CREATE TEMP TABLE t (a INT)", "query_not_read_only", {}),
        ("COPY damage TO '{directory}/out.csv'", "query_not_read_only", {}),
        ("ATTACH '{directory}/other.duckdb'", "query_not_read_only", {}),
        ("SET enable_external_access = true", "query_not_read_only", {}),
        ("LOAD json", "query_not_read_only", {}),
        (
            "EXPLAIN ANALYZE DELETE FROM stored.damage",
            "query_not_read_only",
            {"statement_type": "DELETE"},
        ),
        (
            "EXPLAIN ANALYZE COPY damage TO '{directory}/out.csv'",
            "query_not_read_only",
            {"statement_type": "COPY"},
        ),
        (
            "EXPLAIN (ANALYZE, FORMAT json) COPY damage TO '{directory}/out.csv'",
            "query_not_read_only",
            {"statement_type": "COPY"},
        ),
        (
            "; explain /* é) */ analyse COPY (SELECT 1) TO '{directory}/o'",
            "query_not_read_only",
            {"statement_type": "COPY"},
        ),
        ("EXPORT DATABASE '{directory}/out'", "query_not_read_only", {}),
        (
            "EXPLAIN ANALYZE CREATE TEMP TABLE t AS (SELECT 1)",
            "query_not_read_only",
            {"statement_type": "CREATE"},
        ),
        (
            "EXPLAIN ANALYZE WITH t AS (SELECT 1) DELETE FROM stored.damage",
            "query_not_read_only",
            {"statement_type": "DELETE"},
        ),
        ("EXPLAIN ANALYZE CALL checkpoint()", "query_not_read_only", {"statement_type": "CALL"}),
        ("EXPLAIN ANALYZE SET threads = 1", "query_not_read_only", {"statement_type": "SET"}),
        ("FROM query($$COPY damage TO '{directory}/out.csv'$$)", "invalid_query", {}),
        ("FROM read_text('{directory}/private.csv')", "external_access_disabled", {}),
        ("FROM '{directory}/private.csv'", "external_access_disabled", {}),
        ("FROM glob('{directory}/*')", "external_access_disabled", {}),
        ("SELEC 1", "invalid_query", {}),
        ("SELECT 'a'::INT", "invalid_query", {}),
        ("SELECT ?", "invalid_query", {}),
        ("SELECT '\ud800'", "invalid_text", {}),
    ],
)
def test_anything_else_is_refused_in_one_line(campaign, tmp_path, statement, code, parameters):
    private = tmp_path / "private.csv"
    private.write_text("a\n1\n")
    with expect_error(code, **parameters) as refusal:
        query_rows(campaign, statement.format(directory=tmp_path))
    assert "\n" not in str(refusal.value)
    assert list(tmp_path.iterdir()) == [private]


@pytest.mark.parametrize(
    ("statement", "suggestion"), [("FROM damag", '"damage"'), ("SELECT delt FROM damage", "dealt")]
)
def test_a_misspelt_name_gets_a_suggestion_on_one_line(campaign, statement, suggestion):
    with expect_error("invalid_query") as refusal:
        query_rows(campaign, statement)
    [message] = str(refusal.value).splitlines()
    assert suggestion in message


def test_explain_analyze_cannot_overwrite_the_cache(campaign):
    query_rows(campaign, "FROM damage")
    cache = get_cache_path(campaign.path)
    statement = f"EXPLAIN ANALYZE COPY (SELECT 1) TO '{cache}' (FORMAT csv, USE_TMP_FILE false)"
    with expect_error("query_not_read_only", statement_type="COPY"):
        query_rows(campaign, statement)
    assert cache.read_bytes()[8:12] == b"DUCK"


@pytest.mark.skipif(sys.platform == "win32", reason="requires POSIX permissions")
def test_parquet_has_the_campaign_mode_and_preserves_other_files(file_store, tmp_path):
    ScriptedFight(file_store)
    file_store.path.chmod(0o600)
    output_directory = tmp_path / "out"
    write_parquet(QueryContext(file_store), output_directory)
    unrelated = output_directory / "tmp_damage.parquet"
    unrelated.write_text("mine")
    files = write_parquet(QueryContext(file_store), output_directory)
    assert {file.stat().st_mode & 0o777 for file in files} == {0o600}
    assert set(output_directory.iterdir()) == {*files, unrelated}
    assert unrelated.read_text() == "mine"


@pytest.mark.parametrize(("prefix", "expected"), [("all", 5), ("what", 12), ("dock", 1)])
def test_the_fight_option_restricts_query_and_parquet(
    run_cli, file_store, tmp_path, prefix, expected
):
    ScriptedFight(file_store).add_step(create_damage("Ann", "Bob", 5)).create_fork(
        "what if"
    ).add_step(create_damage("Ann", "Bob", 7))
    ScriptedFight(file_store, "docks").add_step(create_damage("Ann", "Bob", 1))
    for view in ("damage", "everything.damage"):
        statement = f"SELECT sum(dealt) AS total FROM {view}"
        assert run_cli.get_json(f"query -f {prefix} --format json", statement) == [
            {"total": expected}
        ]
    run_cli(f"parquet -f {prefix}", tmp_path / "out")
    damage = duckdb.read_parquet(str(tmp_path / "out" / "damage.parquet"))
    assert damage.sum("dealt").fetchall() == [(expected,)]


def test_a_plan_has_one_line_in_each_row(campaign):
    lines = [line for (line,) in query_rows(campaign, "EXPLAIN FROM damage")]
    assert any("SCAN" in line for line in lines)
    assert all(line.isprintable() for line in lines)


def test_every_view_is_written_as_parquet(campaign, tmp_path):
    files = write_parquet(QueryContext(campaign), tmp_path / "it's" / "new")
    assert [file.stem for file in files] == [view.name for view in list_views()]
    with open_private_connection(QueryContext(campaign)) as connection:
        for file in files:
            written = connection.execute(
                "FROM read_parquet(?) ORDER BY ALL", [str(file)]
            ).fetchall()
            assert written == connection.execute(f"FROM {file.stem} ORDER BY ALL").fetchall()


def test_parquet_holds_undone_steps_on_request(campaign, tmp_path):
    write_parquet(QueryContext(campaign), tmp_path, everything=True)
    damage = duckdb.read_parquet(str(tmp_path / "damage.parquet"))
    assert sorted(damage.select("dealt, live").fetchall()) == [(2, False), (5, True)]


def test_parquet_names_a_directory_that_cannot_be_written(campaign):
    with expect_error("cannot_write", path=str(campaign.path)):
        write_parquet(QueryContext(campaign), campaign.path)
