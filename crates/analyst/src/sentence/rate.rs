//! A lone rate is said with the two counts that it comes from.

use tieout_types::definitions::Format;
use tieout_types::plan::{Expression, Statistic, Step};
use tieout_types::{DisplayRole, Failure, Finding, Pipeline, Query, Sentence, SentencePart, message};

use super::{COUNT, Writer};
use crate::analyst::Answering;

impl Answering<'_> {
    /// `None` for any other result.
    pub async fn rate_with_counts(&self, finding: &Finding) -> Result<Option<Sentence>, Failure> {
        let counting = finding.plan.as_ref().and_then(counting).filter(|_| !finding.is_empty());
        let Some(Ok(compiled)) = counting.map(|plan| self.compile(&plan)) else { return Ok(None) };
        let counts = self.worker.query(Query::unaudited(compiled.sql, 1)).await?.rows;
        let counts: Vec<f64> = counts.rows.iter().flatten().filter_map(|cell| cell.as_f64()).collect();
        let mut writer = Writer::new(finding, self.language);
        let (&[some, all], Some(rate)) = (counts.as_slice(), writer.number(0, 0)) else { return Ok(None) };
        if (some / all - rate).abs() > tieout_messages::NOISE {
            return Ok(None);
        }
        let counts = [some, all].map(|count| writer.figure(count, COUNT));
        writer.rate(0, counts);
        Ok(Some(writer.finish()))
    }
}

impl Writer<'_> {
    /// Whether the figures of the one row are a rate and the two counts that it is the quotient of.
    pub(super) fn is_rate_with_counts(&self, figures: &[usize]) -> bool {
        let &[rate, some, all] = figures else { return false };
        let roles = [rate, some, all].map(|column| self.finding.columns[column].role);
        let [Some(rate), Some(some), Some(all)] = [rate, some, all].map(|column| self.number(0, column)) else {
            return false;
        };
        roles == [DisplayRole::Measure(Format::Percent), COUNT, COUNT]
            && (some / all - rate).abs() <= tieout_messages::NOISE
    }

    pub(super) fn rate(&mut self, column: usize, [some, all]: [SentencePart; 2]) {
        self.label(column).say(message!("sentence.came_to")).cell(0, column).say(message!("sentence.open"));
        self.pieces.push(some);
        self.say(message!("sentence.out_of")).pieces.push(all);
        self.say(message!("sentence.close"));
    }
}

/// The same plan, giving how many meet the rate's condition and how many there are.
fn counting(plan: &Pipeline) -> Option<Pipeline> {
    let (Step::Aggregate { by, measures }, before) = plan.steps.split_last()? else { return None };
    let ([], [measure]) = (by.as_slice(), measures.as_slice()) else { return None };
    let Expression::Statistic(Statistic::Rate, condition) = measure.unnamed() else { return None };
    let met = Expression::If(condition.clone(), Expression::Number(1.0).into(), Expression::Number(0.0).into());
    let measures = [Statistic::Sum, Statistic::Count].map(|count| Expression::Statistic(count, met.clone().into()));
    Some(Pipeline { steps: [before, &[Step::Aggregate { by: Vec::new(), measures: measures.into() }]].concat() })
}
