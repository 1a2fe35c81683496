"""Small tables with NULLs, repeats and awkward values."""

import csv
from pathlib import Path
from random import Random

# Each column's name and type. All tables have the same ones.
COLUMNS = {"id": "int", "k": "int", "n": "int", "x": "num", "s": "text", "d": "date", "t": "ts", "b": "bool"}
TABLES = ["ta", "tb", "tc"]

TEXTS = ["a", "A", "ab", "b c", "abc", "Zoë", "李", "a%b", "x_1", "é-7-q", "longer than twelve bytes", "b"]
DATES = ["2023-12-31", "2024-01-01", "2024-01-31", "2024-02-29", "2024-03-01", "2024-03-31", "2025-02-28", "2021-01-03"]
TIMES = ["00:00:00", "09:30:00", "12:00:01", "23:59:59"]


def write_tables(folder: Path, random: Random) -> None:
    # The longest is long enough for its text to be held as a dictionary, and at times for its dates and joins to take
    # the ways that large tables take.
    is_large = random.random() < 0.25
    dates = DATES[3:5] if is_large else DATES
    heights = [random.randint(3, 6), random.randint(6, 12), 64 if is_large else random.randint(12, 36)]
    random.shuffle(heights)
    for name, height in zip(TABLES, heights, strict=True):
        # Keys far apart are hashed, and keys close together are not.
        keys = [0, 1, 2, 3, random.choice([4, 5, 1_000_000])]
        texts = random.sample(TEXTS, random.randint(3, 8))
        null_shares = [random.choice([0, 0.15, 0.4]) for _ in COLUMNS]
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(COLUMNS)
            for row in range(height):
                # Quarters add up exactly in any order.
                number = random.randint(-20, 40) / 4
                moment = f"{random.choice(dates)} {random.choice(TIMES)}"
                cells = [random.choice(keys), random.randint(-5, 12), number, random.choice(texts)]
                cells += [random.choice(dates), moment, random.choice(["true", "false"])]
                # The first row is whole, so that each column shows its type.
                gaps = [row > 0 and random.random() < share for share in null_shares]
                writer.writerow([row + 1, *("" if gap else cell for cell, gap in zip(cells, gaps, strict=False))])
