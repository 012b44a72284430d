"""The timed queries. Each takes a serial number, which changes an alias as well as a literal."""

from typing import Callable, NamedTuple


class Query(NamedTuple):
    name: str
    rows: int
    sql: Callable


POINT = Query("Point select", 1, lambda n: (
    f"SELECT film_id, title AS title_{n}, rental_rate FROM film WHERE film_id = {n % 1000 + 1}"))

JOIN = Query("Three-table join, 100 rows", 100, lambda n: (
    f"SELECT r.rental_id, r.rental_date, i.store_id, f.title AS title_{n} FROM rental r"
    " JOIN inventory i ON i.inventory_id = r.inventory_id JOIN film f ON f.film_id = i.film_id"
    f" WHERE r.rental_id > {n % 10000} ORDER BY r.rental_id LIMIT 100"))

WIDE = Query("1,000 rows x 10 columns", 1000, lambda n: (
    "SELECT r.rental_id, r.rental_date, r.return_date, r.inventory_id, r.staff_id, c.customer_id, c.first_name,"
    f" c.last_name AS name_{n}, c.email, c.active FROM rental r JOIN customer c ON c.customer_id = r.customer_id"
    f" WHERE r.rental_id > {n % 10000} ORDER BY r.rental_id LIMIT 1000"))

# Two thirds of its bytes are sentences, all of which the redactor reads.
PROSE = Query("1,000 rows x 10 columns, prose", 1000, lambda n: (
    f"SELECT film_id, title AS title_{n}, description, release_year, language_id, rental_duration,"
    f" rental_rate, length, replacement_cost, rating FROM film WHERE film_id > -{n}"))

AGGREGATE = Query("Aggregate of 2 million rows", 10, lambda n: (
    f"SELECT kind, count(*) AS events_{n}, sum(amount) FROM events WHERE id > {n % 1000} GROUP BY kind"))

TOP = Query("Top 100 of 2 million rows", 100, lambda n: (
    f"SELECT id, amount AS amount_{n} FROM events WHERE id > {n % 1000} ORDER BY amount DESC, id LIMIT 100"))
