-- Every page has a disposition.
-- severity: error
SELECT expected.page, 'the page has no disposition' AS example
FROM (SELECT unnest(range(1, pages + 1)) AS page FROM book) AS expected
LEFT JOIN pages USING (page)
WHERE coalesce(disposition, '') NOT IN ('text', 'blank', 'picture', 'unread', 'skipped')
ORDER BY page
