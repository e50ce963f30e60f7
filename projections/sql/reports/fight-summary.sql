-- Each combatant's status and totals in each fight
-- bar: dealt
SELECT fight, who AS combatant, side,
    CASE WHEN removed THEN 'removed' WHEN defeated THEN 'down' ELSE 'standing' END AS status,
    hp, max_hp, rounds, kills, healed, taken, dealt
FROM fight_totals
ORDER BY fight_id DESC, side, dealt DESC, character, who
