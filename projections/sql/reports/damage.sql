-- Damage dealt and taken, absorbed and overkill
-- bar: dealt
SELECT combatant,
    if(has_dealt, rolled, 0) AS rolled,
    if(has_dealt, absorbed, 0) AS absorbed,
    if(has_dealt, overkill, 0) AS overkill,
    coalesce(outgoing.dealt, 0) AS dealt,
    coalesce(taken, 0) AS taken,
    if(has_taken, resisted, 0) AS resisted
FROM characters
LEFT JOIN (
    SELECT character, true AS has_dealt, sum(dealt) AS dealt,
        stored.strict_sum(rolled) AS rolled,
        stored.strict_sum(absorbed) AS absorbed,
        stored.strict_sum(overkill) AS overkill
    FROM damage_dealt GROUP BY character
) AS outgoing USING (character)
LEFT JOIN (
    SELECT character, true AS has_taken, sum(dealt) AS taken,
        stored.strict_sum(absorbed) AS resisted
    FROM damage_taken GROUP BY character
) USING (character)
ORDER BY coalesce(outgoing.dealt, 0) DESC, character
