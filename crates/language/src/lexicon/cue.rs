//! The parts that a language's own words play in a question.

use serde::Deserialize;
use tieout_types::Grain;
use tieout_types::plan::Bound;

/// What a word of the language does in a question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    /// Idle here, though it could be a value elsewhere: "show", "check".
    Filler,
    Stop,
    Article,
    Punctuation,
    /// "did", after which a plain verb speaks of the past.
    Auxiliary,
    /// Says nothing beyond the metric: "get", "make".
    Verb,
    /// Says nothing beyond a metric of sales.
    Trade,
    /// Says nothing beyond a count that is dated by when each one began.
    Joined,
    /// Known words that together mean something which the reader cannot do.
    Beyond,
    Comma,
    And,
    Or,
    But,
    Preposition,
    /// A postposition.
    Place,
    /// Marks what a verb of listing or sorting acts on: 把.
    Object,
    /// Says what sort of thing the value before it is: 上海地区.
    Suffix,
    Of,
    From,
    To,
    With,
    All,
    Both,
    Only,
    HowMany,
    CountAfter,
    HowMuch,
    /// Asks for a figure of any kind.
    Quantity,
    /// Fits only what adds up, while `Overall` fits any metric.
    Total,
    Overall,
    Distinct,
    Average,
    By,
    Each,
    Per,
    Breakdown,
    Separately,
    What,
    Which,
    WhichMany,
    Who,
    List,
    Name,
    /// "kind of"
    Kind,
    MeasureWord,
    Top,
    Bottom,
    Most,
    Least,
    Best,
    Worst,
    /// Picks only among changes.
    Fastest,
    More,
    Less,
    /// "high": a value that is written so counts only beside its dimension's name.
    Degree,
    Sorted,
    SortedBy,
    Descending,
    Ascending,
    BestFirst,
    WorstFirst,
    Not,
    Without,
    /// "no orders"
    No,
    NotAfter,
    Above,
    AtLeast,
    Below,
    AtMost,
    Exactly,
    OrMore,
    OrLess,
    Between,
    Percent,
    Money,
    Share,
    ShareOfTotal,
    /// A share, unless there is a change or a rate for it to speak of.
    InPercent,
    Compare,
    PreviousPeriod,
    PreviousYear,
    Why,
    Drop,
    Rise,
    /// A drop, unless it belongs to "break".
    Down,
    Up,
    Change,
    AllTime,
    Now,
    AtEnd,
    AtEndAfter,
    Vague,
    /// Vague, except of a balance.
    Latest,
    /// "last December"
    Last,
    /// A plain total, unless there are steps for it to run over.
    Cumulative,
    OverTime,
    Fiscal,
    Forecast,
    /// A forecast too, unless other words suggest rows with later dates: "loans that mature next month".
    Future,
    Write,
    Edit,
    EditTo,
    Unrelated,
    FollowUp,
    Also,
    /// "Also" where it opens a request, and a verb of joining elsewhere.
    Add,
    /// Stands for the answer before.
    It,
    /// Stands for the question's own subject.
    They,
    /// Stands for the groups.
    Those,
    Overview,
    How,
    /// "month"
    #[serde(skip)]
    Unit(Grain),
    /// "monthly"
    #[serde(skip)]
    Every(Grain),
    /// "the month before"
    #[serde(skip)]
    Preceding(Grain),
    /// "month over month"
    #[serde(skip)]
    OverPrevious(Grain),
    /// "month end"
    #[serde(skip)]
    End(Grain),
}

impl Cue {
    /// Whether a question means the same without it.
    pub fn is_silent(self) -> bool {
        matches!(self, Self::Filler | Self::Stop | Self::Article | Self::Punctuation | Self::Auxiliary | Self::What)
    }

    pub fn is_preposition(self) -> bool {
        matches!(self, Self::Preposition | Self::Of | Self::From | Self::To | Self::With)
    }

    pub fn is_conjunction(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Comma)
    }

    pub fn is_negation(self) -> bool {
        matches!(self, Self::Not | Self::Without)
    }

    pub fn bound(self) -> Option<Bound> {
        match self {
            Self::Above => Some(Bound::Above),
            Self::AtLeast | Self::OrMore => Some(Bound::AtLeast),
            Self::Below => Some(Bound::Below),
            Self::AtMost | Self::OrLess => Some(Bound::AtMost),
            Self::Exactly => Some(Bound::Exactly),
            _ => None,
        }
    }

    /// Whether it is a full word that the reader may pass over, and so must first look for among the values.
    pub fn may_be_value(self) -> bool {
        use Cue::*;
        matches!(
            self,
            Filler
                | Verb
                | Trade
                | Joined
                | Breakdown
                | List
                | Name
                | Now
                | AllTime
                | Overall
                | Distinct
                | Every(_)
                | OverTime
        )
    }

    /// Whether it means something only in the one pattern that the reader knows it by.
    pub fn is_narrow(self) -> bool {
        use Cue::*;
        matches!(self, Beyond | Suffix | Kind | Fastest | No | InPercent | Last | Cumulative | End(_))
    }

    /// Whether it only ties other words together.
    pub fn is_glue(self) -> bool {
        self.is_silent()
            || self.is_preposition()
            || self.is_conjunction()
            || matches!(self, Self::It | Self::Place | Self::MeasureWord)
    }
}
