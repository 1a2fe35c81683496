//! Takes measures apart into aggregations, each of one table's rows, and the arithmetic over them.

use sqlparser::ast::{Expr, Ident};
use tieout_types::definitions::{Format, Parent};
use tieout_types::names::{phrase, split_column, unquote};
use tieout_types::plan::{Expression, Statistic};
use tieout_types::{Language, Table, message};

use super::columns::column_name;
use super::names::{check_open, columns_named, needs_table, owners};
use super::rows::RowSet;
use super::scalar::{Namespace, Scalar, bind};
use crate::error::{PlanErrorKind, Result};
use crate::model::expression::{self, Additivity};
use crate::model::{BaseMetric, BoundMetric, BoundRule, MetricForm, Model, goes_down};
use crate::tree;

#[derive(Clone)]
pub struct Aggregation<'a> {
    pub name: String,
    pub table: &'a Table,
    pub spec: AggregateSpec,
    /// From the definitions.
    pub condition: Option<&'a str>,
    /// From the plan's `where`.
    pub within: Vec<Expression>,
    pub time: Option<&'a str>,
    pub is_level: bool,
    pub nature: Additivity,
    pub is_count: bool,
    /// It can take each row once where a join repeats rows.
    pub only_counts: bool,
    /// It is of a parent's columns alone, so it takes each parent once.
    pub per_parent: bool,
    /// Those that hold unless the plan lifts them.
    pub rules: Vec<BoundRule<'a>>,
}

#[derive(Clone, PartialEq)]
pub enum AggregateSpec {
    Defined(MetricForm),
    /// A count, statistic or weighted average that the plan spells out.
    Stated(Expression),
}

/// A measure, whose SQL holds a mark for each aggregation.
#[derive(Clone)]
pub struct Formula {
    pub value: Scalar,
    pub nature: Additivity,
    pub uses: Vec<usize>,
    /// In arithmetic, a sum or count without rows is 0.
    pub is_arithmetic: bool,
}

#[derive(Clone)]
pub struct Aggregations<'a> {
    model: &'a Model<'a>,
    language: Language,
    from: Option<&'a Table>,
    /// What the plan splits and filters by, and takes a share of a figure by.
    restrictions: Vec<Expression>,
    within: Vec<Expression>,
    /// The columns that the measure at hand adds up. Orders that its sales leave out are not in its divisor either.
    summed: Vec<(&'a Table, &'a str)>,
    /// The groups have to add up to the change in the very metric that was asked about.
    pub is_explained: bool,
    /// The columns that the rows are given which hold a number.
    pub numeric_fields: Vec<String>,
    pub list: Vec<Aggregation<'a>>,
    /// Each metric for which its `by_line` was taken, with that.
    pub taken_by_line: Vec<(&'a str, &'a str)>,
}

impl<'a> Aggregations<'a> {
    pub fn new(
        model: &'a Model<'a>,
        language: Language,
        from: Option<&'a Table>,
        restrictions: Vec<Expression>,
    ) -> Self {
        Self {
            model,
            language,
            from,
            restrictions,
            within: Vec::new(),
            summed: Vec::new(),
            is_explained: false,
            numeric_fields: Vec::new(),
            list: Vec::new(),
            taken_by_line: Vec::new(),
        }
    }

    pub fn formula(&mut self, measure: &Expression) -> Result<Formula> {
        let mut alone = Self { list: Vec::new(), ..self.clone() };
        bind(&mut alone, measure)?;
        self.summed = alone.list.iter().filter(|it| it.is_sum()).flat_map(|it| self.columns_of(it)).collect();
        let value = bind(self, measure)?;
        let formula = self.with_marks(value);
        if formula.uses.is_empty() { Err(self.misplaced(measure)) } else { Ok(formula) }
    }

