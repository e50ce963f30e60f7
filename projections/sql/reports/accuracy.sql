-- Hits, criticals, misses and fumbles
-- bar: hit_percent
SELECT combatant,
    count(outcome) AS attacks,
    count(*) FILTER (hit) AS hits,
    count(*) FILTER (outcome = 'critical') AS criticals,
    count(*) FILTER (outcome IN ('miss', 'fumble')) AS misses,
    count(*) FILTER (outcome = 'fumble') AS fumbles,
    count(*) FILTER (outcome = 'blocked') AS blocked,
    round(100 * hits / nullif(attacks, 0), 1) AS hit_percent
FROM characters LEFT JOIN their_attacks USING (character)
GROUP BY character, combatant
ORDER BY hit_percent DESC, character
