-- `participation` without the damage of copied steps. A round that the original has too remains
-- only for a combatant who dealt further damage in the copy.
SELECT participation.* REPLACE (dealt - coalesce(copied_dealt, 0) AS dealt)
FROM everything.participation
LEFT JOIN (
    SELECT fight_id, round, source AS who, sum(dealt)::BIGINT AS copied_dealt
    FROM everything.damage SEMI JOIN {copied_steps} USING (fight_id, step)
    WHERE live GROUP BY ALL
) USING (fight_id, round, who)
LEFT JOIN (
    SELECT DISTINCT rounds.fight_id, rounds.round, who, true AS is_in_original
    FROM stored.rounds JOIN {copied_steps} USING (fight_id, step)
    JOIN stored.participation AS original
        ON original.fight_id = original_id AND original.round = rounds.round
) USING (fight_id, round, who)
WHERE participation.dealt > coalesce(copied_dealt, 0)
    OR (is_in_original IS NULL AND (round > 0 OR copied_dealt IS NULL))