    /// The two sides of a ratio or an average, if the parts of each add up to it.
    pub fn quotient(&mut self, measure: &Expression) -> Result<Option<[Formula; 2]>> {
        let of = |statistic, of: &Expression| Expression::Statistic(statistic, of.clone().into());
        let sides = match measure.unnamed() {
            Expression::Metric(name) => {
                let sides = self.metric(name)?.additive_quotient();
                return Ok(sides.map(|sides| {
                    sides.map(|side| {
                        let value = self.defined(&side);
                        self.with_marks(value)
                    })
                }));
            }
            Expression::Divide(top, bottom) => [(**top).clone(), (**bottom).clone()],
            Expression::Statistic(Statistic::Average, value) => {
                [of(Statistic::Sum, value), of(Statistic::Count, value)]
            }
            Expression::Statistic(Statistic::Rate, condition) => {
                let [one, zero] = [1.0, 0.0].map(|number| Expression::Number(number).into());
                let met = Expression::If(condition.clone(), one, zero);
                [of(Statistic::Sum, &met), of(Statistic::Count, &met)]
            }
            _ => return Ok(None),
        };
        let mut tried = self.clone();
        let (Ok(top), Ok(bottom)) = (tried.formula(&sides[0]), tried.formula(&sides[1])) else { return Ok(None) };
        if top.nature.min(bottom.nature) < Additivity::Additive {
            return Ok(None);
        }
        *self = tried;
        Ok(Some([top, bottom]))
    }

    /// The two counts that a rate may be the quotient of. Distinct counts are among them, though they do not add up.
    pub fn counts(&mut self, measure: &Expression, rate: &Formula) -> Option<[Formula; 2]> {
        let sides = match rate.uses[..] {
            [some, all] => [some, all].map(|at| self.with_marks(Scalar::figure(mark_of(at), Format::Integer))),
            _ => self.quotient(measure).ok()??,
        };
        sides[1].uses.iter().all(|&at| self.list[at].is_count).then_some(sides)
    }

    fn with_marks(&self, value: Scalar) -> Formula {
        let mut uses = Vec::new();
        tree::substitute(&mut value.sql.clone(), &mut |node| {
            uses.extend(marked(node).filter(|position| !uses.contains(position)));
            None
        });
        let nature_of = |mark: &str| position_in(mark).map_or(Additivity::Other, |position| self.list[position].nature);
        let nature = expression::nature(&value.sql, &nature_of);
        Formula { nature, uses, is_arithmetic: marked(&value.sql).is_none(), value }
    }

