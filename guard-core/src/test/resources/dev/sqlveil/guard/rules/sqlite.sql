CREATE TABLE lockers (pin INTEGER PRIMARY KEY, floor INTEGER);
INSERT INTO lockers VALUES (4711, 1);
CREATE TABLE loose (code TEXT PRIMARY KEY, pin TEXT);
CREATE VIRTUAL TABLE people_text USING fts5(name, content='customers');
CREATE VIRTUAL TABLE ticket_text USING fts5(subject, content='tickets');
INSERT INTO ticket_text (ticket_text) VALUES ('rebuild');
CREATE VIEW spread AS SELECT c.id, j.value AS part FROM customers c, json_each(json_array(c.email)) j;
