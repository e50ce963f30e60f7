-- One row for each event of any type, a ruleset's own included.
SELECT round, step, seq,
    data ->> 'type' AS type, -- such as rolled or damaged
    data,                    -- the whole event, as JSON
    fight_id, live
FROM (
    SELECT fight_id, step, live, unnest(events) AS data, generate_subscripts(events, 1) AS seq,
        coalesce(unnest(event_rounds), round) AS round
    FROM (SELECT *, body -> '$.events[*]' AS events FROM stored.steps)
)
