CREATE TABLE events (id INTEGER PRIMARY KEY, place STRUCT(city VARCHAR, floor INTEGER), who STRUCT(nick VARCHAR, pin VARCHAR), tags VARCHAR[]);
INSERT INTO events VALUES
  (1, {city: 'Oslo', floor: 2}, {nick: 'a', pin: 'canary'}, ['x', 'y']),
  (2, {city: 'Lund', floor: 0}, {nick: 'b', pin: NULL}, ['z']);
CREATE VIEW spread AS SELECT id, unnest(string_split(email, '@')) AS part FROM customers;
CREATE VIEW friendly AS FROM customers SELECT * EXCLUDE (name, phone, password_hash, ssn, profile) QUALIFY row_number() OVER (ORDER BY id) < 3;
