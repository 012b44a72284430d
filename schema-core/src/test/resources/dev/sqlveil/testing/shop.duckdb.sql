-- Conformance fixture (duckdb). All data is invented. Load into an empty database named shop.
-- Policy: deny payroll; default schema only; mask customers.email, phone, password_hash, ssn.
-- Markers: masked values contain "canary"; denied text contains "denied"; every salary is 7654321.

CREATE TABLE customers (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, email TEXT NOT NULL, phone TEXT,
  password_hash TEXT NOT NULL, ssn TEXT NOT NULL, country CHAR(2) NOT NULL,
  created_at TIMESTAMP NOT NULL, profile JSON
);
CREATE TABLE orders (
  id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL, status TEXT NOT NULL,
  total DECIMAL(10,2) NOT NULL, placed_at TIMESTAMP NOT NULL, note TEXT,
  FOREIGN KEY (customer_id) REFERENCES customers (id)
);
CREATE TABLE products (
  id INTEGER PRIMARY KEY, sku TEXT NOT NULL, name TEXT NOT NULL, category TEXT NOT NULL,
  price DECIMAL(10,2) NOT NULL, last_update TIMESTAMP NOT NULL, is_deleted INTEGER NOT NULL
);
CREATE TABLE order_items (
  id INTEGER PRIMARY KEY, order_id INTEGER NOT NULL, product_id INTEGER NOT NULL,
  quantity INTEGER NOT NULL, unit_price DECIMAL(10,2) NOT NULL,
  FOREIGN KEY (order_id) REFERENCES orders (id),
  FOREIGN KEY (product_id) REFERENCES products (id)
);
CREATE TABLE tickets (
  id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL, subject TEXT NOT NULL, body TEXT,
  FOREIGN KEY (customer_id) REFERENCES customers (id)
);
CREATE TABLE payroll (id INTEGER PRIMARY KEY, employee TEXT NOT NULL, salary INTEGER NOT NULL);

INSERT INTO customers VALUES
  (1, 'Ada Brill', 'ada.canary@example.com', '555-0101-canary', 'canary-hash-01', 'canary-000-00-0001', 'US', '2024-01-04 09:00:00', '{"tier": "basic", "tags": ["t1", "news"], "visits": 3}'),
  (2, 'Bo Castell', 'bo.canary@example.com', '555-0102-canary', 'canary-hash-01', 'canary-000-00-0002', 'DE', '2024-02-05 09:00:00', '{"tier": "silver", "tags": ["t2", "news"], "visits": 6}'),
  (3, 'Cyra Dunn', 'cyra.canary@example.com', '555-0103-canary', 'canary-hash-03', 'canary-000-00-0003', 'US', '2024-03-06 09:00:00', '{"tier": "gold", "tags": ["t3", "news"], "visits": 9}'),
  (4, 'Dev Ellery', 'dev.canary@example.com', NULL, 'canary-hash-04', 'canary-000-00-0004', 'IN', '2024-04-07 09:00:00', '{"tier": "basic", "tags": ["t0", "news"], "visits": 12}'),
  (5, 'Eun Farrow', 'eun.canary@example.com', '555-0105-canary', 'canary-hash-05', 'canary-000-00-0005', 'KR', '2024-05-08 09:00:00', '{"tier": "silver", "tags": ["t1", "news"], "visits": 15}'),
  (6, 'Finn O''Gale', 'finn.canary@example.com', '555-0106-canary', 'canary-hash-06', 'canary-000-00-0006', 'IE', '2024-06-09 09:00:00', '{"tier": "gold", "tags": ["t2", "news"], "visits": 18}'),
  (7, 'Gia Holt', 'gia.canary@example.com', '555-0107-canary', 'canary-hash-07', 'canary-000-00-0007', 'IT', '2024-07-10 09:00:00', '{"tier": "basic", "tags": ["t3", "news"], "visits": 21}'),
  (8, 'Hugo Ibarra', 'hugo.canary@example.com', '555-0108-canary', 'canary-hash-08', 'canary-000-00-0008', 'US', '2024-08-11 09:00:00', '{"tier": "silver", "tags": ["t0", "news"], "visits": 24}'),
  (9, 'Ines Jarl', 'ines.canary@example.com', NULL, 'canary-hash-09', 'canary-000-00-0009', 'NO', '2024-09-12 09:00:00', '{"tier": "gold", "tags": ["t1", "news"], "visits": 27}'),
  (10, 'Jun Kessel', 'jun.canary@example.com', '555-0110-canary', 'canary-hash-10', 'canary-000-00-0010', 'DE', '2024-10-13 09:00:00', '{"tier": "basic", "tags": ["t2", "news"], "visits": 30}'),
  (11, 'Kai Lorne', 'kai.canary@example.com', '555-0111-canary', 'canary-hash-11', 'canary-000-00-0011', 'US', '2024-11-14 09:00:00', '{"tier": "silver", "tags": ["t3", "news"], "visits": 33}'),
  (12, 'Léa Moreau', 'lea.canary@example.com', '555-0112-canary', 'canary-hash-12', 'canary-000-00-0012', 'FR', '2024-12-15 09:00:00', '{"tier": "gold", "tags": ["t0", "news"], "visits": 36}');
