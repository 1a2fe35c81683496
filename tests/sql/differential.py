"""Runs seeded random queries over small random tables in Tieout and in DuckDB, and lists where they differ."""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import duckdb

from random_queries import Queries
from random_tables import write_tables
from reference import Rows, connect, rows_of, same_rows

QUERIES_PER_DATA_SET = 250
MAX_ROWS = 2000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tieout", default="target/debug/tieout", help="the command to test")
    parser.add_argument("--seed", type=int, default=1, help="of the first data set; each next one adds 1")
    parser.add_argument("--queries", type=int, default=1000)
    options = parser.parse_args()
    verdicts: Counter[str] = Counter()
    for seed in range(options.seed, options.seed + math.ceil(options.queries / QUERIES_PER_DATA_SET)):
        verdicts += compare(options.tieout, seed)
    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
    return int(verdicts["different"] > 0 or verdicts["same"] < 0.9 * verdicts.total())


def compare(tieout: str, seed: int) -> Counter[str]:
    random = Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        write_tables(Path(folder), random)
        queries = [Queries(random).statement() for _ in range(QUERIES_PER_DATA_SET)]
        lines = "".join(json.dumps(sql) + "\n" for sql, _ in queries)
        command = [tieout, "sql", "--data", folder, "--max-rows", str(MAX_ROWS), "--batch"]
        replies = subprocess.run(command, input=lines, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
        connection = connect(Path(folder))
        verdicts: Counter[str] = Counter()
        for (sql, ordered), line in zip(queries, replies.splitlines(), strict=True):
            reply = json.loads(line)
            wanted = answer(connection, sql)
            if wanted is None:
                connection = connect(Path(folder))  # Some of DuckDB's errors end its database.
                verdicts["not answered by DuckDB"] += 1
            elif "rows" in reply and same_rows(wanted, reply["rows"], ordered):
                verdicts["same"] += 1
            elif "rows" in reply and agrees_unoptimized(Path(folder), sql, reply["rows"], ordered):
                verdicts["same as DuckDB without its optimizer"] += 1
            else:
                verdicts["different"] += 1
                print(f"seed {seed}: {sql}\n  DuckDB: {wanted}\n  Tieout: {reply.get('rows', reply)}\n")
    return verdicts


def answer(connection: duckdb.DuckDBPyConnection, sql: str) -> Rows | None:
    """None if DuckDB fails, or gives too many rows or a number that is not finite."""
    try:
        rows = rows_of(connection, sql)
    except duckdb.Error:
        return None
    is_finite = all(math.isfinite(cell) for row in rows for cell in row if isinstance(cell, float))
    return rows if is_finite and len(rows) <= MAX_ROWS else None


def agrees_unoptimized(folder: Path, sql: str, rows: Rows, ordered: bool) -> bool:
    """Where DuckDB's optimizer changes its own answer, the plain reading of the query counts."""
    connection = connect(folder)
    connection.execute("PRAGMA disable_optimizer")
    wanted = answer(connection, sql)
    return wanted is not None and same_rows(wanted, rows, ordered)


if __name__ == "__main__":
    sys.exit(main())
