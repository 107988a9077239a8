PRAGMA temp_store = MEMORY;

CREATE TABLE authors (id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO authors VALUES
  (1, 'Jane Austen'), (2, 'Herman Melville'), (3, 'Mary Shelley'), (4, 'Charles Darwin');

CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT, author INTEGER, genre TEXT, isbn TEXT, stock INTEGER);
INSERT INTO books VALUES
  (1, 'Persuasion', 1, 'romance', '9780000000019', 4),
  (2, 'Moby-Dick', 2, 'adventure', '9780000000026', 2),
  (3, 'Frankenstein', 3, 'gothic', '9780000000033', 7),
  (4, 'The Voyage of the Beagle', 4, 'adventure', '9780000000040', 1),
  (5, 'Northanger Abbey', 1, 'gothic', '9780000000057', 3);

CREATE TABLE loans (id INTEGER PRIMARY KEY, member INTEGER, title TEXT, state TEXT);
INSERT INTO loans VALUES
  (1, 1, 'Persuasion', 'current'), (2, 1, 'Moby-Dick', 'returned'), (3, 2, 'Frankenstein', 'current');

PRAGMA query_only = ON;
