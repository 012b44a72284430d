"""Makes and drops the databases of a run. Their names begin with sqlveil_bench_."""

import gzip
import json
import os
import re
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit

PREFIX = "sqlveil_bench_"

# What the timed queries read, in types that MariaDB and SQLite have too.
PORTABLE_TABLES = {
    "film": ["film_id int PRIMARY KEY", "title varchar(255)", "description text", "release_year int",
             "language_id int", "rental_duration smallint", "rental_rate decimal(4,2)",
             "length smallint", "replacement_cost decimal(5,2)", "rating varchar(5)"],
    "inventory": ["inventory_id int PRIMARY KEY", "film_id int", "store_id int"],
    "rental": ["rental_id int PRIMARY KEY", "rental_date datetime", "return_date datetime",
               "inventory_id int", "customer_id int", "staff_id int"],
    "customer": ["customer_id int PRIMARY KEY", "first_name varchar(45)", "last_name varchar(45)",
                 "email varchar(50)", "active int"],
}


class Server:
    """A database server, named by an administrator's URL without a database."""

    def __init__(self, url, keep):
        self.url = url.rstrip("/")
        self.keep = keep
        self.made = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for name in [] if self.keep else self.made:
            self.run(self.maintenance, self.drop % name)

    def database(self, suffix, script):
        """Its URL. One that an earlier run kept is used as it is."""
        name = PREFIX + suffix
        self.made.append(name)
        if not self.run(self.maintenance, self.exists % name):
            self.run(self.maintenance, f"CREATE DATABASE {name}")
            self.run(name, self.loading.replace("SCRIPT", script))
        return f"{self.url}/{name}"

    def run(self, database, sql):
        command, environment = self.client(database)
        return subprocess.run(command, env={**os.environ, **environment}, input=sql, text=True,
                              check=True, stdout=subprocess.PIPE).stdout


class Postgresql(Server):
    maintenance = "postgres"
    exists = "SELECT 1 FROM pg_database WHERE datname = '%s'"
    drop = "DROP DATABASE IF EXISTS %s WITH (FORCE)"
    loading = "SET synchronous_commit = off;\nSCRIPT\nVACUUM ANALYZE;"

    def client(self, database):
        return ["psql", "-qAtX", "-v", "ON_ERROR_STOP=1", f"{self.url}/{database}"], {}

    def pagila(self):
        folder = corpus() / "pagila"
        data = gzip.decompress((folder / "data.sql.gz").read_bytes()).decode()
        script = (folder / "schema.sql").read_text() + data
        return self.database("pagila", re.sub(r"(?m)^ALTER .* OWNER TO .*$", "", script))

    def events(self):
        return self.database("events", """
            CREATE TABLE events AS SELECT id, id % 10 AS kind, (hashint4(id) % 100000 / 100.0)::numeric(8, 2) AS amount
            FROM generate_series(1, 2000000) id;""")

    @contextmanager
    def writer(self):
        """Gives a function that commits a transaction, and returns its argument."""
        command, _ = self.client(PREFIX + "pagila")
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as psql:
            def write(passed_on):
                print("SELECT txid_current();", file=psql.stdin, flush=True)
                psql.stdout.readline()
                return passed_on

            yield write

    def portable_pagila(self):
        """A script that makes PORTABLE_TABLES with Pagila's rows."""
        script = []
        for table, columns in PORTABLE_TABLES.items():
            names = ", ".join(re.sub(r" .*", "", column.replace(" datetime", "::timestamp")) for column in columns)
            rows = self.run(PREFIX + "pagila", f"SELECT json_build_array({names}) FROM {table}")
            values = ("(" + ", ".join(map(literal, json.loads(row))) + ")" for row in rows.splitlines())
            script.append(f"CREATE TABLE {table} ({', '.join(columns)});")
            script.append(f"INSERT INTO {table} VALUES {', '.join(values)};")
        return "\n".join(script)


class Mariadb(Server):
    maintenance = "information_schema"
    exists = "SELECT 1 FROM schemata WHERE schema_name = '%s'"
    drop = "DROP DATABASE IF EXISTS %s"
    loading = "SCRIPT\nANALYZE TABLE " + ", ".join(PORTABLE_TABLES)

    def client(self, database):
        url = urlsplit(self.url)
        return (["mariadb", "-N", "-h", url.hostname, "-P", str(url.port or 3306), "-u", unquote(url.username),
                 database], {"MYSQL_PWD": unquote(url.password or "")})


def sqlite(file, script):
    with closing(sqlite3.connect(file)) as database:
        database.executescript(script + "ANALYZE;")
    return f"sqlite://{file}"


def corpus():
    if "SQLVEIL_CORPUS" not in os.environ:
        raise SystemExit("Set SQLVEIL_CORPUS; see docs/performance.md.")
    return Path(os.environ["SQLVEIL_CORPUS"])


def literal(value):
    return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else json.dumps(value)
