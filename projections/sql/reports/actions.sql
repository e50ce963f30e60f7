-- Each action used, and what it achieved
-- bar: damage
WITH totals AS (
    SELECT character, action, count(*) AS uses
    FROM counted.intentions JOIN selected_combatants USING (fight_id, who)
    WHERE carried_out GROUP BY ALL
    UNION ALL BY NAME
    SELECT character, action, count(*) AS attacks, count(*) FILTER (hit) AS hits
    FROM their_attacks GROUP BY ALL
    UNION ALL BY NAME
    SELECT character, action, sum(dealt) AS damage FROM damage_dealt GROUP BY ALL
    UNION ALL BY NAME
    SELECT character, action, stored.strict_sum(restored) AS healing, true AS has_healing
    FROM healing_given WHERE NOT temporary GROUP BY ALL
)
SELECT combatant, action,
    coalesce(sum(uses), 0) AS uses,
    coalesce(sum(attacks), 0) AS attacks,
    coalesce(sum(hits), 0) AS hits,
    if(bool_or(has_healing), sum(healing), 0) AS healing,
    round(coalesce(sum(damage), 0) / sum(uses), 2) AS damage_per_use,
    coalesce(sum(damage), 0) AS damage
FROM totals JOIN characters USING (character)
GROUP BY character, combatant, action
ORDER BY character, damage DESC, uses DESC, action
