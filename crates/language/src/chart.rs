//! Every way in which a stretch of a question can be taken, and the cheapest ways through all of it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::rc::Rc;

use tieout_types::Period;
use tieout_types::period::period_at;
use tieout_types::plan::Expression;
use tieout_types::profile::ColumnRole;
use tieout_types::words::{Token, TokenKind, number_at, tokenize};

use crate::dictionary::{DICTIONARY, Paraphrase, key};
use crate::referent::{Referent, ReferentKind};
use crate::vocabulary::{ASSUMED, Term, Vocabulary, is_content, value_key};

const LONGEST_PHRASE: usize = 9;
/// Each phrase costs this, so that longer ones are preferred.
const PHRASE: u32 = 30;
/// More than a name costs, unless the name is only a guess.
const IDLE: u32 = 18;
const LACKS_NOTHING: u32 = 6;
const SLIP: u32 = 30;
const QUOTED: u32 = 130;
const UNKNOWN: u32 = 400;

#[derive(Debug, Clone, PartialEq)]
pub enum Sense {
    /// A word of the language, which its classes describe.
    Word,
    Name(Rc<Referent>),
    /// A column, and its values as the data writes them.
    Values(Rc<Referent>, Vec<String>),
    Number(f64),
    Period(Period),
    /// In quotes.
    Text(String),
    Unknown,
}

#[derive(Debug, Clone)]
pub struct Phrase {
    pub tokens: Range<usize>,
    pub sense: Sense,
    pub classes: Vec<&'static str>,
    /// How far-fetched it is.
    pub cost: u32,
    /// The user has to confirm it.
    pub is_assumed: bool,
}

pub struct Chart<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    /// By their first token.
    phrases: Vec<Vec<Rc<Phrase>>>,
}

impl<'a> Chart<'a> {
    pub fn new(text: &'a str, vocabulary: &Vocabulary) -> Self {
        let tokens = tokenize(text);
        let mut chart = Self { text, phrases: vec![Vec::new(); tokens.len()], tokens };
        let terms: Vec<Term> = chart.tokens.iter().map(|token| Term::of(&token.text)).collect();
        (0..terms.len()).for_each(|start| chart.fill(start, &terms, vocabulary));
        chart.mend_slips(&terms, vocabulary);
        // "At least" is never "at" and "least".
        let is_fixed = |it: &&Rc<Phrase>| {
            ["bound", "or_more", "selling", "splitting", "beyond", "kind_of", "joining"]
                .iter()
                .any(|class| it.classes.contains(class))
        };
        for tokens in chart.phrases.iter().flatten().filter(is_fixed).map(|it| it.tokens.clone()).collect::<Vec<_>>() {
            let is_inside = |it: &Phrase| it.tokens.start > tokens.start || it.tokens.end < tokens.end;
            chart.phrases[tokens.clone()].iter_mut().for_each(|own| {
                own.retain(|it| !is_inside(it) || it.tokens.end > tokens.end && it.cost < LACKS_NOTHING)
            });
        }
        chart
    }

    /// Of the columns that hold a value, keeps the likeliest. One that `is_in_use` is the likeliest.
    pub fn settle_values(&mut self, is_in_use: impl Fn(&Referent) -> bool) {
        let rank = |it: &Phrase| {
            if let Sense::Values(referent, _) = &it.sense { Some((!is_in_use(referent), it.cost)) } else { None }
        };
        for own in &mut self.phrases {
            let all = own.clone();
            let is_value = |tokens: &Range<usize>| {
                all.iter().any(|it| it.tokens == *tokens && rank(it).is_some_and(|(_, cost)| cost < 12))
            };
            own.retain(|it| !(it.is_assumed && matches!(it.sense, Sense::Name(_)) && is_value(&it.tokens)));
            own.retain(|it| {
                rank(it).is_none_or(|own| {
                    all.iter()
                        .filter(|other| other.tokens == it.tokens)
                        .filter_map(|it| rank(it))
                        .all(|other| own <= other)
                })
            });
        }
    }

    pub fn span(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end
    }

