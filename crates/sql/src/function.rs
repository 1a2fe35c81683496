//! The operations that the engine implements, with DuckDB's meaning. Every SQL function is written in these.
//!
//! In the signatures `int`, `num`, `text`, `date`, `ts` and `span` (an interval) are exact types, and `N` is `int`
//! or `num`, the same throughout. A NULL argument gives NULL unless a variant says otherwise.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ScalarFunction {
    /// `(N, N) → N`, `(date, int) → date`, `(ts, span) → ts`, `(span, span) → span`. Overflow is an error.
    Add,
    /// As `Add`, and `(date, date) → int`, `(ts, ts) → span`.
    Subtract,
    /// `(N, N) → N`, `(span, N) → span`
    Multiply,
    /// `(num, num) → num`, `(span, num) → span`; NULL for a zero divisor, as in the next two.
    Divide,
    /// `(int, int) → int`, toward zero.
    IntegerDivide,
    /// `(N, N) → N`, with the sign of the dividend.
    Remainder,
    /// `(N) → N`, `(span) → span`
    Negate,
    /// `(N) → N`
    Abs,
    /// `(N) → int`
    Sign,
    /// `(N, int) → N`, halves away from zero.
    Round,
    /// As `Round`, for a value that is a DECIMAL in DuckDB: 2.675 is a half, though its nearest double is below that.
    RoundDecimal,
    /// `(N, int) → N`, halves to even.
    RoundEven,
    /// `(N, int) → N`
    Truncate,
    /// `(num, int, int) → num`: a cast to DECIMAL(precision, scale); a value too wide is an error.
    ToDecimal,
    /// `(num) → num`
    Math(Math),
    /// `(num, num) → num`
    Power,
    /// `(num, num) → num`
    Atan2,

    /// Any number of one type: the first that is not NULL. Later ones must not fail where they are not needed.
    Coalesce,
    /// Any number of one type; NULLs are skipped.
    Greatest,
    /// As `Greatest`.
    Least,

    /// `(text, ...) → text`: the `||` operator.
    Concat,
    /// `(separator, text, ...) → text`; NULLs after the separator are skipped.
    ConcatSeparated,
    /// `(text) → int`, in characters.
    Length,
    /// `(text) → int`
    ByteLength,
    /// `(text) → text`
    Lower,
    /// `(text) → text`
    Upper,
    /// `(text) → text`
    Initcap,
    /// `(text) → text`
    Reverse,
    /// `(text) → text`
    StripAccents,
    /// `(text, characters) → text`
    Trim { start: bool, end: bool },
    /// `(text, int[, int]) → text`
    Substring,
    /// `(text, int) → text`
    Left,
    /// `(text, int) → text`
    Right,
    /// `(text, int, text) → text`
    PadLeft,
    /// `(text, int, text) → text`
    PadRight,
    /// `(text, int) → text`
    Repeat,
    /// `(text, from, to) → text`
    Replace,
    /// `(text, from, to) → text`
    Translate,
    /// `(text, separator, int) → text`
    SplitPart,
    /// `(text, needle) → int`: from 1, and 0 if absent.
    Position,
    /// `(text, needle) → bool`
    Contains,
    /// `(text, needle) → bool`
    StartsWith,
    /// `(text, needle) → bool`
    EndsWith,
    /// `(text) → int`: the first code point.
    CodePoint,
    /// `(int) → text`
    Character,
    /// `(num) → text` with exactly this many decimals and, if `grouped`, commas between thousands.
    FixedPoint { decimals: u8, grouped: bool },
    /// `(text, text) → int`
    Levenshtein,
    /// `(text, pattern) → bool`
    Like { ignore_case: bool, escape: Option<char> },
    /// `(text, pattern) → bool`, anywhere in the text. Options are folded into the pattern, as in the next two.
    RegexMatches,
    /// `(text, pattern, group) → text`
    RegexExtract,
    /// `(text, pattern, replacement) → text`
    RegexReplace { all: bool },

    /// `(date | ts | span) → int`, but `num` for `Epoch`.
    Extract(DatePart),
    /// `(ts) → ts`
    TruncateTime(DatePart),
    /// `(start ts, end ts) → int`: DuckDB's `date_diff`.
    BoundariesBetween(DatePart),
    /// `(start ts, end ts) → int`: DuckDB's `date_sub`.
    WholePartsBetween(DatePart),
    /// `(ts, ts) → span`
    Age,
    /// `(date) → date`
    LastDay,
    /// `(int, int, int) → date`
    MakeDate,
    /// `(num) → ts`
    FromEpochSeconds,
    /// `(span, ts) → ts`
    TimeBucket,
    /// `(ts, format) → text`. The format is a literal in DuckDB's strftime notation, as in the next.
    FormatTime,
    /// `(text, format) → ts`
    ParseTime { lenient: bool },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Math {
    Floor,
    Ceiling,
    Sqrt,
    Cbrt,
    Exp,
    Ln,
    Log2,
    Log10,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DatePart {
    Millennium,
    Century,
    Decade,
    Year,
    IsoYear,
    Quarter,
    Month,
    Week,
    YearWeek,
    Day,
    DayOfWeek,
    IsoDayOfWeek,
    DayOfYear,
    Hour,
    Minute,
    Second,
    Millisecond,
    Microsecond,
    Epoch,
}

/// Rows with a NULL argument are skipped, and no rows give NULL, unless a variant says otherwise.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AggregateFunction {
    /// `() → int` for `*`, or `(any) → int`; 0 for no rows.
    Count,
    /// `(N) → N`, `(span) → span`. Overflow is an error.
    Sum,
    /// `(num) → num`, `(span) → span`, `(ts) → ts`
    Average,
    /// `(num) → num`
    Product,
    /// `(any) → the same`; on booleans, `bool_and`.
    Min,
    /// `(any) → the same`; on booleans, `bool_or`.
    Max,
    /// `(any) → the same`, NULL too. `any_value` is this with a filter.
    First,
    /// As `First`.
    Last,
    /// `(value, key) → value`
    ArgMin,
    /// `(value, key) → value`
    ArgMax,
    /// `(any) → the same`
    Mode,
    /// `(text, separator literal) → text`
    Join,
    /// Continuous: `(num | ts | span) → the same`. Discrete: `(any) → the same`.
    Quantile { fraction: f64, discrete: bool, descending: bool },
    /// `(num) → num`
    Variance { sample: bool },
    /// `(num) → num`
    StandardDeviation { sample: bool },
    /// `(num) → num`
    Skewness,
    /// `(num) → num`
    Kurtosis,
    /// `(y num, x num) → num`
    Covariance { sample: bool },
    /// `(y num, x num) → num`
    Correlation,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum WindowFunction {
    Aggregate(AggregateFunction),
    RowNumber,
    Rank,
    DenseRank,
    PercentRank,
    CumulativeDistribution,
    /// `(int)`
    Ntile,
    /// `(value, offset int, default)`
    Lag,
    /// As `Lag`.
    Lead,
    /// `(value)`
    FirstValue,
    /// `(value)`
    LastValue,
    /// `(value, int)`
    NthValue,
}
