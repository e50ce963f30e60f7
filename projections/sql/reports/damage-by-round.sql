-- Each combatant's damage in each round
-- bar: damage
SELECT fight, round, who AS combatant, dealt AS damage
FROM their_rounds
ORDER BY fight_id DESC, round, character, who