    pub fn written(&self, tokens: &Range<usize>) -> &'a str {
        &self.text[self.span(tokens)]
    }

    pub fn key(&self, tokens: &Range<usize>) -> String {
        key(&self.tokens[tokens.clone()])
    }

    /// All the senses of just these tokens.
    pub fn senses(&self, tokens: &Range<usize>) -> impl Iterator<Item = &Rc<Phrase>> {
        let end = tokens.end;
        self.phrases[tokens.start].iter().filter(move |phrase| phrase.tokens.end == end)
    }

    /// The cheapest ways through the question, each with its cost. None has more unknown words than the first.
    pub fn paths(&self, most: usize) -> Vec<(u32, Vec<Rc<Phrase>>)> {
        let count = self.tokens.len();
        let mut phrases = self.phrases.clone();
        for (start, own) in
            phrases.iter_mut().enumerate().filter(|(at, own)| own.iter().all(|it| it.tokens.end > at + 1))
        {
            let (tokens, classes) = (start..start + 1, vec!["unknown"]);
            own.push(Phrase { tokens, sense: Sense::Unknown, classes, cost: UNKNOWN, is_assumed: false }.into());
        }
        let mut rest = vec![0; count + 1];
        for start in (0..count).rev() {
            rest[start] = phrases[start].iter().map(|it| PHRASE + it.cost + rest[it.tokens.end]).min().unwrap_or(0);
        }
        // Among equals the one that is furthest on goes first, so that ties do not multiply.
        let mut queue = BinaryHeap::from([(Reverse(rest[0]), 0, Reverse(Vec::<usize>::new()))]);
        let mut paths = Vec::new();
        while let Some((Reverse(cost), at, Reverse(taken))) = queue.pop().filter(|_| paths.len() < most) {
            if cost >= rest[0] + UNKNOWN / 2 {
                break;
            }
            if at == count {
                let mut path: Vec<Rc<Phrase>> = Vec::new();
                for index in taken {
                    path.push(phrases[path.last().map_or(0, |last| last.tokens.end)][index].clone());
                }
                paths.push((cost, path));
                continue;
            }
            for (index, phrase) in phrases[at].iter().enumerate() {
                let cost = cost - rest[at] + PHRASE + phrase.cost + rest[phrase.tokens.end];
                queue.push((Reverse(cost), phrase.tokens.end, Reverse([taken.as_slice(), &[index]].concat())));
            }
        }
        paths
    }

    pub fn best_path(&self) -> Vec<Rc<Phrase>> {
        self.paths(1).pop().map_or(Vec::new(), |(_, path)| path)
    }

    /// Phrases that stand for other words, where nothing in the workspace is called so.
    pub fn paraphrases(&self, vocabulary: &Vocabulary) -> Vec<(Range<usize>, Paraphrase)> {
        let mut found: Vec<(Range<usize>, Paraphrase)> = Vec::new();
        for start in 0..self.tokens.len() {
            let paraphrase = |tokens: Range<usize>| {
                let covers =
                    |it: &&Rc<Phrase>| it.tokens.end >= tokens.end && it.cost < ASSUMED && it.sense != Sense::Word;
                let is_named = self.phrases[..=start].iter().flatten().any(|it| covers(&it));
                let paraphrase = match vocabulary.words.get(&self.key(&tokens)) {
                    Some(words) if words.is_empty() || vocabulary.named(words).is_some() => return None,
                    Some(words) => Paraphrase { wordings: vec![(*words).to_owned()], is_assumed: false },
                    None => DICTIONARY.paraphrase(&self.key(&tokens)).filter(|_| !is_named)?.clone(),
                };
                Some((tokens, paraphrase))
            };
            if found.last().is_none_or(|(last, _)| last.end <= start) {
                let ends = (start + 1..=self.tokens.len().min(start + LONGEST_PHRASE)).rev();
                found.extend(ends.filter_map(|end| paraphrase(start..end)).next());
            }
        }
        found
    }

    fn add(&mut self, tokens: Range<usize>, sense: Sense, classes: Vec<&'static str>, cost: u32, is_assumed: bool) {
        self.phrases[tokens.start].push(Phrase { tokens, sense, classes, cost, is_assumed }.into());
    }

    fn fill(&mut self, start: usize, terms: &[Term], vocabulary: &Vocabulary) {
        for end in start + 1..=self.tokens.len().min(start + LONGEST_PHRASE) {
            let (tokens, key) = (start..end, self.key(&(start..end)));
            match vocabulary.words.get(&key) {
                Some(&"") => self.add(tokens.clone(), Sense::Word, vec!["idle", "filler"], 0, false),
                Some(name) if let Some(referent) = vocabulary.named(name) => {
                    self.add_name(tokens, referent.clone(), 0, false);
                    continue;
                }
                _ => {}
            }
            self.add_word(tokens.clone(), &key, 0);
            self.add_names(tokens.clone(), &key, terms, vocabulary, 0);
            let is_edge = |token: &Token| is_content(token) || matches!(token.text.as_str(), "+" | "<" | ">" | "#");
            if is_edge(&self.tokens[start]) && is_edge(&self.tokens[end - 1]) {
                let found = vocabulary.values(&value_key(&self.tokens[tokens.clone()]));
                self.add_values(tokens, found, vocabulary);
            }
        }
        let ahead = &self.tokens[start..];
        // A range is cut short where its end starts something else, as in "in 2024 - 5 best".
        let mut periods: Vec<_> = [period_at(ahead), period_at(&ahead[..1])].into_iter().flatten().collect();
        periods.dedup();
        let is_minus = ahead[0].text == "-" && !self.text[..ahead[0].span.start].ends_with(char::is_alphanumeric);
        let touches = ahead.get(1).is_some_and(|next| next.span.start == ahead[0].span.end);
        let negative =
            number_at(&ahead[1..]).filter(|_| is_minus && touches).map(|(number, length)| (-number, length + 1));
        let is_quote = |token: &Token| matches!(token.text.as_str(), "\"" | "'" | "“" | "”" | "「" | "」");
        let quoted = ahead.iter().skip(2).position(is_quote).filter(|_| is_quote(&ahead[0]) && touches);
        let number = negative.or(number_at(ahead));
        for (period, length) in periods {
            self.add(start..start + length, Sense::Period(period), vec!["period"], 1, false);
        }
        if let Some((number, length)) = number {
            self.add(start..start + length, Sense::Number(number), vec!["number"], 2, false);
        }
        if let Some(length) = quoted {
            let text = self.written(&(start + 1..start + length + 2)).trim_end_matches(',').to_owned();
            self.add(
                start..start + length + 3,
                Sense::Text(text),
                vec!["text"],
                QUOTED + PHRASE * length as u32,
                false,
            );
        }
    }

    fn add_word(&mut self, tokens: Range<usize>, key: &str, extra: u32) {
        const OF_NAMES: [&str; 22] = [
            "span",
            "row_noun",
            "record",
            "person",
            "anybody",
            "event",
            "goods",
            "minor",
            "link",
            "identifying",
            "counting",
            "dating",
            "takings",
            "pieces",
            "leaving",
            "staying",
            "starting",
            "birth",
            "tenure",
            "unwelcome",
            "male",
            "female",
        ];
        let classes: Vec<_> = DICTIONARY.classes(key).iter().copied().filter(|it| !OF_NAMES.contains(it)).collect();
        let leans = |class: &&str| {
            matches!(*class, "suffix" | "worth" | "band" | "classifying" | "age" | "duration" | "name_word")
        };
        let cost = match classes.as_slice() {
            [] => return,
            all if all.iter().all(leans) => IDLE + 2,
            all if all.contains(&"idle") && !all.contains(&"preposition") => IDLE - u32::from(tokens.len() > 1),
            all if all.contains(&"degree") => IDLE,
            all => u32::from(all.contains(&"every")),
        };
        // "Show US sales"
        let cost = cost + if self.is_in_capitals(tokens.end - 1) && !key.contains("sql") { PHRASE + IDLE } else { 0 };
        self.add(tokens, Sense::Word, classes, cost + extra, false);
    }

    fn add_names(&mut self, tokens: Range<usize>, key: &str, terms: &[Term], vocabulary: &Vocabulary, extra: u32) {
        let own = self.tokens[tokens.clone()].to_vec();
        let is_link = |token: &Token| DICTIONARY.is(&token.text, "link");
        let is_inner = |token: &Token| {
            is_content(token) || matches!(token.text.as_str(), "-" | "'s" | "(" | ")" | "/" | "." | "&")
        };
        let (first, last) = (&own[0], &own[own.len() - 1]);
        if !own.iter().all(is_inner) || !is_content(first) || !is_content(last) {
            return;
        }
        let asked = tokens.clone().filter(|&at| is_content(&self.tokens[at]) && !is_link(&self.tokens[at]));
        let asked: Vec<_> = asked.map(|at| terms[at].clone()).collect();
        let classes = DICTIONARY.classes(key);
        let shapes = !classes.is_empty() && self.senses(&tokens).any(|it| it.sense == Sense::Word && it.cost <= 1);
        let is_verb = classes.contains(&"verb") && !classes.contains(&"row_noun");
        // The tickets that we "did open" are not the open tickets.
        let is_deed = own.iter().any(|token| token.text == "did");
        let is_loose = is_link(first) || is_link(last) || first.kind == TokenKind::Digits && own.len() == 1;
        let has_links = own.iter().any(|token| is_link(token) && !["of", "the"].contains(&token.text.as_str()));
        let letters = key.replace(' ', "");
        for (referent, cost) in vocabulary.fits(&asked, key, terms) {
            let is_spelled = referent.phrases.iter().any(|it| it.replace(' ', "").eq_ignore_ascii_case(&letters));
            let is_noun = matches!(referent.kind, ReferentKind::Label | ReferentKind::Thing);
            let is_done =
                referent.phrases.iter().any(|it| it.split(' ').any(|word| word.ends_with("ed") || word == "sold"));
            let is_far = cost >= ASSUMED && (asked.len() > 1 && has_links || is_verb && is_noun);
            // "Sales per customer" is not the column "customer sales".
            let is_apart =
                has_links && own.iter().any(|it| ["per", "for", "in", "to", "a", "an"].contains(&it.text.as_str()));
            let is_apart =
                is_apart && !referent.phrases.iter().any(|it| it.split(' ').any(|word| DICTIONARY.is(word, "link")));
            let is_loose = is_loose
                || referent.kind == ReferentKind::Date
                    && (classes.contains(&"row_noun") || classes.contains(&"sell"))
                    && referent.says("dating")
                    && !referent.has_empty_cells;
            // The grammar counts things itself, and "average orders" is no average order value.
            let counts_thing = referent.is_count
                && vocabulary.catalog.drafted
                && DICTIONARY.is(&first.text, "counting")
                && vocabulary.thing(&referent.table).is_some_and(|it| it.metric == referent.metric);
            let is_of_several = cost > 3
                && asked.len() > 1
                && !referent.is_count
                && last.text.ends_with('s')
                && DICTIONARY.is(&last.text, "event")
                && !DICTIONARY.is(&last.text, "takings");
            if counts_thing || is_of_several {
                continue;
            }
            if !is_spelled && (is_loose || is_far || is_apart || is_deed && !is_done || is_verb && is_noun && cost > 0)
            {
                continue;
            }
            // "Money" is not yet "money in".
            let lacks_ending = |name: &String| {
                name.rsplit_once(' ').is_some_and(|(start, end)| start == key && DICTIONARY.is(end, "link"))
            };
            let is_cut_short = !is_spelled && referent.metric.is_some() && referent.phrases.iter().any(lacks_ending);
            let is_assumed = cost + extra >= ASSUMED || is_cut_short;
            let cost =
                if asked.len() > 1 && is_assumed && first.kind != TokenKind::Han { cost + PHRASE / 2 } else { cost };
            self.add_name(tokens.clone(), referent, cost + extra + if shapes { 5 } else { 0 }, is_assumed);
        }
    }

    pub fn name(&self, tokens: Range<usize>, referent: Rc<Referent>, cost: u32, is_assumed: bool) -> Phrase {
        let key = self.key(&tokens);
        let is_entity = referent.kind == ReferentKind::Thing
            || referent.kind == ReferentKind::Label
                && (referent.is_id()
                    || referent.key.is_some()
                    || ["person", "event", "goods"].iter().any(|it| referent.is_sort(it)));
        let is_date = referent.kind == ReferentKind::Date;
        let says_date = key.split(' ').any(|word| DICTIONARY.is(word, "dating")) || key.ends_with(['期', '间']);
        let is_figure = referent.kind == ReferentKind::Figure;
        let kind = match referent.kind {
            ReferentKind::Figure => "figure",
            ReferentKind::Label => "label",
            ReferentKind::Date => "date",
            ReferentKind::Flag => "flag",
            ReferentKind::Thing => "thing",
        };
        let classes = [
            (kind, true),
            ("entity", is_entity),
            ("id", referent.is_id() || referent.key.is_some()),
            (
                "tallied",
                is_figure && referent.metric.is_none() && referent.role != ColumnRole::Amount && referent.adds_up()
                    || is_figure && referent.says("counting") && referent.value.is_some(),
            ),
            ("event", is_entity && (DICTIONARY.is(&key, "event") || referent.is_sort("event"))),
            ("plural", tieout_headers::singular(&key) != key || key == "children" || DICTIONARY.is(&key, "anybody")),
            ("happened", is_date && !says_date),
            ("test", is_date && !says_date),
            ("score", is_figure && referent.metric.is_none() && !referent.adds_up()),
            ("counted", referent.is_count || referent.role == ColumnRole::Quantity),
            ("ratio_like", referent.role == ColumnRole::Rate),
            ("yearly", referent.role == ColumnRole::CalendarPart),
        ];
        let classes = classes.into_iter().filter(|(_, holds)| *holds).map(|(class, _)| class).collect();
        Phrase { tokens, sense: Sense::Name(referent), classes, cost, is_assumed }
    }

    fn add_name(&mut self, tokens: Range<usize>, referent: Rc<Referent>, cost: u32, is_assumed: bool) {
        let phrase = self.name(tokens, referent, cost, is_assumed);
        self.phrases[phrase.tokens.start].push(phrase.into());
    }

    /// Where several columns hold the value, one that the question names beside it comes first, and then the plainest.
    pub fn add_values(
        &mut self,
        tokens: Range<usize>,
        found: Vec<(Rc<Referent>, Vec<String>)>,
        vocabulary: &Vocabulary,
    ) {
        if found.is_empty() {
            return;
        }
        let (key, written) = (self.key(&tokens), self.written(&tokens));
        let classes = DICTIONARY.classes(&key);
        let is_word = self.senses(&tokens).any(|it| it.sense == Sense::Word);
        let is_idle = classes.contains(&"idle") && !classes.contains(&"preposition");
        let is_marked = tokens.start > 0 && written.starts_with(char::is_uppercase) && written != "I";
        let is_small = is_word && !is_idle
            || written.len() == 1
            || number_at(&self.tokens[tokens.clone()]).is_some_and(|it| it.1 == tokens.len());
        let stems = |range: Range<usize>| -> Vec<String> {
            self.tokens[range].iter().map(|it| Term::of(&it.text).stem).collect()
        };
        let near = [
            stems(tokens.start.saturating_sub(3)..tokens.start),
            stems(tokens.end..self.tokens.len().min(tokens.end + 1)),
        ]
        .concat();
        let anywhere = stems(0..self.tokens.len());
        let is_among = |referent: &Referent, stems: &[String]| {
            let mut names = referent.phrases.clone();
            if let Some(Expression::Dimension(name)) = &referent.value {
                let via = vocabulary.catalog.definitions.dimensions[name].via.iter();
                let owners: Vec<_> =
                    via.filter_map(|table| vocabulary.thing(table)).flat_map(|it| it.phrases.clone()).collect();
                names = if owners.is_empty() { names } else { owners };
            }
            names.iter().any(|name| value_key(&tokenize(name)).split(' ').all(|word| stems.iter().any(|it| it == word)))
        };
        let is_plainest = |referent: &Referent| {
            let extends =
                |other: &Referent| referent.phrases.iter().any(|own| other.label().ends_with(&format!(" {own}")));
            found.iter().all(|(other, _)| other.name == referent.name || extends(other))
        };
        let mut phrases = Vec::new();
        for (referent, values) in &found {
            let is_beside = is_among(referent, &near);
            let place =
                if is_beside { 0 } else { 4 - 2 * u32::from(is_plainest(referent) || is_among(referent, &anywhere)) };
            let is_taken = self.senses(&tokens).any(|it| {
                matches!(it.sense, Sense::Name(_)) && it.cost == 0 && !vocabulary.catalog.drafted && !is_marked
            });
            let is_taken = is_taken
                || period_at(&self.tokens[tokens.clone()]).is_some_and(|it| it.1 == tokens.len())
                    && vocabulary.referents.iter().any(|it| it.kind == ReferentKind::Date);
            if !is_beside
                && (is_taken || is_small && !is_marked && (written.len() < 3 || classes.contains(&"preposition")))
            {
                continue;
            }
            let is_spelled = values.iter().any(|value| value.trim().eq_ignore_ascii_case(written));
            let cost = place + u32::from(!is_spelled) * 3 + if is_small && !(is_beside && is_marked) { 12 } else { 0 };
            // "Display revenue" may ask for no product at all.
            let cost = if is_idle && tokens.start == 0 { IDLE } else { cost };
            let is_assumed = is_idle && !is_marked && !is_beside && classes.contains(&"verb");
            let sense = Sense::Values(referent.clone(), values.clone());
            phrases.push(Phrase { tokens: tokens.clone(), sense, classes: vec!["value", "test"], cost, is_assumed });
        }
        self.phrases[tokens.start].extend(phrases.into_iter().map(Rc::new));
    }

    /// Gives a word that nothing covers the senses of the known word that it is a slip away from.
    fn mend_slips(&mut self, terms: &[Term], vocabulary: &Vocabulary) {
        for at in 0..terms.len() {
            let word = self.tokens[at].text.clone();
            let is_covered = self.phrases[..=at]
                .iter()
                .flatten()
                .any(|it| it.tokens.end > at && !matches!(it.sense, Sense::Text(_)));
            let is_unnamed = DICTIONARY.is(&word, "pieces") && !vocabulary.knows(&terms[at]);
            if word.len() < 5
                || !word.is_ascii()
                || (is_covered || !DICTIONARY.classes(&word).is_empty()) && !is_unnamed
            {
                continue;
            }
            let slips = if word.len() < 9 { 1 } else { 2 };
            let is_near = |other: &&str| {
                other.len().abs_diff(word.len()) <= slips + 1
                    && other.as_bytes().first() == word.as_bytes().first()
                    && [&word, &terms[at].text].iter().any(|own| strsim::osa_distance(other, own) <= slips)
            };
            // A slip that made a word idle would leave out what may be a value.
            let is_idle = |word: &&str| ["vague_noun", "verb"].iter().any(|class| DICTIONARY.is(word, class));
            let in_names = vocabulary.stems().filter(is_near).min();
            let Some(near) =
                in_names.or(DICTIONARY.words().filter(|it| is_near(it) && !is_idle(it)).min().filter(|_| !is_covered))
            else {
                continue;
            };
            if in_names.is_none() && near == terms[at].text {
                continue;
            }
            let mut mended = terms.to_vec();
            mended[at] = Term::of(near);
            let typed = std::mem::replace(&mut self.tokens[at].text, near.to_owned());
            let before: Vec<usize> = self.phrases.iter().map(Vec::len).collect();
            for tokens in (at.saturating_sub(4)..=at)
                .flat_map(|start| (at + 1..=terms.len().min(at + 3)).map(move |end| start..end))
            {
                let key = self.key(&tokens);
                self.add_word(tokens.clone(), &key, SLIP);
                self.add_names(tokens, &key, &mended, vocabulary, SLIP);
            }
            for phrase in self.phrases.iter_mut().zip(before).flat_map(|(own, before)| &mut own[before..]) {
                let is_harmless = phrase.classes.iter().any(|class| matches!(*class, "filler" | "show" | "distinct"));
                let phrase = Rc::make_mut(phrase);
                phrase.is_assumed = !is_harmless;
                phrase.classes.push("slip");
            }
            self.tokens[at].text = typed;
        }
    }

    /// "US" and "IT" are names, not small words, unless the whole question is in capitals.
    fn is_in_capitals(&self, index: usize) -> bool {
        let written = self.written(&(index..index + 1));
        self.tokens[index].kind == TokenKind::Word
            && (written.len() == 2 || written.len() == 1 && index > 0 && written != "I")
            && written.chars().all(char::is_uppercase)
            && self.text.chars().any(char::is_lowercase)
    }
}
