-- Damage dealt per round fought
-- bar: damage_per_round
SELECT combatant, fights,
    coalesce(rounds, 0) AS rounds,
    coalesce(total, 0) AS damage,
    coalesce(best, 0) AS best_round,
    coalesce(round(total / rounds, 2), 0) AS damage_per_round
FROM characters LEFT JOIN (
    SELECT character, count(*) AS rounds, sum(dealt) AS total, max(dealt) AS best
    FROM their_rounds GROUP BY character
) USING (character)
ORDER BY damage_per_round DESC, character
