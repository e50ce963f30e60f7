-- Time spent under each condition
-- bar: rounds
SELECT combatant, condition, count(*) AS times, max(rounds) AS longest, sum(rounds) AS rounds
FROM their_conditions JOIN characters USING (character)
GROUP BY character, combatant, condition
ORDER BY rounds DESC, character, condition