    /// The metric itself, unless it is a parent's and the plan asks about lines.
    fn metric(&mut self, name: &str) -> Result<BoundMetric<'a>> {
        let (model, metric) = (self.model, self.model.measure(name)?);
        let (Some(other), Some(table)) = (&metric.definition.by_line, metric.aggregates().first().map(|it| it.table))
        else {
            return Ok(metric);
        };
        let is_of_line = |(owner, column): (&Table, &str)| match model.route(&table.name, &owner.name, &[]) {
            Ok(Some(route)) => {
                let column = route.first().map_or(column, |&hop| model.link(hop).child_columns[0].as_str());
                model.parent(table).is_some_and(|parent| !parent.has(column))
            }
            _ => false,
        };
        let mut columns = self.restrictions.iter().chain(&self.within).flat_map(|it| columns_named(model, it));
        if self.is_explained || !columns.any(is_of_line) {
            return Ok(metric);
        }
        let other = model.measure(other)?;
        self.taken_by_line.push((metric.name, other.name));
        Ok(other)
    }

    /// Says which rows it is taken over, by the columns that its value is made of.
    fn with_rows(&self, aggregation: Aggregation<'a>) -> Aggregation<'a> {
        let (model, table, columns) = (self.model, aggregation.table, self.columns_of(&aggregation));
        let own = || columns.iter().filter(|(owner, _)| owner.name == table.name);
        let is_of_parent = |parent: &Parent| own().next().is_some() && own().all(|(_, column)| parent.has(column));
        let mut rules = model.rules_for(table, &[&columns[..], &self.summed].concat(), aggregation.is_count);
        let is_signed =
            |rule: &BoundRule| model.rules_for(table, &columns, false).contains(rule) && aggregation.is_sum();
        let is_defined = matches!(aggregation.spec, AggregateSpec::Defined(_));
        let all_rows = is_defined && model.metric(&aggregation.name).is_ok_and(|(_, metric)| metric.all_rows);
        // A running balance has taken in every row, whether or not the row counts.
        if matches!(&aggregation.spec, AggregateSpec::Defined(MetricForm::Rows(sql)) if expression::is_one_row(sql)) {
            rules.retain(|rule| !rule.rule.of.is_empty());
        }
        rules.retain(|rule| !all_rows && (!rule.subtracts || is_signed(rule)));
        Aggregation { per_parent: model.parent(table).is_some_and(is_of_parent), rules, ..aggregation }
    }

    fn columns_of(&self, Aggregation { table, spec, .. }: &Aggregation<'a>) -> Vec<(&'a Table, &'a str)> {
        match spec {
            AggregateSpec::Stated(measure) => columns_named(self.model, measure),
            AggregateSpec::Defined(MetricForm::Rows(sql) | MetricForm::Groups { having: sql, .. }) => self
                .model
                .columns_in(table, &sql.to_string())
                .into_iter()
                .map(|it| (*table, it.name.as_str()))
                .collect(),
        }
    }

    fn mark(&mut self, new: Aggregation<'a>) -> Expr {
        let new = self.with_rows(new);
        let is_it = |it: &Aggregation<'a>| {
            (&it.name, &it.spec, &it.within, &it.rules) == (&new.name, &new.spec, &new.within, &new.rules)
        };
        let position = self.list.iter().position(is_it).unwrap_or(self.list.len());
        if position == self.list.len() {
            self.list.push(new);
        }
        mark_of(position)
    }

    fn aggregation(&self, metric: &BaseMetric<'a>) -> Aggregation<'a> {
        Aggregation {
            name: metric.name.into(),
            table: metric.table,
            spec: AggregateSpec::Defined(metric.form.clone()),
            condition: metric.condition,
            within: self.within.clone(),
            time: metric.time,
            is_level: metric.is_level,
            nature: metric.nature,
            is_count: metric.is_count(),
            only_counts: metric.only_counts(),
            per_parent: false,
            rules: Vec::new(),
        }
    }

    fn defined(&mut self, metric: &BoundMetric<'a>) -> Scalar {
        let mut sql = metric.sql(&mut |aggregate: &BaseMetric<'a>| self.mark(self.aggregation(aggregate)));
        if metric.as_aggregate().is_none() && marked(&sql).is_some() {
            sql = Expr::Nested(sql.into());
        }
        let adds_up = metric.nature == Additivity::Additive;
        Scalar { data_type: None, adds_up, ..Scalar::figure(sql, metric.format()) }
    }

    /// A statistic of what a metric adds up, on the rows that it adds: the largest payout. None if it is no plain sum.
    fn of_summands(&mut self, statistic: Statistic, name: &str) -> Option<Result<Scalar>> {
        let metric = self.metric(name).ok()?;
        let base = metric.as_aggregate().filter(|it| !it.is_level && statistic != Statistic::Rate)?;
        let MetricForm::Rows(sql) = &base.form else { return None };
        let summand =
            expression::call(sql).filter(|it| it.name == "sum" && !it.distinct && it.filter.is_none())?.argument?;
        let is_count = matches!(statistic, Statistic::Count | Statistic::CountDistinct);
        let sql = super::statistic::applied(statistic, summand);
        let mark = self.mark(Aggregation {
            nature: expression::nature(&sql, &|_| Additivity::Other),
            spec: AggregateSpec::Defined(MetricForm::Rows(sql)),
            is_count,
            only_counts: is_count,
            ..self.aggregation(base)
        });
        let value = super::statistic::result(statistic, &Scalar::figure(mark.clone(), metric.format()), mark);
        Some(check_open(self.model).and_then(|()| self.check_only_by(&metric)).map(|()| value))
    }

    fn stated(&mut self, measure: &Expression) -> Result<Scalar> {
        check_open(self.model)?;
        let table = self.table_of(measure)?;
        let (nature, is_count) = match measure {
            Expression::Count(_) | Expression::Statistic(Statistic::Count, _) => (Additivity::Additive, true),
            Expression::Statistic(Statistic::CountDistinct, _) => (Additivity::Tally, true),
            Expression::Statistic(Statistic::Sum, _) => (Additivity::Additive, false),
            _ => (Additivity::Other, false),
        };
        let summed = match measure {
            Expression::Statistic(Statistic::Sum, of) | Expression::WeightedAverage(_, of) => of.parts(),
            _ => Vec::new(),
        };
        let level = summed.into_iter().find_map(|part| match part {
            Expression::Column(name) => self.model.level_of(table, &split_column(name).1),
            _ => None,
        });
        // Not even one day's running balances add up.
        if let Some(level) = &level
            && matches!(measure, Expression::Statistic(Statistic::Sum, of) if matches!(**of, Expression::Column(_)))
            && matches!(&level.form, MetricForm::Rows(sql) if expression::is_one_row(sql))
        {
            let metric = self.model.measure(level.name)?;
            return Ok(self.defined(&metric));
        }
        let aggregation = Aggregation {
            name: column_name(measure),
            table,
            spec: AggregateSpec::Stated(measure.clone()),
            condition: None,
            within: self.within.clone(),
            time: level.as_ref().map_or(self.model.time(table), |level| level.time),
            is_level: level.is_some(),
            nature,
            is_count,
            only_counts: is_count,
            per_parent: false,
            rules: Vec::new(),
        };
        let mut value = RowSet::preview(self.model, self.language, &aggregation, measure)?;
        if let Expression::Statistic(Statistic::Min | Statistic::Max, of) = measure
            && matches!(&**of, Expression::Field(name) if self.numeric_fields.contains(name))
        {
            value = Scalar::figure(value.sql, Format::Number);
        }
        Ok(Scalar { sql: self.mark(aggregation), ..value })
    }

    /// The one whose rows each have one value of every name in the measure.
    fn table_of(&self, measure: &Expression) -> Result<&'a Table> {
        if let Expression::Count(table) = measure {
            return self.model.table(&unquote(table));
        }
        let owners = owners(self.model, measure)?;
        let is_own = |part: &&Expression| matches!(part, Expression::Field(_) | Expression::Time);
        if owners.is_empty() || measure.parts().iter().any(is_own) {
            return self.from.ok_or_else(needs_table);
        }
        let reaches_all = |table: &&Table| {
            let mut routes = owners.iter().map(|other| self.model.route(&table.name, &other.table.name, other.via));
            routes.all(|route| matches!(route, Ok(Some(route)) if !goes_down(&route)))
        };
        let found = owners.iter().map(|owner| owner.table).chain(self.from).find(reaches_all);
        found.ok_or_else(|| PlanErrorKind::Impossible.because(message!("plan.no_common_rows")))
    }

    fn check_only_by(&self, metric: &BoundMetric) -> Result<()> {
        let Some(allowed) = &metric.definition.only_by else { return Ok(()) };
        let allowed: Vec<_> = allowed.iter().filter_map(|name| self.model.attribute(name).ok()).collect();
        // A named filter is fine on the metric's own rows, or on the table of a dimension that it may be split by.
        let mut tables: Vec<_> = allowed.iter().map(|dimension| &dimension.table.name).collect();
        tables.extend(metric.aggregates().iter().map(|aggregate| &aggregate.table.name));
        let mut used = self.restrictions.iter().chain(&self.within).flat_map(Expression::parts);
        let barred = used.find(|part| match part {
            Expression::Dimension(name) | Expression::DimensionKey(name) => allowed.iter().all(|it| it.name != name),
            Expression::NamedFilter(_) => owners(self.model, part).is_ok_and(|it| !tables.contains(&&it[0].table.name)),
            Expression::Column(_) | Expression::Related(..) => true,
            _ => false,
        });
        let Some(barred) = barred else { return Ok(()) };
        let barred = owners(self.model, barred)?.remove(0).name;
        let allowed = allowed.iter().map(|dimension| tieout_types::Message::verbatim(phrase(dimension.name)));
        let allowed = tieout_types::Argument::list(allowed.chain([message!("semantic.time")]));
        let name = phrase(metric.name);
        Err(PlanErrorKind::Impossible.because(message!("semantic.definitions_do_not_let", name, barred, allowed)))
    }
}

