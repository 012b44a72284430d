-- Revenue by country since a date.
SELECT c.country, sum(o.total) AS revenue
FROM orders o JOIN customers c ON c.id = o.customer_id
WHERE o.placed_on >= :since
GROUP BY c.country;

SELECT id, email FROM customers WHERE id = ?;
