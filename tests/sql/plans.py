"""Runs seeded random plans over the samples, and then the SQL that each shows, unchanged, in DuckDB."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random
from typing import Any

from reference import connect, rows_of, same_rows

SAMPLES = Path(__file__).resolve().parents[2] / "data"
GRAINS = ["week", "month", "quarter", "year"]
PERIODS = ["last month", "last quarter", "this year", "2025", "last 90 days", "before March 2026", "since May 2025"]
# What a plan can hold, and `tieout metric` has no flag for.
QUESTIONS = [
    "share of {metric} by {dimension} last quarter",
    "{metric} by {dimension} last quarter vs the same period last year",
    "{metric} by month this year, month over month",
    "which {dimension} grew fastest in {metric} last quarter",
    "why did {metric} change last quarter",
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tieout", default="target/debug/tieout", help="the command to test")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--plans", type=int, default=40, help="for each sample")
    options = parser.parse_args()
    verdicts: Counter[str] = Counter()
    for definitions in sorted(SAMPLES.glob("*/semantic.yaml")):
        verdicts += compare(options.tieout, definitions, Random(options.seed), options.plans)
    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
    return int(verdicts["different"] > 0 or verdicts["same"] < 0.4 * verdicts.total())


def compare(tieout: str, definitions: Path, random: Random, count: int) -> Counter[str]:
    text = definitions.read_text(encoding="utf-8")
    today = re.findall(r"^as_of: (\S+)", text, re.MULTILINE)[0]
    connection = connect(definitions.parent)
    verdicts: Counter[str] = Counter()
    for _ in range(count):
        call = random_call(random, names_under("metrics", text), names_under("dimensions", text))
        if random.random() < 0.4:
            steps = random_steps(random, names_under("metrics", text), names_under("dimensions", text))
            call = [json.dumps(steps)]
            reply = run_steps(tieout, definitions, call[0])
        else:
            reply = run(tieout, definitions, call)
        if not reply.get("sql"):
            # Such as a period on a metric without a date. The guard, though, must take whatever was compiled.
            is_fault = reply.get("error", {}).get("kind", "question") not in ("question", "definitions")
            verdicts["different" if is_fault else "refused"] += 1
            if is_fault:
                print(f"{definitions.parent.name}: {call}\n  Tieout: {reply}\n")
            continue
        # DuckDB has no `as_of`, and its today is the real one.
        wanted = rows_of(connection, reply["sql"].replace("CURRENT_DATE", f"DATE '{today}'"))
        if same_rows(wanted, reply["rows"], ordered=False):
            verdicts["same"] += 1
        else:
            verdicts["different"] += 1
            print(f"{definitions.parent.name}: {call}\n{reply['sql']}\n  DuckDB: {wanted}\n  Tieout: {reply['rows']}\n")
    return verdicts


def run(tieout: str, definitions: Path, call: list[str]) -> dict[str, Any]:
    command = [tieout, *call, "--json", "--data", str(definitions.parent)]
    reply: dict[str, Any] = json.loads(
        subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False).stdout
    )
    return reply


def run_steps(tieout: str, definitions: Path, steps: str) -> dict[str, Any]:
    """The command takes steps only as a saved question."""
    text = re.sub(r"^saved:\n(?:[ -].*\n|\n)*", "", definitions.read_text(encoding="utf-8"), flags=re.MULTILINE)
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder) / "semantic.yaml"
        saved.write_text(f"{text}\nsaved:\n  - question: the case\n    plan: {steps}\n", encoding="utf-8")
        return run(tieout, definitions, ["ask", "--semantic", str(saved), "the case"])


def random_steps(random: Random, metrics: list[str], dimensions: list[str]) -> list[object]:
    metric, member = {"metric": random.choice(metrics)}, {"dimension": random.choice(dimensions)}
    time = {"bucket": {"of": "time", "grain": "quarter"}}
    statistic = random.choice(["sum", "average", "max", "median"])
    kind = random.choice([{"running": "sum"}, {"moving": ["average", 3]}, {"previous": 1}, "first"])
    later: list[list[object]] = [
        [{"derive": [{"window": {"kind": kind, "of": metric, "per": [member], "order": [{"by": time}]}}]}],
        [{"sort": [{"by": member}]}, {"take": {"count": 2, "per": [time]}}],
        [{"aggregate": {"by": [random.choice([member, time])], "measures": [{"statistic": [statistic, metric]}]}}],
    ]
    return [
        {"filter": {"during": ["time", random.choice(PERIODS[:4])]}},
        {"aggregate": {"by": [time, member], "measures": [metric]}},
        *random.choice(later),
    ]


def names_under(section: str, definitions: str) -> list[str]:
    block = definitions.split(f"\n{section}:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\w+):", block, re.MULTILINE)


def random_call(random: Random, metrics: list[str], dimensions: list[str]) -> list[str]:
    if random.random() < 0.3:
        question = random.choice(QUESTIONS).format(metric=random.choice(metrics), dimension=random.choice(dimensions))
        return ["ask", "--planner", "builtin", question]
    groups = random.sample(dimensions, random.choice([0, 1, 1, 2]))
    if random.random() < 0.3:
        groups.append(random.choice(GRAINS))
    call = ["metric", *random.sample(metrics, random.choice([1, 1, 2])), "--max-rows", "100000"]
    call += [f"--by={group}" for group in groups]
    if random.random() < 0.5:
        call += ["--period", random.choice(PERIODS)]
    if groups and random.random() < 0.3:
        call += [random.choice(["--top", "--bottom"]), "3"]
    return call


if __name__ == "__main__":
    sys.exit(main())
