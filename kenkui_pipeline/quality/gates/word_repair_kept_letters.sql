-- Word repair changed only hyphens and white space, and no letter.
-- severity: error
SELECT page, format('"{}" became "{}"', before, after) AS example
FROM edits
WHERE step = 'repair_line_break_words'
  AND regexp_replace(before, '[\s\pZ\-‐‑¬⸗\x{AD}\x{FFFE}]', '', 'g')
   <> regexp_replace(after, '[\s\pZ\-‐‑¬⸗\x{AD}\x{FFFE}]', '', 'g')
ORDER BY page, before