impl Namespace for Aggregations<'_> {
    fn context(&self) -> (&Model<'_>, Language) {
        (self.model, self.language)
    }

    fn resolve(&mut self, expression: &Expression) -> Result<Option<Scalar>> {
        Ok(Some(match expression {
            Expression::Metric(name) => {
                let metric = self.metric(name)?;
                metric.family().into_iter().try_for_each(|member| self.check_only_by(member))?;
                self.defined(&metric)
            }
            Expression::Statistic(statistic, of) if let Expression::Metric(name) = &**of => {
                self.of_summands(*statistic, name).ok_or_else(|| self.misplaced(of))??
            }
            Expression::Count(_)
            | Expression::Statistic(..)
            | Expression::WeightedAverage(..)
            | Expression::Correlation(..) => self.stated(expression)?,
            Expression::Where(measure, condition) => {
                self.within.push((**condition).clone());
                let value = bind(self, measure);
                self.within.pop();
                value?
            }
            _ => return Ok(None),
        }))
    }
}

impl Formula {
    /// Given the SQL of each aggregation, by its position.
    pub fn sql(&self, aggregation: &mut dyn FnMut(usize) -> Expr) -> Expr {
        let mut sql = expression::unnested(&self.value.sql).clone();
        tree::substitute(&mut sql, &mut |node| marked(node).map(&mut *aggregation));
        sql
    }
}

