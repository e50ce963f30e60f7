-- Each roller's mean and a test of fairness
WITH samples AS (
    SELECT roller, sides, entered,
        sum(rolled) AS rolled,
        sum(rolled * face) AS face_sum,
        sum(rolled) AS faces,
        sum(kept) FILTER (face = sides) AS highest,
        sum(kept) FILTER (face = 1) AS ones,
        sum(rolled * rolled) * sides / sum(rolled) - sum(rolled) AS chi_square
    FROM their_faces GROUP BY roller, sides, entered
    UNION ALL BY NAME
    -- A typed total of plain dice counts towards the mean, though its faces are unknown.
    SELECT roller, entered,
        try_cast(replace(split_part(dice, 'd', 2), '%', '100') AS BIGINT) AS sides,
        try_cast(split_part(dice, 'd', 1) AS BIGINT) AS rolled,
        total - modifier AS face_sum
    FROM counted.rolls JOIN rollers USING (fight_id, who)
    WHERE entered AND len(faces) = 0 AND total NOTNULL
        AND regexp_full_match(dice, '[1-9]\d*d(\d+|%)')
),
totals AS (
    SELECT roller, sides, entered,
        sum(rolled) AS rolled,
        sum(face_sum) / sum(rolled) AS mean,
        coalesce(sum(highest), 0) AS highest,
        coalesce(sum(ones), 0) AS ones,
        -- Pearson's test needs five rolls for each face.
        greatest(5 * sides - coalesce(sum(faces), 0), 0) AS missing_count,
        (sides - 1) / 2 AS a,
        max(chi_square) / 2 AS x
    FROM samples GROUP BY roller, sides, entered
),
tested AS (
    -- The chi-square tail is 1 - P(a, x), by the series for the regularised gamma function.
    SELECT *, CASE
        WHEN missing_count > 0 THEN NULL
        WHEN x <= 0 THEN 1
        WHEN x > a + 10 * sqrt(a) + 20 THEN 0
        ELSE greatest(0, 1 - list_sum([
            exp((a + n) * ln(x) - x - lgamma(a + n + 1))
            FOR n IN range((greatest(x - a, 0) + 10 * sqrt(x) + 20)::BIGINT)
        ]))
    END AS p
    FROM totals
)
SELECT roller AS who, 'd' || sides AS die, if(entered, 'table', 'engine') AS dice, rolled,
    round(mean, 2) AS mean,
    (sides + 1) / 2 AS expected,
    highest, ones,
    round(p, 4) AS p_value,
    CASE
        WHEN missing_count > 0 THEN format('too few: needs {} more', missing_count::BIGINT)
        WHEN p < 0.001 THEN 'suspect'
        WHEN p < 0.01 THEN 'unusual'
        ELSE 'looks fair'
    END AS verdict
FROM tested
ORDER BY lower(roller), roller, sides, entered
