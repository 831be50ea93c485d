-- No word is still broken where its line ended.
-- severity: warning
-- judges: repair_line_break_words
-- setting: max_per_10000_words = 1.0
WITH broken AS (
    SELECT page, unnest(regexp_extract_all(text, '\pL*\p{Ll}[-‐\x{AD}](?: \p{Ll}+|$)')) AS example
    FROM heard
    WHERE kind <> 'table'
      AND (contains(text, '- ') OR contains(text, '‐') OR contains(text, chr(173)) OR text LIKE '%-')
), found AS (
    -- "first- and second-class" is as the author wrote it.
    FROM broken
    WHERE NOT regexp_matches(example, ' (and|or|nor|to|und|oder|bis|bzw|beziehungsweise|sowie|noch|als|wie|et|ou|e|o|y|u)$')
)
FROM found
WHERE (SELECT count(*) FROM found) > $max_per_10000_words * (SELECT words FROM book) / 10000
ORDER BY page, example
