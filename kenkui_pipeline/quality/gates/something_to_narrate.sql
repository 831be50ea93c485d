-- The book has something to narrate.
-- severity: error
SELECT 0 AS page,
       coalesce((SELECT mode(reason ORDER BY page) FROM pages WHERE disposition = 'unread'),
                'Nothing to narrate: no prose was found.') AS example
WHERE NOT EXISTS (SELECT 1 FROM chapters WHERE narrate AND words > 0)
