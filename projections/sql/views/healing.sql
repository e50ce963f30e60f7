-- One row each time that someone is healed or gains temporary hit points.
SELECT round, step, seq,
    event.source,                                  -- the healer, if there was one
    event.target,                                  -- who was healed
    event.action,                                  -- what healed them
    event.rolled,                                  -- the healing before any limit
    event.restored,                                -- the part that took effect
    coalesce(event.temporary, false) AS temporary, -- whether these are temporary hit points
    event.hp,                                      -- the target's hit points afterwards
    coalesce(event.ruling, false) AS ruling,       -- whether it was a ruling of the game master
    fight_id, live
FROM stored.healing
WHERE assigned IS NOT true
