-- The OCR engine was sure of each page that it read.
-- severity: warning
-- setting: min_confidence = 0.85
-- setting: min_characters = 100
SELECT page,
       format('page {}: {:.0f}% sure, least of "{}"', page, 100 * mean, doubtful) AS example
FROM (
    SELECT page, weighted_avg(confidence, length(text)) AS mean,
           arg_min(text, (confidence, line)) AS doubtful
    FROM lines
    WHERE page IN (SELECT page FROM lines WHERE confidence < $min_confidence)
    GROUP BY page HAVING sum(length(text)) >= $min_characters
)
WHERE mean < $min_confidence
ORDER BY mean, page
