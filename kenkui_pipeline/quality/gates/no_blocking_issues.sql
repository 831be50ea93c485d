-- No stage raised an issue that blocks the book.
-- severity: error
SELECT page, message AS example FROM issues WHERE severity = 'error' ORDER BY page, message
