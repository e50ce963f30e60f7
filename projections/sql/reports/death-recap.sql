-- The last five hit point changes before each defeat
-- copied steps: included
-- Each change belongs to its target's next defeat.
WITH changes AS (
    SELECT fight_id, target, round, step, seq, source, action, -dealt AS change, hp
    FROM damage_taken
    UNION ALL
    SELECT fight_id, target, round, step, seq, source, action, restored, hp
    FROM healing_received WHERE NOT temporary
)
SELECT defeat.fight, defeat.target AS combatant, defeat.round AS down_in_round,
    change.round, change.step, change.source, action, change.change, hp
FROM changes AS change ASOF JOIN their_defeats AS defeat
    ON defeat.fight_id = change.fight_id AND defeat.target = change.target
    AND (change.step::BIGINT << 32) + change.seq < (defeat.step::BIGINT << 32) + defeat.seq
QUALIFY row_number() OVER (
    PARTITION BY defeat.fight_id, defeat.step, defeat.seq ORDER BY change.step DESC, change.seq DESC
) <= 5
    AND (defeat.fight_id, defeat.step) NOT IN (SELECT (fight_id, step) FROM copied_steps)
ORDER BY defeat.fight_id DESC, defeat.step, defeat.seq, change.step, change.seq
