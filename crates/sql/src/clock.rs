//! Times of day. They have no type of their own: a file's are text, and so is the result of `CAST(x AS TIME)`.

use tieout_types::DataType::{Text, Timestamp};

use crate::coerce::cast;
use crate::function::ScalarFunction::{Coalesce, Concat, FormatTime, ParseTime};
use crate::refusal::Result;
use crate::{Expr, ExprKind, fold, literal};

/// Text in this form sorts as times do.
const CLOCK: &str = "%H:%M:%S";
const EXACT_CLOCK: &str = "%H:%M:%S.%f";
const SPELLINGS: [&str; 5] = [CLOCK, "%H:%M", EXACT_CLOCK, "%I:%M %p", "%I:%M:%S %p"];

/// `CAST(expr AS TIME)`
pub(crate) fn time_of_day(expr: Expr) -> Result<Expr> {
    Ok(Expr::call(FormatTime, vec![timestamp(expr)?, Expr::text(CLOCK)], Text))
}

pub(crate) fn is_time_of_day(expr: &Expr) -> bool {
    let ExprKind::Call { function: FormatTime, arguments } = &expr.kind else { return false };
    arguments[1].as_text() == Some(CLOCK)
}

/// Where only a time makes sense, text from a file is taken for one, and a cell that is none fails the query.
pub(crate) fn may_be_time(expr: &Expr) -> bool {
    expr.data_type == Text && expr.as_text().is_none_or(is_written_time)
}

/// A timestamp with this time of day.
pub(crate) fn timestamp(expr: Expr) -> Result<Expr> {
    let is_time = expr.data_type == Text && expr.as_text().is_none_or(|text| literal::time(text).is_some());
    cast(if is_time { fold::call(Concat, vec![Expr::text("1970-01-01 "), expr], Text) } else { expr }, Timestamp)
}

/// As in `opens >= '9:00'`, which as text would leave out `10:00:00`.
pub(crate) fn compares_text_with_times(exprs: &[Expr]) -> bool {
    let literals = exprs.iter().filter(|expr| expr.as_text().is_some()).count();
    exprs.iter().all(may_be_time) && (1..exprs.len()).contains(&literals)
}

/// One spelling for each time, and any other text as it is.
pub(crate) fn time_or_text(expr: Expr) -> Expr {
    let read = |format| Expr::call(ParseTime { lenient: true }, vec![expr.clone(), Expr::text(format)], Timestamp);
    let moment = Expr::call(Coalesce, SPELLINGS.map(read).into(), Timestamp);
    Expr::call(Coalesce, vec![Expr::call(FormatTime, vec![moment, Expr::text(EXACT_CLOCK)], Text), expr], Text)
}

/// What `time_or_text` was given.
pub fn as_written(expr: &Expr) -> Option<&Expr> {
    let ExprKind::Call { function: Coalesce, arguments } = &expr.kind else { return None };
    let [Expr { kind: ExprKind::Call { function: FormatTime, arguments }, .. }, written] = &arguments[..] else {
        return None;
    };
    (arguments[1].as_text() == Some(EXACT_CLOCK)).then_some(written)
}

/// With two digits of minutes, unlike the ratio `16:9`.
fn is_written_time(text: &str) -> bool {
    text.split(':').nth(1).is_some_and(|minutes| minutes.trim_end().len() == 2) && literal::time(text).is_some()
}
