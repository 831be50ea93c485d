-- Most of the text that looks like the book's prose is heard.
-- severity: error
-- setting: max_share = 0.5
-- setting: min_lines = 40
WITH totals AS (SELECT count(*) AS lines, count(*) FILTER (removed) AS gone FROM prose_lines)
SELECT page,
       format('{:.0f}% of the prose is left out, such as "{}"', 100 * gone / lines,
              first(text ORDER BY line)) AS example
FROM prose_lines, totals
WHERE removed AND gone >= $min_lines AND gone > $max_share * lines
GROUP BY page, gone, lines
ORDER BY count(*) DESC, page
