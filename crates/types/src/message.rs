//! Something to tell the user, as data. `tieout_messages` words it, in whichever language is wanted by then.

use std::borrow::Cow;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

/// `message!("import.open_quote", line, file = name)`: a code of the catalogue, and its arguments by name.
#[macro_export]
macro_rules! message {
    ($code:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::Message::new($code)$(.with(stringify!($name), &$crate::message!(@value $name $($value)?)))*
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Message {
    pub code: Cow<'static, str>,
    pub arguments: Vec<(Cow<'static, str>, Argument)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Argument {
    /// A name, a cell or a figure: the same in every language.
    Text(String),
    Message(Message),
    List(Vec<Argument>),
}

impl Message {
    pub fn new(code: &'static str) -> Self {
        Self { code: code.into(), arguments: Vec::new() }
    }

    pub fn with(mut self, name: &'static str, value: &dyn ToArgument) -> Self {
        self.arguments.push((name.into(), value.to_argument()));
        self
    }

    /// Words that are not Tieout's, such as a provider's or a browser's.
    pub fn verbatim(text: impl Display) -> Self {
        message!("common.verbatim", text)
    }

    /// This sentence, then that one.
    pub fn followed_by(self, next: Self) -> Self {
        message!("common.two_sentences", first = self, next)
    }
}

impl Argument {
    pub fn list<T: ToArgument>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(|item| item.to_argument()).collect())
    }
}

pub trait ToArgument {
    fn to_argument(&self) -> Argument;
}

impl<T: Display> ToArgument for T {
    fn to_argument(&self) -> Argument {
        Argument::Text(self.to_string())
    }
}

impl ToArgument for Message {
    fn to_argument(&self) -> Argument {
        Argument::Message(self.clone())
    }
}

impl ToArgument for Argument {
    fn to_argument(&self) -> Argument {
        self.clone()
    }
}
