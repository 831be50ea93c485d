-- The chapters have plausible sizes.
-- severity: warning
-- judges: detect_chapters
-- setting: max_words = 40000
-- setting: min_words = 50
-- setting: max_tiny_share = 0.3
WITH told AS (SELECT * FROM chapters WHERE narrate), body AS (
    FROM told WHERE division = 'chapter'
)
SELECT first_page AS page, format('"{}" has {:,} words', title, words) AS example
FROM told
WHERE words > $max_words
   OR (division = 'chapter' AND words < $min_words
       AND (SELECT count(*) FILTER (words < $min_words) > greatest(2, $max_tiny_share * count(*))
            FROM body))
ORDER BY chapter
