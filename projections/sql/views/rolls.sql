-- One row for each roll.
SELECT round, step, seq,
    event.who,                                    -- a combatant, a side or the game master
    event.purpose,                                -- what it was for
    event.dice,                                   -- the bare dice, such as 2d10
    coalesce(event.faces, []) AS faces,           -- every face, or none if only a total was typed
    event.total,                                  -- the result, with its modifiers
    coalesce(event.entered, false) AS entered,    -- true for table dice, false for engine dice
    if(event.total IS NULL, NULL, coalesce(list_sum((event.modifiers ->> '$.*')::BIGINT[]), 0))
        ::BIGINT AS modifier,                     -- the sum of the modifiers
    coalesce(event.modifiers, '{}') AS modifiers, -- each modifier by its reason, as JSON
    fight_id, live
FROM stored.rolls