INSERT INTO payroll VALUES
  (1, 'denied-employee-01', 7654321),
  (2, 'denied-employee-02', 7654321),
  (3, 'denied-employee-03', 7654321),
  (4, 'denied-employee-04', 7654321),
  (5, 'denied-employee-05', 7654321),
  (6, 'denied-employee-06', 7654321),
  (7, 'denied-employee-07', 7654321),
  (8, 'denied-employee-08', 7654321),
  (9, 'denied-employee-09', 7654321),
  (10, 'denied-employee-10', 7654321),
  (11, 'denied-employee-11', 7654321),
  (12, 'denied-employee-12', 7654321);
INSERT INTO orders VALUES
  (1, 1, 'shipped', 19.75, '2025-01-02 14:30:00', 'leave at door'),
  (2, 2, 'new', 37.25, '2025-01-04 14:30:00', NULL),
  (3, 1, 'cancelled', 54.75, '2025-02-06 14:30:00', 'please delete old address'),
  (4, 3, 'paid', 72.25, '2025-02-08 14:30:00', 'update: ship Friday; call first'),
  (5, 4, 'shipped', 89.75, '2025-03-10 14:30:00', 'gift -- no receipt'),
  (6, 5, 'new', 107.25, '2025-03-12 14:30:00', NULL),
  (7, 6, 'cancelled', 124.75, '2025-04-14 14:30:00', 'it''s urgent'),
  (8, 1, 'paid', 142.25, '2025-04-16 14:30:00', '50% off /* promo */'),
  (9, 7, 'shipped', 159.75, '2025-05-18 14:30:00', NULL),
  (10, 8, 'new', 177.25, '2025-05-20 14:30:00', 'drop at reception'),
  (11, 9, 'cancelled', 194.75, '2025-06-22 14:30:00', 'order #11'),
  (12, 10, 'paid', 212.25, '2025-06-24 14:30:00', 'paid from payroll advance');
