-- How often each face of each die came up
-- bar: rolled
WITH counts AS MATERIALIZED (
    SELECT sides, entered, face, sum(rolled) AS rolled FROM their_faces GROUP BY ALL
),
die_types AS (
    SELECT sides, entered, sum(rolled) / sides AS expected FROM counts GROUP BY sides, entered
),
-- A die of more than 100 sides lists only the faces that came up.
faces AS (
    SELECT sides, entered, unnest(range(1, sides + 1)) AS face FROM die_types WHERE sides <= 100
    UNION
    SELECT sides, entered, face FROM counts
)
SELECT 'd' || sides AS die, if(entered, 'table', 'engine') AS dice, face,
    round(expected, 2) AS expected,
    coalesce(counts.rolled, 0) AS rolled
FROM faces JOIN die_types USING (sides, entered) LEFT JOIN counts USING (sides, entered, face)
ORDER BY sides, entered, face
