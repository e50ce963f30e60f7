-- One row each time that someone takes damage.
SELECT round, step, seq,
    nullif(event.source, event.target)
        AS source,                           -- who dealt it, if anyone but the target did
    event.target,                            -- who took it
    event.action,                            -- what caused it
    event.rolled,                            -- the damage before armour and resistance
    event.absorbed,                          -- what armour and resistance stopped
    event.dealt,                             -- the damage after armour and resistance
    event.overkill,                          -- the part of `dealt` beyond the hit points left
    event.hp,                                -- the target's hit points afterwards
    coalesce(event.ruling, false) AS ruling, -- whether it was a ruling of the game master
    fight_id, live
FROM stored.damage
WHERE assigned IS NOT true