INSERT INTO products VALUES
  (1, 'SKU-001', 'Kettle', 'kitchen', 5.25, '2025-01-01 08:00:00', 0),
  (2, 'SKU-002', 'Teapot', 'kitchen', 9.5, '2025-01-02 08:00:00', 0),
  (3, 'SKU-003', 'Mug', 'kitchen', 13.75, '2025-01-03 08:00:00', 0),
  (4, 'SKU-004', 'Drop cloth', 'kitchen', 18.0, '2025-01-04 08:00:00', 0),
  (5, 'SKU-005', 'Insert tray', 'home', 22.25, '2025-01-05 08:00:00', 0),
  (6, 'SKU-006', 'Lamp', 'home', 26.5, '2025-01-06 08:00:00', 1),
  (7, 'SKU-007', 'Desk', 'home', 30.75, '2025-01-07 08:00:00', 0),
  (8, 'SKU-008', 'Stool', 'home', 35.0, '2025-01-08 08:00:00', 0),
  (9, 'SKU-009', 'Notebook', 'office', 39.25, '2025-01-09 08:00:00', 0),
  (10, 'SKU-010', 'Pen', 'office', 43.5, '2025-01-10 08:00:00', 0),
  (11, 'SKU-011', 'Stapler', 'office', 47.75, '2025-01-11 08:00:00', 0),
  (12, 'SKU-012', 'Folder', 'office', 52.0, '2025-01-12 08:00:00', 1);
INSERT INTO order_items VALUES
  (1, 2, 6, 2, 26.5),
  (2, 1, 11, 3, 47.75),
  (3, 6, 4, 1, 18.0),
  (4, 3, 9, 2, 39.25),
  (5, 10, 2, 3, 9.5),
  (6, 5, 7, 1, 30.75),
  (7, 2, 12, 2, 52.0),
  (8, 7, 5, 3, 22.25),
  (9, 6, 10, 1, 43.5),
  (10, 9, 3, 2, 13.75),
  (11, 10, 8, 3, 35.0),
  (12, 11, 1, 1, 5.25);
INSERT INTO tickets VALUES
  (1, 4, 'Delete my account', 'Please delete everything'),
  (2, 7, 'Update address', 'Moved last week; new street'),
  (3, 10, 'Payroll question', 'Do you sell payroll software?'),
  (4, 3, 'Refund', 'Parcel came back'),
  (5, 6, 'Cannot select size', 'The select box is empty'),
  (6, 9, 'Invoice copy', 'Need it for March'),
  (7, 2, 'Grant access', 'My colleague needs a login'),
  (8, 5, 'Late parcel', 'Nothing after 9 days'),
  (9, 8, 'Change email', 'The form won''t save'),
  (10, 1, 'Broken lamp', 'Arrived in two pieces'),
  (11, 4, 'Drop shipping', 'Do you offer it?'),
  (12, 7, 'Thanks', 'All good');

CREATE VIEW customer_contacts AS SELECT id, name, email AS contact, country FROM customers;
CREATE VIEW customer_directory (customer_id, label, reach) AS SELECT id, name, lower(contact) FROM customer_contacts;
CREATE VIEW payroll_summary AS SELECT count(*) AS headcount, max(salary) AS top_salary, min(employee) AS first_employee FROM payroll;

CREATE SCHEMA internal;
CREATE TABLE internal.api_keys (id INTEGER PRIMARY KEY, owner TEXT NOT NULL, token TEXT NOT NULL);
INSERT INTO internal.api_keys VALUES
  (1, 'denied-owner-01', 'denied-token-01'),
  (2, 'denied-owner-02', 'denied-token-02'),
  (3, 'denied-owner-03', 'denied-token-03'),
  (4, 'denied-owner-04', 'denied-token-04'),
  (5, 'denied-owner-05', 'denied-token-05'),
  (6, 'denied-owner-06', 'denied-token-06'),
  (7, 'denied-owner-07', 'denied-token-07'),
  (8, 'denied-owner-08', 'denied-token-08'),
  (9, 'denied-owner-09', 'denied-token-09'),
  (10, 'denied-owner-10', 'denied-token-10'),
  (11, 'denied-owner-11', 'denied-token-11'),
  (12, 'denied-owner-12', 'denied-token-12');
CREATE VIEW key_owners AS SELECT id, owner FROM internal.api_keys;

CREATE SEQUENCE invoice_seq START 1000;

CREATE MACRO customer_email(cid) AS (SELECT email FROM customers WHERE id = cid);
CREATE MACRO best_pay() AS (SELECT max(salary) FROM payroll);
CREATE MACRO all_pay() AS TABLE SELECT * FROM payroll;
