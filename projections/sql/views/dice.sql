-- One row for each single die whose face is known.
SELECT round, step, seq,
    event.who,                                 -- who rolled it
    event.purpose,                             -- what the roll was for
    die,                                       -- its position in the roll, from 1
    coalesce(event.sides[die], same_sides)
        AS sides,                              -- how many sides it has
    face,                                      -- what it showed
    coalesce(list_contains(event.dropped, die - 1), false)
        AS dropped,                            -- whether it was discarded or rolled again
    coalesce(event.entered, false) AS entered, -- true for table dice, false for engine dice
    fight_id, live
FROM (
    SELECT *, unnest(event.faces) AS face, generate_subscripts(event.faces, 1) AS die,
        try_cast(replace(regexp_extract(event.dice, 'd(\d+|%)', 1), '%', '100') AS BIGINT)
            AS same_sides
    FROM stored.rolls
)
