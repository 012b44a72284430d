-- The schema of the generated queries. A name has one type wherever it stands, and stands in
-- several tables: masked in some, clear in others. On MySQL, backticks replace the double quotes.
CREATE TABLE people (
  id INTEGER PRIMARY KEY, name VARCHAR(40), email VARCHAR(40), ssn VARCHAR(40), pin INTEGER,
  owner_id INTEGER,
  note VARCHAR(40) GENERATED ALWAYS AS (substr(email, 1, 9)) STORED,
  total INTEGER GENERATED ALWAYS AS (length(name)) STORED
);
CREATE TABLE staff (
  id INTEGER PRIMARY KEY, ssn VARCHAR(40), note VARCHAR(40), name VARCHAR(40), total INTEGER,
  pin INTEGER, email VARCHAR(40), owner_id INTEGER
);
CREATE TABLE orders (
  id INTEGER PRIMARY KEY, owner_id INTEGER, email VARCHAR(40), total INTEGER, note VARCHAR(40),
  FOREIGN KEY (owner_id) REFERENCES people (id)
);
CREATE TABLE cards (card VARCHAR(40) PRIMARY KEY, id INTEGER, name VARCHAR(40));
CREATE TABLE charges (
  id INTEGER PRIMARY KEY, card VARCHAR(40), pin INTEGER, FOREIGN KEY (card) REFERENCES cards (card)
);
CREATE TABLE "Odd Table" (
  id INTEGER PRIMARY KEY, "Mixed Case" VARCHAR(40), "select" VARCHAR(40), "a.b" INTEGER
);
CREATE TABLE events (id INTEGER PRIMARY KEY, ssn VARCHAR(40), total INTEGER) {partitions};
CREATE TABLE salaries (id INTEGER PRIMARY KEY, name VARCHAR(40), total INTEGER);

CREATE VIEW mirror AS
  SELECT id, email AS name, name AS email, ssn, total AS pin, owner_id, upper(name) AS note, pin AS total
  FROM people;
CREATE VIEW contacts AS SELECT id, name, email AS note, owner_id FROM people;
CREATE VIEW directory (id, email, name) AS SELECT id, name, lower(note) FROM contacts;
CREATE VIEW everyone AS
  SELECT id, ssn AS name, name AS ssn FROM people UNION ALL SELECT id, note, email FROM orders;
CREATE VIEW spending AS
  SELECT owner_id, count(*) AS n, max(p.pin) AS pin
  FROM orders JOIN (SELECT id AS owner_id, pin FROM people) p USING (owner_id) GROUP BY owner_id;
CREATE VIEW pay AS SELECT id, name FROM people WHERE id IN (SELECT id FROM salaries WHERE total > 3);
