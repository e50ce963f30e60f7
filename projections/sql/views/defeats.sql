-- One row each time that a combatant is defeated.
SELECT round, step, seq,
    event."by" AS source, -- who defeated them, if anyone did
    event.who AS target,  -- who was defeated
    fight_id, live
FROM stored.defeats
