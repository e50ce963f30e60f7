-- One row for each period that a combatant had a condition, at the step in which it began.
SELECT round, step,
    who,         -- the combatant
    condition,   -- such as prone or unconscious
    nullif(cause, '')
        AS cause, -- what caused it
    until_round, -- the round in which it ended, or NULL if it never did
    until_step,  -- the step in which it ended, or NULL if it never did
    greatest(coalesce(until_round, latest_round, 0) - greatest(round, 1), 1)
        AS rounds, -- how many rounds it lasted within the fight, and at least 1
    fight_id, true AS live
FROM stored.conditions LEFT JOIN (
    SELECT fight_id, max(round) AS latest_round FROM stored.rounds GROUP BY fight_id
) USING (fight_id)
