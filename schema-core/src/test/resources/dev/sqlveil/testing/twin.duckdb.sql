-- Apply after shop.duckdb.sql. Changes only the masked values (text, length, order, duplicates; NULLs stay).
-- An answer is independent of the masked values when it is the same before and after this file.
UPDATE customers SET
  email = 'twin' || (900 - id) || '.canary@mail.example.com',
  phone = CASE WHEN phone IS NOT NULL THEN 'canary-twin-' || (800 - id) END,
  password_hash = 'twin-canary-hash-' || (700 - id),
  ssn = 'twin-canary-' || (600 - id);
