//! Between the flat plan and the steps that it stands for.

use super::{Change, End, Expression, MetricPlan, OrderKey, Pipeline, Rank, ShareBase, Step, Threshold, ValueFilter};

impl MetricPlan {
    pub fn steps(&self) -> Pipeline {
        let metric = |name: &String| Expression::Metric(name.clone());
        let named = |name: &String| Expression::NamedFilter(name.clone());
        let period = self.period.clone().map(|period| Expression::During(Expression::Time.into(), period));
        let conditions = (period.into_iter().chain(self.filters.iter().map(ValueFilter::condition)))
            .chain(self.only.iter().map(named))
            .chain(self.except.iter().map(|name| Expression::Not(named(name).into())));
        let mut steps: Vec<Step> = conditions.map(Step::Filter).collect();

        let time =
            self.grain.map(|grain| Expression::Bucket { of: Expression::Time.into(), grain, fiscal: self.fiscal });
        let by = time.iter().cloned().chain(self.by.iter().cloned().map(Expression::Dimension)).collect();
        steps.push(Step::Aggregate { by, measures: self.metrics.iter().map(metric).collect() });
        steps.extend(self.compare.clone().map(Step::Compare));
        let is_filtered = !(self.filters.is_empty() && self.only.is_empty() && self.except.is_empty());
        steps.extend(self.share.then(|| {
            Step::Share(match time {
                _ if self.by.is_empty() && is_filtered => ShareBase::Unfiltered,
                Some(time) if !self.by.is_empty() => ShareBase::Within(vec![time]),
                _ => ShareBase::Total,
            })
        }));
        steps.extend(self.explain.map(Step::Explain));

        for Threshold { metric: name, is, value } in &self.thresholds {
            steps.push(Step::Filter(Expression::Is(metric(name).into(), *is, Expression::Number(*value).into())));
        }
        if let Some(rank) = &self.rank {
            let by = match self.rank_change.filter(|_| self.compare.is_some()) {
                None => metric(&rank.metric),
                Some(Change::Amount) => Expression::Change(metric(&rank.metric).into()),
                Some(Change::Relative) => Expression::Growth(metric(&rank.metric).into()),
            };
            steps.push(Step::Sort(vec![OrderKey { by, descending: rank.end == End::Top }]));
            steps.extend(rank.count.map(|count| Step::Take { count, per: Vec::new(), ties: false }));
        }
        Pipeline { steps }
    }

    fn take_in(&mut self, step: &Step) -> Option<()> {
        match step {
            Step::Filter(condition) => self.take_in_condition(condition)?,
            Step::Aggregate { by, measures } => {
                for key in by {
                    match key {
                        Expression::Bucket { grain, fiscal, .. } => (self.grain, self.fiscal) = (Some(*grain), *fiscal),
                        Expression::Dimension(name) => self.by.push(name.clone()),
                        _ => return None,
                    }
                }
                self.metrics = measures.iter().map(metric_name).collect::<Option<_>>()?;
            }
            Step::Compare(comparison) => self.compare = Some(comparison.clone()),
            Step::Share(_) => self.share = true,
            Step::Explain(movement) => self.explain = Some(*movement),
            Step::Sort(keys) => {
                let OrderKey { by, descending } = keys.first()?;
                let metric;
                (metric, self.rank_change) = match by {
                    Expression::Change(of) => (metric_name(of)?, Some(Change::Amount)),
                    Expression::Growth(of) => (metric_name(of)?, Some(Change::Relative)),
                    _ => (metric_name(by)?, None),
                };
                self.rank = Some(Rank { metric, end: if *descending { End::Top } else { End::Bottom }, count: None });
            }
            Step::Take { count, .. } => self.rank.as_mut()?.count = Some(*count),
            Step::From(_) | Step::Derive(_) | Step::Select(_) => return None,
        }
        Some(())
    }

    fn take_in_condition(&mut self, condition: &Expression) -> Option<()> {
        match condition {
            Expression::During(_, period) => self.period = Some(period.clone()),
            Expression::NamedFilter(name) => self.only.push(name.clone()),
            Expression::Not(inner) if let Expression::NamedFilter(name) = &**inner => self.except.push(name.clone()),
            Expression::Is(of, is, value) if let Expression::Number(value) = **value => {
                self.thresholds.push(Threshold { metric: metric_name(of)?, is: *is, value });
            }
            _ => self.filters.push(ValueFilter::of(condition)?),
        }
        Some(())
    }
}

impl Pipeline {
    /// The flat plan that stands for exactly these steps, if there is one.
    pub fn flat(&self) -> Option<MetricPlan> {
        let mut flat = MetricPlan::default();
        self.steps.iter().try_for_each(|step| flat.take_in(step))?;
        (flat.steps() == *self).then_some(flat)
    }
}

impl ValueFilter {
    pub fn condition(&self) -> Expression {
        let mut condition =
            Expression::OneOf(Expression::Dimension(self.dimension.clone()).into(), self.values.clone());
        if !self.keys.is_empty() {
            let keys = Expression::OneOf(Expression::DimensionKey(self.dimension.clone()).into(), self.keys.clone());
            condition = Expression::All(vec![condition, keys]);
        }
        if self.exclude { Expression::Not(condition.into()) } else { condition }
    }

    /// The filter that says just what the condition does, if there is one.
    pub fn of(condition: &Expression) -> Option<Self> {
        let mut filter = Self { exclude: matches!(condition, Expression::Not(_)), ..Self::default() };
        for part in condition.parts() {
            match part {
                Expression::OneOf(of, values) if let Expression::Dimension(name) = &**of => {
                    (filter.dimension, filter.values) = (name.clone(), values.clone());
                }
                Expression::OneOf(_, keys) => filter.keys = keys.clone(),
                _ => {}
            }
        }
        (filter.condition() == *condition).then_some(filter)
    }
}

fn metric_name(expression: &Expression) -> Option<String> {
    if let Expression::Metric(name) = expression { Some(name.clone()) } else { None }
}

impl From<&MetricPlan> for Pipeline {
    fn from(flat: &MetricPlan) -> Self {
        flat.steps()
    }
}

impl From<&Pipeline> for Pipeline {
    fn from(plan: &Pipeline) -> Self {
        plan.clone()
    }
}
