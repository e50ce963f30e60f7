-- The biggest hit, the best round and other records
-- copied steps: included
WITH candidates (rank, record, value, combatant, fight_id, round) AS (
    SELECT 1, 'biggest hit', dealt, source, fight_id, round FROM damage_dealt
    UNION ALL
    SELECT 2, 'most damage in a round', dealt, who, fight_id, round FROM their_rounds
    UNION ALL
    SELECT 3, 'most damage in a fight', sum(dealt)::BIGINT, who, fight_id, NULL
    FROM their_rounds GROUP BY fight_id, who
    UNION ALL
    SELECT 4, 'most overkill', overkill, source, fight_id, round FROM damage_dealt
    UNION ALL
    SELECT 5, 'most kills in a fight', count(*), source, fight_id, NULL
    FROM their_kills GROUP BY fight_id, source
    UNION ALL
    SELECT 6, 'biggest hit taken', dealt, target, fight_id, round FROM damage_taken
    UNION ALL
    SELECT 7, 'biggest heal', restored, source, fight_id, round
    FROM healing_given WHERE NOT temporary
    UNION ALL
    SELECT 8, 'most rounds in a fight', rounds, NULL, fight_id, NULL FROM combatant_fights
),
best AS (
    -- Structs compare field by field, so the earliest wins a tie. A withheld value is no record.
    SELECT rank, record, unnest(min(struct_pack(negated := -value, fight_id, round, combatant)))
    FROM candidates WHERE value > 0 GROUP BY rank, record
)
SELECT record, -negated AS value, combatant, fight, round
FROM best JOIN fights USING (fight_id)
ORDER BY rank
