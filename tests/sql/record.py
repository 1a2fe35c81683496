"""Fills in the expected rows of the SQL cases from DuckDB.

Each line of cases/DATA.TOPIC.jsonl is {id, sql, ordered} over the tables in data/DATA. A case with `error` gives the
text that Tieout's refusal must hold. One with `reference` gives DuckDB a query of the same meaning, where the two
differ on purpose. With --check nothing is written, and stale rows are a failure.
"""

import argparse
import json
import sys
from pathlib import Path

from reference import connect, rows_of, same_rows

HERE = Path(__file__).parent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    only_check = parser.parse_args().check
    stale = []
    for file in sorted(HERE.glob("cases/*.jsonl")):
        connection = connect(HERE / "data" / file.name.split(".")[0])
        cases = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
        for case in (case for case in cases if "error" not in case):
            rows = rows_of(connection, case.get("reference", case["sql"]))
            if "rows" not in case or not same_rows(rows, case["rows"], case["ordered"]):
                stale.append(case["id"])
                case["rows"] = rows
        if not only_check:
            file.write_text("".join(json.dumps(case, ensure_ascii=False) + "\n" for case in cases), encoding="utf-8")
    print(f"{'Stale' if only_check else 'Recorded'}: {', '.join(stale) or 'none'}")
    return int(only_check and bool(stale))


if __name__ == "__main__":
    sys.exit(main())
