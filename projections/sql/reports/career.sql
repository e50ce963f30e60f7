-- Each character's totals over all their fights
-- bar: dealt
SELECT combatant, fights,
    count(DISTINCT fight_id) FILTER (winner = side) AS wins,
    min(date) AS first_fight,
    max(date) AS last_fight,
    sum(rounds) AS rounds,
    sum(kills) AS kills,
    sum(downs) AS times_down,
    stored.strict_sum(healed) AS healed,
    sum(taken) AS taken,
    sum(dealt) AS dealt
FROM fight_totals
JOIN characters USING (character)
JOIN (SELECT fight_id, date FROM fights) USING (fight_id)
LEFT JOIN (
    FROM (SELECT fight_id, ended_step AS step, winner FROM stored.fights)
    ANTI JOIN copied_steps USING (fight_id, step)
) USING (fight_id)
GROUP BY character, combatant, fights
ORDER BY dealt DESC, character
