-- One row for each round, with the step that started it.
SELECT round, step,
    played, -- false for a fight's last round until someone acts, moves, is hurt or is healed in it
    fight_id, true AS live
FROM stored.rounds
