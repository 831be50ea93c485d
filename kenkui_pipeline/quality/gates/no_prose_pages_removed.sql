-- No page lost a long stretch of text that looks like the book's prose.
-- severity: warning
-- setting: max_lines = 12
SELECT page,
       format('page {}: {} lines from "{}"', page, count(*), first(text ORDER BY line)) AS example
FROM prose_lines
WHERE removed
GROUP BY page HAVING count(*) > $max_lines
ORDER BY count(*) DESC, page
