"""The schema of a campaign file, and its two hash chains."""

from hashlib import sha256

APPLICATION_ID = 0x434C4F47  # "CLOG"
FORMAT_VERSION = 1
INITIAL_HASH = b""
PAGE_SIZE = 16_384  # Steps are long rows, which waste less of a large page.


def compute_step_hash(previous_hash: bytes, body: bytes) -> bytes:
    """Chain a step to the previous step of its fight."""
    return sha256(previous_hash + body).digest()


def compute_campaign_link(previous_link: bytes, fight_id: int, step_hash: bytes) -> bytes:
    """Chain a row to the previous row of the file, so that one link covers all earlier rows."""
    return sha256(previous_link + fight_id.to_bytes(8, signed=True) + step_hash).digest()[:8]


def _build_append_only_triggers(table: str, conflict_condition: str) -> list[str]:
    # INSERT OR REPLACE fires neither an update nor a delete trigger, so it needs its own.
    trigger_body = "BEGIN SELECT RAISE(FAIL, 'a campaign is append-only'); END"
    return [
        f"CREATE TRIGGER {table}_no_update BEFORE UPDATE ON {table} {trigger_body}",
        f"CREATE TRIGGER {table}_no_delete BEFORE DELETE ON {table} {trigger_body}",
        f"CREATE TRIGGER {table}_no_replace BEFORE INSERT ON {table}"
        f" WHEN EXISTS (SELECT 1 FROM {table} WHERE {conflict_condition}) {trigger_body}",
    ]


SCHEMA_STATEMENTS = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    "CREATE TABLE fights (id INTEGER PRIMARY KEY, name TEXT NOT NULL, key TEXT NOT NULL UNIQUE)",
    """CREATE TABLE steps (
        position INTEGER PRIMARY KEY,
        fight INTEGER NOT NULL REFERENCES fights,
        step INTEGER NOT NULL,
        body TEXT NOT NULL,
        hash BLOB NOT NULL,
        link BLOB NOT NULL,
        UNIQUE (fight, step)
    )""",
    *_build_append_only_triggers("fights", "id = NEW.id OR key = NEW.key"),
    *_build_append_only_triggers(
        "steps", "position = NEW.position OR (fight = NEW.fight AND step = NEW.step)"
    ),
)
