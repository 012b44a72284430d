CREATE TABLE badges (code VARCHAR(40) NOT NULL PRIMARY KEY, colour VARCHAR(20));
CREATE TABLE visits (
  id INTEGER NOT NULL PRIMARY KEY, badge VARCHAR(40), door VARCHAR(20), pin VARCHAR(20),
  pin_length INTEGER GENERATED ALWAYS AS (length(pin)) STORED,
  door_length INTEGER GENERATED ALWAYS AS (length(door)) STORED,
  FOREIGN KEY (badge) REFERENCES badges (code)
);
INSERT INTO badges VALUES ('canary-1', 'red'), ('canary-2', 'blue');
INSERT INTO visits (id, badge, door, pin) VALUES (1, 'canary-1', 'north', 'canary'), (2, 'canary-2', 'east', NULL);
CREATE VIEW early_customers AS SELECT id, name FROM customers WHERE email < 'f';
CREATE VIEW email_counts AS SELECT country, count(email) AS known, max(email) AS last_one FROM customers GROUP BY country;
CREATE VIEW mixed AS SELECT id, email AS v FROM customers UNION ALL SELECT id, sku FROM products;
CREATE VIEW numbered AS SELECT email, id, count(*) OVER () AS n FROM customers;
CREATE VIEW numbered_pins AS SELECT sku AS pin, id, count(*) OVER () AS n FROM products;
CREATE VIEW numbered_by_id AS SELECT email, id, count(*) OVER (ORDER BY id) AS n FROM customers;
CREATE VIEW numbered_clear AS SELECT id, count(*) OVER () AS n FROM customers;
CREATE VIEW over_denied AS SELECT headcount FROM payroll_summary;
