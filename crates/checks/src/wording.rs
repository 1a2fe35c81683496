//! The parts of a query in words for someone who has never seen SQL.

use tieout_catalog::names::phrase;
use tieout_catalog::plan::Bound;
use tieout_catalog::{Language, Value, say};
use tieout_sql::expr::Comparison;
use tieout_sql::function::{AggregateFunction, DatePart, ScalarFunction, WindowFunction};

use crate::defined::Defined;
use crate::distinct;
use crate::query::{Cut, Days, Field, Filter, Measure, Op, Order, Query, Scan, Term, Test, weekday};

const MAX_LISTED: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Wording<'a> {
    pub query: &'a Query,
    pub defined: &'a Defined<'a>,
    pub language: Language,
}

impl Wording<'_> {
    /// By the name of the metric or dimension that it is, if any.
    pub fn term(&self, term: &Term) -> String {
        self.named(term, "")
    }

    /// As `term`, for a column of the result. Conditions that only this figure has are said beside it.
    pub fn named(&self, term: &Term, alias: &str) -> String {
        let metric = self.defined.metric_of(term, alias);
        let name = match (metric, &self.defined.dimensions_of(term, self.query)[..]) {
            (Some(metric), _) => phrase(metric.name),
            (None, _) if term.as_measure().is_some() => self.formula(term),
            (None, [dimension]) if term.is_like(&dimension.term) || term.as_field().is_none() => {
                return phrase(dimension.name);
            }
            (None, _) => return self.formula(term),
        };
        let is_defined =
            |filter: &Filter| metric.is_some_and(|metric| metric.conditions().any(|own| own.is_like(filter)));
        let filters = term.measures().flat_map(|measure| &measure.filters);
        // A condition on another aggregate would be described through that aggregate's conditions, and so on.
        let own = filters
            .filter(|filter| self.is_partial(filter) && !is_defined(filter) && !filter.terms().any(Term::is_measured));
        match self.list(&distinct(own.map(|filter| self.filter(filter)))) {
            own if own.is_empty() => name,
            own => say!(self.language, "{name} (where {own})", "{name}（{own}）"),
        }
    }

    /// Some of the result's figures pass the filter, and others do not.
    pub fn is_partial(&self, filter: &Filter) -> bool {
        let passes = |measure: &Measure| measure.filters.iter().any(|own| own.is_like(filter));
        let measures = || self.query.outputs.iter().flat_map(|(_, term)| term.measures());
        !matches!(filter.test, Test::During(_)) && measures().any(passes) && !measures().all(passes)
    }

    /// By how it is computed.
    pub fn formula(&self, term: &Term) -> String {
        let language = self.language;
        let (op, operands) = match term.bare() {
            Term::Field(field) => return self.column(field),
            Term::Value(value) => return self.value(value),
            Term::Measure(measure) => return self.measure(measure),
            Term::Call(op, operands) => (op, operands),
        };
        if let (Some(symbol), [left, right]) = (symbol(op), &operands[..]) {
            let continues = matches!(left.bare(), Term::Call(inner, _) if inner == op);
            let left = if continues { self.term(left) } else { self.operand(left) };
            return format!("{left} {symbol} {}", self.operand(right));
        }
        let first = operands.first().map(|operand| self.term(operand)).unwrap_or_default();
        match (op, term.grain().map(|grain| grain.in_words(language))) {
            (Op::Metric(name) | Op::Dimension(name) | Op::NamedFilter(name), _) => phrase(name),
            (Op::Scalar(ScalarFunction::Extract(part)), _) => {
                let part = self.part(*part);
                say!(language, "{part} of {first}", "{first}的{part}")
            }
            (_, Some(grain)) if term.fields().next().is_none() => grain.to_owned(),
            (Op::Scalar(ScalarFunction::TruncateTime(_) | ScalarFunction::FormatTime), Some(grain)) => {
                say!(language, "{grain} of {first}", "{first}的{grain}")
            }
            (Op::Rank { .. }, _) => say!(language, "rank by {first}", "按{first}的排名"),
            (Op::Window(WindowFunction::Lag), _) => say!(language, "previous {first}", "上一个{first}"),
            (Op::Window(WindowFunction::Lead), _) => say!(language, "next {first}", "下一个{first}"),
            (Op::Window(WindowFunction::Aggregate(function)), _) if !first.is_empty() => {
                let name = self.aggregate(*function);
                say!(language, "{name} of {first} across rows", "各行{first}的{name}")
            }
            _ => {
                let inputs = operands.iter().flat_map(inputs).map(|input| self.term(input));
                match self.list(&distinct(inputs)) {
                    inputs if inputs.is_empty() => language.pick("a computed value", "计算值").to_owned(),
                    inputs if *op == Op::Either => inputs,
                    inputs => say!(language, "a value worked out from {inputs}", "由{inputs}算出的值"),
                }
            }
        }
    }

    pub fn column(&self, field: &Field) -> String {
        let is_namesake = |scan: &Scan| scan.table != field.table && scan.columns.contains(&field.column);
        let is_ambiguous = self.query.scans.iter().any(is_namesake) && !self.query.is_joined_on(field);
        let name = spoken(&field.column);
        if is_ambiguous { format!("{} {name}", spoken(&field.table)) } else { name }
    }

    pub fn filter(&self, filter: &Filter) -> String {
        let (language, subject) = (self.language, self.term(&filter.subject));
        let (is, not) = if filter.negated {
            (language.pick("is not", "不是"), language.pick("not ", "不"))
        } else {
            (language.pick("is", "是"), "")
        };
        match &filter.test {
            Test::Among(values) => {
                let values = self.choices(values.iter().map(|value| self.value(value)));
                say!(language, "{subject} {is} {values}", "{subject}{is}{values}")
            }
            Test::Resembles(pieces) => {
                let pieces = self.choices(pieces.iter().map(|piece| format!("\"{piece}\"")));
                say!(language, "{subject} {is} like {pieces}", "{subject}{not}含{pieces}")
            }
            Test::Bounded(bound, number) => {
                let bound = self.bound(*bound);
                say!(language, "{subject} is {bound} {number}", "{subject}{bound} {number}")
            }
            Test::During(ranges) => {
                self.days(&Days { subject: filter.subject.clone(), ranges: ranges.clone(), negated: filter.negated })
            }
            Test::PartAmong(part, values) => {
                let values = self.choices(values.iter().map(|value| self.part_value(*part, *value)));
                let part = self.part(*part);
                say!(language, "the {part} of {subject} {is} {values}", "{subject}的{part}{is}{values}")
            }
            Test::Missing => say!(language, "{subject} {is} empty", "{subject}{not}为空"),
            Test::Holds if let Term::Call(Op::Exists(tables), _) = &filter.subject => {
                let (tables, a) = (
                    self.list(tables),
                    if filter.negated { language.pick("no", "没有") } else { language.pick("a", "有") },
                );
                say!(language, "there is {a} match in {tables}", "在{tables}中{a}对应记录")
            }
            Test::Holds => say!(language, "{subject} {is} true", "{subject}{not}成立"),
            Test::Against(comparison, other) => {
                let other = self.term(other);
                match bound_of(*comparison).map(|bound| self.bound(bound)) {
                    Some(bound) => say!(language, "{subject} is {bound} {other}", "{subject}{bound}{other}"),
                    None => say!(language, "{subject} {is} the same as {other}", "{subject}{not}等于{other}"),
                }
            }
        }
    }

    pub fn days(&self, days: &Days) -> String {
        let language = self.language;
        let ranges: Vec<String> = days.ranges.iter().map(|range| range.in_words(language)).collect();
        let ranges =
            if ranges.is_empty() { language.pick("no day at all", "零天").to_owned() } else { self.list(&ranges) };
        let ranges = if days.negated { say!(language, "all but {ranges}", "{ranges}以外的时间") } else { ranges };
        if days.subject.fields().next().is_none() {
            return ranges;
        }
        let subject = self.formula(&days.subject);
        say!(language, "{ranges} (by {subject})", "{ranges}（按{subject}）")
    }

    pub fn cut(&self, Cut { count, skipped, order, per_group }: &Cut) -> String {
        let language = self.language;
        let rows = match order.as_ref().map(|order| self.order(order)) {
            _ if *count == u64::MAX => say!(language, "the rows", "记录"),
            Some(order) if *count == 1 => say!(language, "the one with the {order}", "{order}的一条"),
            Some(order) => say!(language, "the {count} with the {order}", "{order}的 {count} 条"),
            None => say!(language, "the first {count}", "前 {count} 条"),
        };
        let rows = if *per_group { say!(language, "{rows} in each group", "每组中{rows}") } else { rows };
        if *skipped == 0 {
            rows
        } else {
            say!(language, "{rows} after the first {skipped}", "跳过前 {skipped} 条之后的{rows}")
        }
    }

    /// What comes first: "highest net revenue".
    pub fn order(&self, order: &Order) -> String {
        let key = self.term(&order.key);
        let key = key.trim_start_matches("the ").trim_start_matches("a ");
        match (order.key.is_temporal(), order.descending) {
            (true, true) => say!(self.language, "latest {key}", "{key}最晚"),
            (true, false) => say!(self.language, "earliest {key}", "{key}最早"),
            (false, true) => say!(self.language, "highest {key}", "{key}最高"),
            (false, false) => say!(self.language, "lowest {key}", "{key}最低"),
        }
    }

    pub fn list(&self, items: &[String]) -> String {
        self.joined(items, self.language.pick(" and ", "和"))
    }

    fn choices(&self, items: impl Iterator<Item = String>) -> String {
        self.joined(&items.collect::<Vec<String>>(), self.language.pick(" or ", "或"))
    }

    fn joined(&self, items: &[String], last_link: &str) -> String {
        let (comma, more) = (self.language.pick(", ", "、"), items.len().saturating_sub(MAX_LISTED));
        match items {
            _ if more > 1 => format!(
                "{}{last_link}{}",
                items[..MAX_LISTED].join(comma),
                say!(self.language, "{more} more", "另外 {more} 项")
            ),
            [first @ .., last] if !first.is_empty() => format!("{}{last_link}{last}", first.join(comma)),
            _ => items.concat(),
        }
    }

    fn operand(&self, term: &Term) -> String {
        let is_compound = matches!(term.bare(), Term::Call(op, _) if symbol(op).is_some())
            && self.defined.metric_of(term, "").is_none();
        if is_compound { format!("({})", self.term(term)) } else { self.term(term) }
    }

    fn measure(&self, measure: &Measure) -> String {
        let language = self.language;
        let of = measure.arguments.first().map(|argument| self.operand(argument)).unwrap_or_default();
        match (
            measure.function,
            measure.distinct,
            self.defined
                .catalog
                .schema
                .table(&measure.counted.thing)
                .map(|table| spoken(&table.name))
                .unwrap_or_default(),
        ) {
            (AggregateFunction::Count, true, _) => say!(language, "the number of different {of}", "不同{of}的个数"),
            (AggregateFunction::Count, _, table) if table.is_empty() => {
                language.pick("the number of rows", "记录数").to_owned()
            }
            (AggregateFunction::Count, _, table) if table.ends_with('s') => {
                say!(language, "the number of {table}", "{table}的记录数")
            }
            (AggregateFunction::Count, _, table) => say!(language, "the number of {table} rows", "{table}的记录数"),
            (function, ..) => {
                let name = self.aggregate(function);
                say!(language, "the {name} of {of}", "{of}的{name}")
            }
        }
    }

    fn aggregate(&self, function: AggregateFunction) -> &'static str {
        let (english, chinese) = match function {
            AggregateFunction::Count => ("count", "个数"),
            AggregateFunction::Sum => ("sum", "合计"),
            AggregateFunction::Average => ("average", "平均值"),
            AggregateFunction::Min => ("minimum", "最小值"),
            AggregateFunction::Max => ("maximum", "最大值"),
            AggregateFunction::Quantile { fraction: 0.5, .. } => ("median", "中位数"),
            AggregateFunction::Quantile { .. } => ("percentile", "分位数"),
            AggregateFunction::Mode => ("commonest value", "众数"),
            AggregateFunction::Join => ("list", "列表"),
            AggregateFunction::StandardDeviation { .. } => ("standard deviation", "标准差"),
            AggregateFunction::Variance { .. } => ("variance", "方差"),
            AggregateFunction::Correlation => ("correlation", "相关系数"),
            AggregateFunction::First
            | AggregateFunction::Last
            | AggregateFunction::ArgMin
            | AggregateFunction::ArgMax => ("chosen value", "所选值"),
            _ => ("statistic", "统计量"),
        };
        self.language.pick(english, chinese)
    }

    fn bound(&self, bound: Bound) -> &'static str {
        match bound {
            Bound::Above => self.language.pick("more than", "大于"),
            Bound::AtLeast => self.language.pick("at least", "不小于"),
            Bound::Below => self.language.pick("less than", "小于"),
            Bound::AtMost => self.language.pick("at most", "不大于"),
            Bound::Exactly => self.language.pick("exactly", "等于"),
        }
    }

    fn part(&self, part: DatePart) -> &'static str {
        let (english, chinese) = match part {
            DatePart::Year | DatePart::IsoYear => ("year", "年份"),
            DatePart::Quarter => ("quarter", "季度"),
            DatePart::Month => ("month", "月份"),
            DatePart::Week | DatePart::YearWeek => ("week", "周次"),
            DatePart::Day | DatePart::DayOfYear => ("day", "日"),
            DatePart::DayOfWeek | DatePart::IsoDayOfWeek => ("weekday", "星期"),
            DatePart::Hour => ("hour", "小时"),
            DatePart::Minute => ("minute", "分钟"),
            DatePart::Second | DatePart::Epoch => ("seconds", "秒数"),
            _ => ("part", "部分"),
        };
        self.language.pick(english, chinese)
    }

    fn part_value(&self, part: DatePart, value: i64) -> String {
        let days = self
            .language
            .pick("Sunday Monday Tuesday Wednesday Thursday Friday Saturday", "周日 周一 周二 周三 周四 周五 周六");
        let day = weekday(part, value).and_then(|day| days.split(' ').nth(day));
        day.map_or_else(|| value.to_string(), str::to_owned)
    }

    fn value(&self, value: &Value) -> String {
        match value {
            Value::Null => self.language.pick("empty", "空").to_owned(),
            Value::Boolean(holds) => holds.to_string(),
            Value::Integer(integer) => integer.to_string(),
            Value::Number(number) => number.to_string(),
            Value::Text(text) => format!("\"{text}\""),
            Value::Date(date) => date.to_string(),
            Value::Timestamp(moment) => moment.to_string().trim_end_matches(" 00:00:00").to_owned(),
            Value::Interval(tieout_catalog::Interval { months: 0, days, micros: 0 }) => {
                say!(self.language, "{days} days", "{days} 天")
            }
            Value::Interval(tieout_catalog::Interval { months, days: 0, micros: 0 }) => {
                say!(self.language, "{months} months", "{months} 个月")
            }
            Value::Interval(_) => self.language.pick("a length of time", "一段时间").to_owned(),
        }
    }
}

