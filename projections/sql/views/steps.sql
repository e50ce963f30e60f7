-- One row for each step, in the round in which it began.
SELECT round, step,
    time,                         -- when it was made
    command,                      -- what was submitted, such as do, answer or next
    body -> 'command' AS details, -- the whole command, as JSON
    amended_in,                   -- the amendment that rewrote it, if any
    body ->> 'author' AS author,  -- the player who submitted it, or NULL for the game master
    fight_id, live
FROM stored.steps
