-- One row for each intention, where it was carried out or else where it was declared.
SELECT round, step, seq,
    event.who,                              -- who meant to act
    event.action,                           -- the action's name
    event.target,                           -- who it was aimed at, if anyone
    coalesce(event.params, '{}') AS params, -- its other parameters, as JSON
    carried_out,                            -- false if it was replaced or prevented, or is pending
    fight_id, live
FROM (
    SELECT *, true AS carried_out FROM stored.intentions WHERE event.type = 'acted'
    UNION ALL (
        SELECT *, false FROM stored.intentions
        QUALIFY event.type = 'intended' AND lead((event.type, event.action)) OVER (
            PARTITION BY fight_id, live, round, event.who ORDER BY step, seq
        ) IS DISTINCT FROM ('acted', event.action)
    )
)
