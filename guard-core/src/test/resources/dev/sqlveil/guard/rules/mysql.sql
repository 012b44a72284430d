CREATE VIEW totals AS SELECT status, sum(total) AS amount FROM orders GROUP BY status WITH ROLLUP;
