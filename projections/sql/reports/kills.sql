-- Kills, times down and deaths
-- bar: kills
SELECT combatant, fights,
    coalesce(kill_count, 0) AS kills,
    coalesce(times_down, 0) AS times_down,
    coalesce(deaths, 0) AS deaths
FROM characters
LEFT JOIN (
    SELECT character, count(*) AS kill_count FROM their_kills GROUP BY character
) USING (character)
LEFT JOIN (
    SELECT character, count(*) AS times_down FROM their_defeats GROUP BY character
) USING (character)
LEFT JOIN (
    SELECT character, count(*) AS deaths
    FROM their_conditions WHERE condition = 'dead' AND cause IS DISTINCT FROM 'joined'
    GROUP BY character
) USING (character)
ORDER BY kills DESC, times_down, character
