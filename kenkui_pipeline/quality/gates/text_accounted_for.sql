-- Every extracted character is in the narration or in a logged edit.
-- severity: error
WITH ledger AS (
    SELECT text, 1 AS sign FROM lines
    UNION ALL SELECT after, 1 FROM edits
    UNION ALL SELECT before, -1 FROM edits
    UNION ALL SELECT text, -1 FROM blocks
    UNION ALL SELECT heading, -1 FROM chapters
), words AS (
    -- Equal words cancel first: they are several times fewer than their characters.
    SELECT word, sum(sign) AS balance
    FROM (SELECT unnest(string_split(text, ' ')) AS word, sign FROM ledger)
    GROUP BY word HAVING balance <> 0
), characters AS (
    SELECT character, sum(balance) AS balance
    FROM (SELECT unnest(string_split(word, '')) AS character, balance FROM words)
    WHERE NOT regexp_matches(character, '^[\s\pZ]*$')
    GROUP BY character HAVING sum(balance) <> 0
)
SELECT 0 AS page,
       format('{} × "{}" {} without an edit', abs(balance), character,
              if(balance > 0, 'lost', 'added')) AS example
FROM characters
ORDER BY abs(balance) DESC, character
