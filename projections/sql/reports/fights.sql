-- Each fight's length, damage and result
-- bar: damage
SELECT fight, date, rules, ended, winner, combatant_fights.rounds,
    count(who) AS combatants,
    coalesce(sum(downs), 0) AS times_down,
    coalesce(sum(taken), 0) AS damage
FROM combatant_fights
LEFT JOIN (SELECT fight_id, who, downs, taken FROM fight_totals) USING (fight_id)
GROUP BY fight_id, fight, date, rules, ended, winner, combatant_fights.rounds
ORDER BY fight_id DESC
