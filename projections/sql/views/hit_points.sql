-- A combatant's hit points on joining, and after each time that they change.
SELECT round, step, seq,
    who,                          -- the combatant
    hp,                           -- their hit points
    if(hp IS NULL, NULL, coalesce(temp_hp, 0))
        AS temp_hp,               -- their temporary hit points
    cause,                        -- joined, damage, healing or set
    nullif(health, '') AS health, -- the word for their hit points, if `hp` is withheld
    fight_id, live
FROM (
    SELECT * EXCLUDE event, event.who, event.hp, event.temp_hp, event.health, 'joined' AS cause
    FROM stored.joins
    UNION ALL
    SELECT * EXCLUDE (event, assigned), event.target, event.hp, event.temp_hp, event.health,
        if(assigned, 'set', 'damage')
    FROM stored.damage
    UNION ALL
    SELECT * EXCLUDE (event, assigned), event.target, event.hp, event.temp_hp, event.health,
        if(assigned, 'set', 'healing')
    FROM stored.healing
)
