-- The common table expressions that precede every report. catalog.py expands a view of the schema
-- `counted` to its live rows, without those of `copied_steps`.
WITH
fights AS (
    FROM everything.fights JOIN (
        SELECT unnest(
            from_json($start_dates, '[{"fight_id": "INTEGER", "date": "DATE"}]'), recursive := true
        )
    ) USING (fight_id)
    WHERE ($what_ifs OR NOT what_if)
        AND ($fights IS NULL OR list_contains($fights::TEXT[], fight))
        AND ($rules IS NULL OR list_contains($rules::TEXT[], rules))
        AND ($since IS NULL OR date >= $since::DATE)
        AND ($until IS NULL OR date <= $until::DATE)
),

-- A step counts in a copy only if the fight that it was copied from is not selected.
copied_steps AS (
    FROM stored.copied_steps WHERE original_id IN (SELECT fight_id FROM fights)
),

-- The combatants that a report is about, once for each of their fights.
selected_combatants AS MATERIALIZED (
    FROM everything.combatants SEMI JOIN fights USING (fight_id)
    WHERE ($combatants IS NULL OR list_contains($combatants::TEXT[], who))
        AND ($sides IS NULL OR list_contains($sides::TEXT[], side))
),

-- Each of them once, under their latest name.
characters AS (
    SELECT character, arg_max(who, (fight_id, joined_round, who)) AS combatant,
        count(DISTINCT fight_id) AS fights
    FROM selected_combatants GROUP BY character
),

-- The selected fights that have one of them.
combatant_fights AS (
    FROM fights
    WHERE ($combatants IS NULL AND $sides IS NULL)
        OR fight_id IN (SELECT fight_id FROM selected_combatants)
),

-- What they did, and what was done to them.
their_rounds AS (
    SELECT character, participation.*
    FROM counted.participation JOIN selected_combatants USING (fight_id, who)
),
their_attacks AS (
    SELECT character, attacks.* FROM counted.attacks JOIN selected_combatants USING (fight_id)
    WHERE source = who
),
damage_dealt AS (
    SELECT character, damage.* FROM counted.damage JOIN selected_combatants USING (fight_id)
    WHERE source = who
),
damage_taken AS (
    SELECT character, damage.* FROM counted.damage JOIN selected_combatants USING (fight_id)
    WHERE target = who
),
healing_given AS (
    SELECT character, healing.* FROM counted.healing JOIN selected_combatants USING (fight_id)
    WHERE source = who
),
healing_received AS (
    SELECT character, healing.* FROM counted.healing JOIN selected_combatants USING (fight_id)
    WHERE target = who
),
their_kills AS (
    SELECT character, defeats.* FROM counted.defeats JOIN selected_combatants USING (fight_id)
    WHERE source = who AND source <> target
),
their_defeats AS (
    SELECT character, defeats.* FROM counted.defeats JOIN selected_combatants USING (fight_id)
    WHERE target = who
),
their_conditions AS (
    SELECT character, conditions.*
    FROM counted.conditions JOIN selected_combatants USING (fight_id, who)
),

-- Each combatant's totals in each fight.
fight_totals AS (
    SELECT selected_combatants.*,
        coalesce(rounds, 0) AS rounds, coalesce(dealt, 0) AS dealt, coalesce(taken, 0) AS taken,
        if(has_healed, healed, 0) AS healed,
        coalesce(kills, 0) AS kills, coalesce(downs, 0) AS downs
    FROM selected_combatants
    LEFT JOIN (
        SELECT fight_id, who, count(*) AS rounds, sum(dealt)::BIGINT AS dealt
        FROM their_rounds GROUP BY ALL
    ) USING (fight_id, who)
    LEFT JOIN (
        SELECT fight_id, target AS who, sum(dealt)::BIGINT AS taken FROM damage_taken GROUP BY ALL
    ) USING (fight_id, who)
    LEFT JOIN (
        SELECT fight_id, source AS who, true AS has_healed,
            stored.strict_sum(restored)::BIGINT AS healed
        FROM healing_given WHERE NOT temporary GROUP BY ALL
    ) USING (fight_id, who)
    LEFT JOIN (
        SELECT fight_id, source AS who, count(*) AS kills FROM their_kills GROUP BY ALL
    ) USING (fight_id, who)
    LEFT JOIN (
        SELECT fight_id, target AS who, count(*) AS downs FROM their_defeats GROUP BY ALL
    ) USING (fight_id, who)
),

-- Dice are also rolled by sides and by the game master, which are not characters.
rollers AS (
    SELECT fight_id, who, combatant AS roller
    FROM selected_combatants JOIN characters USING (character)
    UNION ALL
    SELECT DISTINCT fight_id, who, who
    FROM everything.rolls
        SEMI JOIN fights USING (fight_id) ANTI JOIN everything.combatants USING (fight_id, who)
    WHERE $combatants IS NULL AND ($sides IS NULL OR list_contains($sides::TEXT[], who))
),
their_faces AS (
    SELECT roller, sides, entered, face, count(*) AS rolled, count(*) FILTER (NOT dropped) AS kept
    FROM counted.dice JOIN rollers USING (fight_id, who)
    GROUP BY ALL
)
