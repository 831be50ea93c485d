-- Words are not glued together, spelt out letter by letter, or made of unreadable characters.
-- severity: warning
-- setting: max_per_10000_words = 2.0
-- setting: longest_word = 32
WITH found AS (
    SELECT page, token AS example, uses FROM tokens
    WHERE regexp_matches(token, '[\x{FFFD}\p{Co}\x{0}-\x{8}\x{E}-\x{1F}]|\(cid:\d')
       OR (NOT regexp_matches(token, '[/@_]|www\.')
           AND (regexp_matches(token, '\p{Ll}{3}[.,;!?]\p{Lu}\p{Ll}{2}|\p{Ll}{3}[,;]\p{Ll}{3}|\p{Ll}{2}\d\p{Ll}{2}')
                OR (length(token) > $longest_word
                    AND list_max([length(run) FOR run IN regexp_extract_all(token, '[\p{Ll}\p{Lu}]+')]) > $longest_word)))
    UNION ALL
    SELECT page, regexp_extract(text, '(?: [A-Za-z]){6,} ')[2:-2], 1 FROM heard
    WHERE regexp_matches(text, '(?: [A-Za-z]){6} ')
)
SELECT page, example FROM found
WHERE (SELECT sum(uses) FROM found) > $max_per_10000_words * (SELECT words FROM book) / 10000
ORDER BY page, example
