//! Classes of words that have no part of their own in a question, and tell something about the words beside them.

use serde::Deserialize;

/// What a word in a definition's name suggests about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hint {
    /// More of it is better, unless it is also `Unwelcome`.
    Welcome,
    Unwelcome,
    Trading,
    Origin,
    Destination,
    Counting,
    /// In a question: it picks by each thing's size, not by how many there are.
    Sizing,
    Joining,
    /// Its values are years.
    Vintage,
    Income,
    Profit,
    /// Money that one side owes the other.
    Charge,
    /// Its values are kinds of things.
    Classifying,
    /// Something that is used up.
    Stocked,
    /// Money that has arrived, as against money that was earned.
    Cash,
    /// What goods are counted in.
    Pieces,
    /// In a question: a verb that is said of `Income`.
    Booking,
    /// In a question: a verb that is said of a `Charge`.
    Paying,
    /// In a question: a verb that is said of those who join.
    Gaining,
    /// In a question: what comes after "most", where "by" then says what is meant.
    Praising,
    /// In a question: a verb for whatever makes a row, in any of its forms.
    Doing,
    /// In a question: the same, except beside a count of rows, of which it may pick some: "claims covered".
    Amassing,
    /// In a question: like `Doing`, if the question says when.
    Starting,
    /// In a question: a verb that only leads up to a value, as "marked" does in "marked urgent".
    Labelling,
    /// In a question: a status that rows pass through on a day of its own.
    Stage,
    /// In a question: idle beside a sum of money.
    Worth,
    /// In a question: idle after a count.
    Volume,
    /// In a question: idle after any metric.
    Result,
    /// In a question: idle beside what is `Stocked`.
    Remaining,
    /// In a question: those who join, whatever their table is called.
    People,
    /// What "how much" stands for in a name such as "amount lent".
    Sums,
    /// In a question: an article that points back at the subject.
    Owning,
    /// In a question: a period that is said to be unfinished.
    ToDate,
    /// In a question: a change that is upward.
    Growing,
    /// In a question: a change as a fraction of where it began.
    Relative,
    /// In a question: a verb that is said of `Cash`.
    Cashing,
    /// In a question: a verb for what is added to a balance.
    Flowing,
    /// In a question: a total that is said to be added up.
    Summing,
    /// In a question: after a change, it leads to the period that the change is measured from.
    Baseline,
    /// In a question: it picks one out of a plural, as "which of" does.
    OneOf,
    /// In a question: a word that agrees with a plural.
    Several,
    /// In a question: it opens or closes one that is answered by yes or no.
    Polar,
    /// In a question: it says that something holds of every group.
    Universal,
    /// In a question: it picks the best, or the first in time.
    Ordinal,
    /// In a question: it picks by something other than the usual metric, unless one is named.
    Unmeasured,
    /// In a question: it adds several figures into one.
    Merging,
    /// In a question: what follows it is only an example.
    Resembling,
    /// In a follow-up: it stands for the very members that were shown.
    Pointing,
    /// At the end of a follow-up: it stands for the place or the time before.
    Situating,
    /// In a follow-up: what it names comes on top of what was there.
    Adding,
    /// In a follow-up: what it names takes the place of something.
    Replacing,
    /// In a follow-up: it asks about the whole business.
    Widening,
    /// `Joining` that is said only of people, who stay on afterwards.
    Enlisting,
    /// In a question: the sign or name of a currency.
    Dollar,
    Euro,
    Pound,
}
