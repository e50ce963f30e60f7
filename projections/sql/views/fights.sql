-- One row for each fight.
SELECT
    rules,       -- the ruleset's name
    started,     -- when its first step was made
    last_played, -- when its last live step was made
    steps,       -- how many steps are live
    rounds,      -- how many rounds were played
    ended,       -- whether it is over
    winner,      -- the last side standing, if there is one
    forked_from, -- the fight that it was copied from, if it is a fork
    fight_id, true AS live
FROM stored.fights
