"""Modifies a campaign file directly, using only sqlite3 and hashlib."""

import json
import sqlite3
from contextlib import closing, contextmanager
from hashlib import sha256

from combatlog import GAME_MASTER
from combatlog.events.store.event_store import EventStore
from combatlog.projections.audit_report import run_audit


@contextmanager
def connect_without_triggers(path):
    """Yield a connection to the campaign, after dropping its append-only triggers."""
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("PRAGMA synchronous = OFF")
        sql = "SELECT name FROM sqlite_schema WHERE type = 'trigger'"
        for (name,) in connection.execute(sql).fetchall():
            connection.execute(f"DROP TRIGGER {name}")
        yield connection


def execute_script(path, script):
    with connect_without_triggers(path) as connection:
        connection.executescript(script)


def forge_step(path, step, change, fight=1):
    """Let `change` edit a step as a dict, or return its new text. Then recompute every hash."""
    with connect_without_triggers(path) as connection:
        where = f"WHERE fight = {fight} AND step = {step}"
        body = json.loads(connection.execute(f"SELECT body FROM steps {where}").fetchone()[0])
        text = change(body)
        text = text if isinstance(text, str) else json.dumps(body, separators=(",", ":"))
        connection.execute(f"UPDATE steps SET body = ? {where}", [text])
        _recompute_hashes(connection)


def _recompute_hashes(connection):
    """Recompute both chains as docs/format.md specifies them."""
    heads, link = {}, b""
    sql = "SELECT position, fight, body FROM steps ORDER BY position"
    for position, fight_id, body in connection.execute(sql).fetchall():
        heads[fight_id] = sha256(heads.get(fight_id, b"") + body.encode()).digest()
        link = sha256(link + fight_id.to_bytes(8, "big") + heads[fight_id]).digest()[:8]
        update = "UPDATE steps SET hash = ?, link = ? WHERE position = ?"
        connection.execute(update, [heads[fight_id], link, position])


def find_event(step, tag):
    """Return the first event with this tag in a step's dict."""
    return next(event for event in step["events"] if event["type"] == tag)


def audit_file(path, fight=None, player=False, **options):
    with closing(EventStore(path)) as store:
        return run_audit(store, fight, viewer=GAME_MASTER.select_audience(player), **options)


def list_finding_locations(report):
    """Return the fight, step and kind of each finding."""
    return [(finding.fight, finding.step, finding.kind) for finding in report.findings]


def read_stored_rows(path):
    with closing(sqlite3.connect(path)) as connection:
        sql = "SELECT name, step, body, hash FROM steps JOIN fights ON fight = id ORDER BY 1, 2"
        return connection.execute(sql).fetchall()
