-- Paragraphs do not stop in mid-sentence.
-- severity: warning
-- judges: reconstruct_paragraphs
-- setting: max_share = 0.005
WITH found AS (
    SELECT this.last_page AS page, this.position,
           format('…{} ¶ {}…', right(this.text, 40), left(next.text, 40)) AS example
    FROM heard AS this JOIN heard AS next ON next.position = this.position + 1
    WHERE this.kind = 'paragraph' AND next.kind = 'paragraph' AND this.chapter = next.chapter
      AND (is_small(this.text[-1]) OR this.text[-1] IN (',', '-'))
      AND is_small(next.text[1])
)
SELECT page, example FROM found
WHERE (SELECT count(*) FROM found) > $max_share * (SELECT count(*) FROM heard)
ORDER BY position
