-- One row for each combatant in each fight, in their current state.
SELECT
    who,          -- their name in this fight
    character,    -- the name without case, spaces or hyphens, which identifies them across fights
    side,         -- the side that they fight for
    "group",      -- the group of identical combatants that they belong to, if any
    joined_round, -- the round in which they joined, or 0
    hp,           -- their hit points
    max_hp,       -- their maximum hit points
    defeated,     -- whether they can fight no longer
    removed,      -- whether they were removed from the fight
    hidden,       -- whether they are hidden from players
    player,       -- the player who controls them, if any
    health,       -- the word for their hit points, which is known even if `hp` is withheld
    fight_id, true AS live
FROM stored.combatants
