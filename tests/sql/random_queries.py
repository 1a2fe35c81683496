"""Random SELECTs whose result does not depend on the order in which an engine reads rows."""

import re
from dataclasses import dataclass
from random import Random
from typing import TypeVar

import random_expressions as templates
from random_expressions import TYPES
from random_tables import COLUMNS, TABLES

# The columns that an expression may use, each with its type.
Scope = list[tuple[str, str]]
T = TypeVar("T")


@dataclass
class Source:
    sql: str
    columns: Scope


class Queries:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.aliases = 0
        self.tables = {name: list(COLUMNS.items()) for name in TABLES}

    def statement(self) -> tuple[str, bool]:
        """A query, and whether the order of its rows is fixed."""
        prefix = ""
        if self.chance(0.2):
            types = ["int", *self.types()]
            body = self.recursive(types) if self.chance(0.2) else self.query(types, [], 1)
            prefix = f"WITH RECURSIVE cte AS ({body}) " if "FROM cte" in body else f"WITH cte AS ({body}) "
            self.tables["cte"] = named(types)
        types = self.types()
        if self.chance(0.3):
            return f"{prefix}{self.query(types, [], 2)} {self.order(len(types))}", True
        return prefix + self.query(types, [], 2, shown=True), False

    def query(self, types: list[str], outer: Scope, depth: int, shown: bool = False) -> str:
        """Its columns are c0, c1 and so on. Only one that is `shown` may have an inexact last column."""
        if depth > 0 and self.chance(0.1):
            operator = self.pick(["UNION", "INTERSECT", "EXCEPT"]) + self.pick(["", " ALL"])
            return f"{self.query(types, outer, depth - 1)} {operator} ({self.query(types, outer, depth - 1)})"
        source = self.joined(outer, depth)
        scope = source.columns
        conditions = [self.expression("bool", scope + outer, 2, depth)] if self.chance(0.5) else []
        if outer and self.chance(0.8):
            conditions.append(self.link(scope, outer))
        rest = f"FROM {source.sql}" + (" WHERE " + " AND ".join(conditions) if conditions else "")
        shape = self.random.random()
        if shape < 0.3:
            items, clauses = self.grouped(types, scope)
            items += [self.fill(self.pick(templates.INEXACT_AGGREGATES), "num", scope, 1)] if shown else []
            return f"SELECT {listed(items)} {rest} {clauses}"
        items = [self.expression(kind, scope + outer, 2, depth) for kind in types]
        if shape < 0.5:
            items[-1] = self.window(types[-1], scope)
        return f"SELECT {'DISTINCT ' if self.chance(0.15) else ''}{listed(items)} {rest}"

    def recursive(self, types: list[str]) -> str:
        source = self.table()
        seed = ["0::BIGINT", *(self.column(kind, source.columns) for kind in types[1:])]
        step = ["c0 + 1", *(self.expression(kind, named(types), 1) for kind in types[1:])]
        union = self.pick(["UNION", "UNION ALL"])
        return f"SELECT {listed(seed)} FROM {source.sql} {union} SELECT {listed(step)} FROM cte WHERE c0 < 2"

    def grouped(self, types: list[str], scope: Scope) -> tuple[list[str], str]:
        keys = list(dict.fromkeys(self.pick(scope) for _ in range(self.random.randint(0, 2))))
        items = [self.aggregate(kind, scope) for kind in types]
        for at, kind in enumerate(types[1:], start=1):
            if any(kind == key_type for _, key_type in keys):
                items[at] = self.expression(kind, keys, 1)
        names = ", ".join(name for name, _ in keys)
        grouping = self.pick([names] * 4 + [f"ROLLUP ({names})", f"CUBE ({names})"])
        having = f" HAVING {self.aggregate('int', scope)} > 1" if self.chance(0.2) else ""
        return items, (f"GROUP BY {grouping}" if keys else "") + having

    def aggregate(self, kind: str, scope: Scope, over: str = "") -> str:
        if kind == "text" and not over and self.chance(0.3):
            column = self.column(kind, scope)
            return f"string_agg({self.pick(['', 'DISTINCT '])}{column}, '|' ORDER BY {column} DESC)"
        template = self.pick(templates.AGGREGATES.get(kind, []) * 2 + templates.AGGREGATES_FOR_ANY_TYPE)
        call = self.fill(template, kind, scope, 1, literals=False)
        condition = f" FILTER (WHERE {self.expression('bool', scope, 1)})" if self.chance(0.2) else ""
        return f"CAST({call}{condition}{over} AS BIGINT)" if kind == "int" else f"{call}{condition}{over}"

    def window(self, kind: str, scope: Scope) -> str:
        partition = f"PARTITION BY {self.pick(scope)[0]} " if self.chance(0.6) else ""
        key, key_type = self.pick(scope)
        order = f"{partition}ORDER BY {key}{self.direction()}"
        # Rows that still tie are alike in every column, so it does not matter which comes first.
        total_order = ", ".join([order, *(name for name, _ in scope)])
        value = self.column(kind, scope)
        offset = {"int": "2", "num": "1.5", "date": "INTERVAL 31 DAY", "ts": "INTERVAL 12 HOUR"}.get(key_type)
        nulls = self.pick(["", "", " IGNORE NULLS"])
        shift = f"{self.pick(['lag', 'lead'])}({value}, {self.random.randint(0, 2)}, {self.column(kind, scope)}{nulls})"
        position = self.pick([f"first_value({value}", f"last_value({value}", f"nth_value({value}, 2"])
        choices = [
            self.aggregate(kind, scope, f" OVER ({partition})"),
            self.aggregate(kind, scope, f" OVER ({order})"),
            self.aggregate(kind, scope, f" OVER ({total_order} {self.frame('ROWS', '1')})"),
            self.aggregate(kind, scope, f" OVER ({order} {self.frame('GROUPS', '1')})"),
            self.aggregate(kind, scope, f" OVER ({order} {self.frame('RANGE', offset) if offset else ''})"),
            f"{shift} OVER ({total_order})",
            f"{position}{nulls}) OVER ({total_order} {self.frame('ROWS', '2')})",
        ]
        if kind == "int":
            choices += [f"{name} OVER ({order})" for name in ["rank()", "dense_rank()"]]
            choices += [f"{name} OVER ({total_order})" for name in ["row_number()", "ntile(3)"]]
        if kind == "num":
            choices += [f"round(64 * {name}() OVER ({order}) + 0.01)" for name in ["percent_rank", "cume_dist"]]
        return self.pick(choices)

    def frame(self, unit: str, offset: str) -> str:
        bounds = [f"{offset} PRECEDING", "CURRENT ROW", f"{offset} FOLLOWING"]
        start = self.random.randint(0, 3)
        end = self.pick([*bounds[max(start - 1, 0) :], "UNBOUNDED FOLLOWING"])
        return f"{unit} BETWEEN {['UNBOUNDED PRECEDING', *bounds][start]} AND {end}"

    def joined(self, outer: Scope, depth: int) -> Source:
        left = self.source(outer, depth)
        for _ in range(self.pick([0, 0, 1, 1, 2] if depth > 0 else [0, 0, 0, 1])):
            kind = self.pick(["JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"])
            if depth > 0 and kind in ("JOIN", "LEFT JOIN") and self.chance(0.2):
                right = self.derived(left.columns, depth - 1)
                sql = f"{left.sql} {kind} LATERAL {right.sql} ON TRUE"
            else:
                right = self.source([], depth)
                on = self.link(left.columns, right.columns)
                if self.chance(0.4):
                    seen = left.columns + right.columns + (outer if kind == "JOIN" else [])
                    on += f" {self.pick(['AND', 'AND', 'OR'])} {self.expression('bool', seen, 1)}"
                sql = f"{left.sql} {kind} {right.sql} ON {on}"
            left = Source(sql, left.columns + right.columns)
        return left

    def link(self, left: Scope, right: Scope) -> str:
        shared = [kind for _, kind in left if any(kind == other for _, other in right)] or ["int"]
        kind = self.pick(shared)
        operator = self.pick(["="] * 6 + ["<", ">=", "<>", "IS NOT DISTINCT FROM"])
        return f"({self.column(kind, left)} {operator} {self.column(kind, right)})"

    def source(self, outer: Scope, depth: int) -> Source:
        if self.chance(0.08):
            return self.generated(outer)
        return self.derived(outer, depth - 1) if depth > 0 and self.chance(0.25) else self.table()

    def generated(self, outer: Scope) -> Source:
        alias = self.alias()
        if self.chance(0.5):
            return Source(f"range({self.column('int', outer)} % 4, 5) {alias}(c0)", [(f"{alias}.c0", "int")])
        rows = ", ".join(f"({self.column('int', [])}::BIGINT, {self.column('text', outer)})" for _ in range(3))
        return Source(
            f"(VALUES {rows}, (NULL, NULL)) {alias}(c0, c1)", [(f"{alias}.c0", "int"), (f"{alias}.c1", "text")]
        )

    def table(self) -> Source:
        name, alias = self.pick(list(self.tables) + ["cte"] * 3 * ("cte" in self.tables)), self.alias()
        return Source(f"{name} {alias}", [(f"{alias}.{column}", kind) for column, kind in self.tables[name]])

    def derived(self, outer: Scope, depth: int) -> Source:
        types, alias = ["int", *self.types()], self.alias()
        sql = self.query(types, outer, depth) + (f" {self.order(len(types))}" if self.chance(0.3) else "")
        return Source(f"({sql}) {alias}", [(f"{alias}.{name}", kind) for name, kind in named(types)])

    def order(self, columns: int) -> str:
        keys = ", ".join(f"{position + 1}{self.direction()}" for position in range(columns))
        return f"ORDER BY {keys} LIMIT {self.random.randint(1, 9)}{self.pick(['', '', ' OFFSET 2'])}"

    def direction(self) -> str:
        return self.pick(["", " DESC"]) + self.pick(["", "", " NULLS FIRST"])

    def expression(self, kind: str, scope: Scope, size: int, depth: int = 0, literals: bool = True) -> str:
        """`size` bounds its nesting, and `depth` that of its subqueries."""
        if depth > 0 and self.chance(0.15):
            return self.subquery(kind, scope, depth - 1)
        if size == 0 or self.chance(0.1 if kind == "bool" else 0.35):
            is_literal = literals and self.chance(0.2)
            return self.pick(templates.LITERALS[kind]) if is_literal else self.column(kind, scope)
        template = self.pick(templates.FOR_ANY_TYPE if self.chance(0.2) else templates.SCALARS[kind])
        return self.fill(template, kind, scope, size - 1, depth, literals)

    def subquery(self, kind: str, scope: Scope, depth: int) -> str:
        outer = scope if self.chance(0.7) else []
        if kind != "bool":
            if self.chance(0.4):
                return f"({self.query([kind], outer, depth)} ORDER BY 1{self.direction()} LIMIT 1)"
            source = self.joined(outer, depth)
            where = f" WHERE {self.link(source.columns, outer)}" if outer else ""
            return f"(SELECT {self.aggregate(kind, source.columns)} FROM {source.sql}{where})"
        other, negation = self.pick(TYPES), self.pick(["", "NOT "])
        if self.chance(0.15):
            pair = f"{self.column('int', scope)}, {self.column(other, scope)}"
            return f"(({pair}) {negation}IN ({self.query(['int', other], [], depth)}))"
        value, rows = self.column(other, scope), self.query([other], outer, depth)
        quantified = f"{self.pick(templates.WORDS['compare'])} {self.pick(['ANY', 'ALL'])}"
        return self.pick(
            [f"({negation}EXISTS ({rows}))", f"({value} {negation}IN ({rows}))", f"({value} {quantified} ({rows}))"]
        )

    def fill(self, template: str, kind: str, scope: Scope, size: int, depth: int = 0, literals: bool = True) -> str:
        kinds = {"same": kind, "any": self.pick(TYPES)}

        def part(match: re.Match[str]) -> str:
            if match[1] in templates.WORDS:
                return self.pick(templates.WORDS[match[1]])
            return self.expression(kinds.get(match[1], match[1]), scope, size, depth, literals)

        return re.sub(r"\{(\w+)\}", part, template)

    def column(self, kind: str, scope: Scope) -> str:
        return self.pick([name for name, other in scope if other == kind] or templates.LITERALS[kind])

    def types(self) -> list[str]:
        return [self.pick(["int", *TYPES]) for _ in range(self.random.randint(1, 3))]

    def alias(self) -> str:
        self.aliases += 1
        return f"r{self.aliases}"

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, choices: list[T]) -> T:
        return self.random.choice(choices)


def named(types: list[str]) -> Scope:
    return [(f"c{position}", kind) for position, kind in enumerate(types)]


def listed(items: list[str]) -> str:
    return ", ".join(f"{item} AS c{position}" for position, item in enumerate(items))
