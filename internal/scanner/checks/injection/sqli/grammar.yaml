# Endings that only SQL tells apart, by the technique that they complete. WORD stands for the scan's marker. Those that
# narrow come first. The others give NULL, or change nothing, and are for places that take no condition.
inside-quotes:
  - {valid: "'AND'0'LIKE'WORD", broken: "'AND'0'EKIL'WORD"}
  - {valid: '"AND"0"LIKE"WORD', broken: '"AND"0"EKIL"WORD'}
  - {valid: "'+CASE WHEN 1=0 THEN 0 END+'", broken: "'+CASE THEN 1=0 WHEN 0 END+'"}
outside-quotes:
  - {valid: ' AND 0 BETWEEN 1 AND 2', broken: ' AND 0 NEEWTEB 1 AND 2'}
  - {valid: '+CASE WHEN 1=0 THEN 0 END', broken: '+CASE THEN 1=0 WHEN 0 END'}
  # After the direction of an order, a limit, and the name of a table.
  - {valid: ',CASE WHEN 1=0 THEN 0 END', broken: ',CASE THEN 1=0 WHEN 0 END'}
  - {valid: ' OFFSET 0', broken: ' TESFFO 0'}
  - {valid: ' AS WORD', broken: ' SA WORD'}
