-- One row for each played round in which a combatant could fight or dealt damage.
SELECT round,
    who,   -- the combatant
    dealt, -- the damage that they dealt in the round, which may be 0
    fight_id, true AS live
FROM stored.participation
