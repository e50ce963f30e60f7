-- One row for each attack.
SELECT round, step, seq,
    event.source,                                 -- the attacker
    event.target,                                 -- the defender
    event.action,                                 -- the action that made the attack
    event.outcome,                                -- hit, critical, miss, fumble or blocked
    event.outcome IN ('hit', 'critical') AS hit,  -- whether it was a hit or a critical
    event.defence,                                -- the number to beat, if there was one
    fight_id, live
FROM stored.attacks
