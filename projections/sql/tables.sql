-- The loader fills each column from the field of that name in rows.py. An `event` is as it was
-- stored, so a field at its default may be NULL until a view replaces it.
CREATE SCHEMA stored;

-- A sum that is NULL if any amount is withheld.
CREATE MACRO stored.strict_sum(amount) AS if(count(amount) = count(*), sum(amount), NULL);

-- `checkpoint` and `sources` depend on secrets, so a redacted viewer's copy omits them.
CREATE TABLE stored.checkpoint (
    format TEXT, complete_position BIGINT, head_position BIGINT, head_link BLOB, file_signature TEXT
);

CREATE TABLE stored.sources (
    fight_id BIGINT, stored_id BIGINT, checksum BIGINT, first_step_checksum BIGINT,
    is_fork BOOLEAN, masked_name TEXT, rules TEXT, ruleset_fingerprint TEXT, players TEXT[]
);

CREATE TABLE stored.loads (fight_id BIGINT, name TEXT, error TEXT);

CREATE TABLE stored.copied_steps (fight_id INTEGER, step INTEGER, original_id INTEGER);

CREATE TABLE stored.fights (
    fight_id INTEGER, name TEXT, rules TEXT, what_if BOOLEAN, forked_from TEXT,
    started TIMESTAMPTZ, last_played TIMESTAMPTZ, steps INTEGER, rounds INTEGER,
    ended BOOLEAN, winner TEXT, ended_step INTEGER
);

CREATE TABLE stored.combatants (
    fight_id INTEGER, who TEXT, character TEXT, side TEXT, "group" TEXT, joined_round INTEGER,
    hp BIGINT, max_hp BIGINT, defeated BOOLEAN, removed BOOLEAN, hidden BOOLEAN, player TEXT,
    health TEXT
);

CREATE TABLE stored.rounds (fight_id INTEGER, round INTEGER, step INTEGER, played BOOLEAN);

CREATE TABLE stored.participation (fight_id INTEGER, round INTEGER, who TEXT, dealt BIGINT);

CREATE TABLE stored.conditions (
    fight_id INTEGER, round INTEGER, step INTEGER, who TEXT, condition TEXT, cause TEXT,
    until_round INTEGER, until_step INTEGER
);

CREATE TABLE stored.steps (
    fight_id INTEGER, round INTEGER, step INTEGER, live BOOLEAN, time TIMESTAMPTZ, command TEXT,
    amended_in INTEGER, event_rounds INTEGER[], body TEXT USING COMPRESSION zstd
);

CREATE TABLE stored.joins (
    fight_id INTEGER, round INTEGER, step INTEGER, seq INTEGER, live BOOLEAN,
    event STRUCT(who TEXT, hp BIGINT, temp_hp BIGINT, health TEXT)
);

CREATE TABLE stored.intentions (
    fight_id INTEGER, round INTEGER, step INTEGER, seq INTEGER, live BOOLEAN,
    event STRUCT(type TEXT, who TEXT, action TEXT, target TEXT, params JSON)
);

CREATE TABLE stored.attacks (
    fight_id INTEGER, round INTEGER, step INTEGER, seq INTEGER, live BOOLEAN,
    event STRUCT(source TEXT, target TEXT, action TEXT, outcome TEXT, defence BIGINT)
);

CREATE TABLE stored.rolls (
    fight_id INTEGER, round INTEGER, step INTEGER, seq INTEGER, live BOOLEAN,
    event STRUCT(
        who TEXT, purpose TEXT, dice TEXT, total BIGINT, faces BIGINT[], modifiers JSON,
        entered BOOLEAN, dropped INTEGER[], sides BIGINT[]
    )
);

CREATE TABLE stored.damage (
    fight_id INTEGER, round INTEGER, step INTEGER, seq INTEGER, live BOOLEAN,
    event STRUCT(
        source TEXT, target TEXT, action TEXT, rolled BIGINT, absorbed BIGINT, dealt BIGINT,
        overkill BIGINT, hp BIGINT, temp_hp BIGINT, ruling BOOLEAN, health TEXT
    ),
    assigned BOOLEAN
);

CREATE TABLE stored.healing (
    fight_id INTEGER, round INTEGER, step INTEGER, seq INTEGER, live BOOLEAN,
    event STRUCT(
        source TEXT, target TEXT, action TEXT, rolled BIGINT, restored BIGINT, hp BIGINT,
        temp_hp BIGINT, temporary BOOLEAN, ruling BOOLEAN, health TEXT
    ),
    assigned BOOLEAN
);

CREATE TABLE stored.defeats (
    fight_id INTEGER, round INTEGER, step INTEGER, seq INTEGER, live BOOLEAN,
    event STRUCT(who TEXT, "by" TEXT)
);