impl Aggregation<'_> {
    pub fn shares_rows_with(&self, other: &Self) -> bool {
        let counts_groups = |it: &Self| matches!(it.spec, AggregateSpec::Defined(MetricForm::Groups { .. }));
        (self.spec == other.spec || !counts_groups(self) && !counts_groups(other))
            && (&self.table.name, self.condition, &self.within) == (&other.table.name, other.condition, &other.within)
            && (self.time, self.is_level) == (other.time, other.is_level)
            && (self.per_parent, &self.rules) == (other.per_parent, &other.rules)
    }

    pub fn is_sum(&self) -> bool {
        self.nature == Additivity::Additive && !self.is_count
    }

    /// Whether it is a figure that a parent on several lines would distort. A rate is then taken of the lines.
    pub fn needs_each_parent_once(&self) -> bool {
        use Statistic::{Max, Min, Rate};
        let is_unmoved = match &self.spec {
            AggregateSpec::Stated(measure) => matches!(measure, Expression::Statistic(Min | Max | Rate, _)),
            AggregateSpec::Defined(MetricForm::Rows(sql)) => expression::aggregates_only_with(sql, &["min", "max"]),
            AggregateSpec::Defined(MetricForm::Groups { .. }) => true,
        };
        self.per_parent && !is_unmoved && !(self.is_count && self.nature == Additivity::Tally)
    }
}

fn mark_of(position: usize) -> Expr {
    Expr::Identifier(Ident::new(format!("#{position}")))
}

fn marked(node: &Expr) -> Option<usize> {
    if let Expr::Identifier(mark) = node { position_in(&mark.value) } else { None }
}

fn position_in(mark: &str) -> Option<usize> {
    mark.strip_prefix('#')?.parse().ok()
}