/// A name with spaces for underscores, unless it is too cryptic to read as words, as `o_orderdate` is.
pub(crate) fn spoken(name: &str) -> String {
    if name.split('_').any(|word| word.len() == 1) { name.to_owned() } else { name.replace('_', " ") }
}

fn symbol(op: &Op) -> Option<&'static str> {
    match op {
        Op::Scalar(ScalarFunction::Add) => Some("+"),
        Op::Scalar(ScalarFunction::Subtract) => Some("−"),
        Op::Scalar(ScalarFunction::Multiply) => Some("×"),
        Op::Scalar(ScalarFunction::Divide | ScalarFunction::IntegerDivide) => Some("÷"),
        _ => None,
    }
}

fn bound_of(comparison: Comparison) -> Option<Bound> {
    match comparison {
        Comparison::Greater => Some(Bound::Above),
        Comparison::GreaterOrEqual => Some(Bound::AtLeast),
        Comparison::Less => Some(Bound::Below),
        Comparison::LessOrEqual => Some(Bound::AtMost),
        Comparison::Equal | Comparison::NotEqual | Comparison::Same => None,
    }
}

/// The columns and aggregates that a term is made from.
fn inputs(term: &Term) -> Vec<&Term> {
    match term {
        Term::Call(_, operands) => operands.iter().flat_map(inputs).collect(),
        Term::Value(_) => Vec::new(),
        input => vec![input],
    }
}
