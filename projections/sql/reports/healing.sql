-- Healing given, wasted and received
-- bar: healed
SELECT combatant,
    coalesce(heals, 0) AS heals,
    if(heals > 0, outgoing.healed, 0) AS healed,
    if(heals > 0, wasted, 0) AS wasted,
    if(has_granted, granted, 0) AS temporary,
    if(has_received, received, 0) AS received
FROM characters
LEFT JOIN (
    SELECT character, count(*) AS heals,
        stored.strict_sum(restored) AS healed,
        stored.strict_sum(rolled - restored) AS wasted
    FROM healing_given WHERE NOT temporary GROUP BY character
) AS outgoing USING (character)
LEFT JOIN (
    SELECT character, true AS has_granted, stored.strict_sum(restored) AS granted
    FROM healing_given WHERE temporary GROUP BY character
) USING (character)
LEFT JOIN (
    SELECT character, true AS has_received, stored.strict_sum(restored) AS received
    FROM healing_received WHERE NOT temporary GROUP BY character
) USING (character)
ORDER BY healed DESC, character
