//! Shows, while a question is typed, which of its words are understood.

use std::ops::Range;

use leptos::prelude::*;

/// A text, with the bytes of each of its phrases and whether that is understood.
pub type ReadPhrases = (String, Vec<(Range<usize>, bool)>);

/// The whole text in pieces. Those that are `None` have nothing to say yet.
pub fn pieces(text: &str, (read, phrases): &ReadPhrases) -> Vec<(String, Option<bool>)> {
    // What was read of an earlier text holds as far as the two agree.
    let same = text.bytes().zip(read.bytes()).take_while(|(a, b)| a == b).count();
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (span, is_understood) in phrases {
        // The last word may be half typed.
        let holds = span.end <= same && (*is_understood || span.end < read.len());
        if let (true, Some(before), Some(phrase)) = (holds, text.get(done..span.start), text.get(span.clone())) {
            pieces.extend([(before.to_owned(), None), (phrase.to_owned(), Some(*is_understood))]);
            done = span.end;
        }
    }
    pieces.push((text[done..].to_owned(), None));
    pieces
}

/// Lies behind the box's own text, which is scrolled by so many pixels.
pub fn underlines(pieces: Memo<Vec<(String, Option<bool>)>>, scrolled: RwSignal<i32>) -> AnyView {
    let piece = |(text, is_understood): (String, Option<bool>)| {
        view! { <span class=is_understood.map(|is| if is { "understood" } else { "unknown" })>{text}</span> }
    };
    view! {
        <div class="underlines" aria-hidden="true">
            <div style:margin-left=move || format!("-{}px", scrolled.get())>
                {move || pieces.get().into_iter().map(piece).collect_view()}
            </div>
        </div>
    }
    .into_any()
}

pub fn unknown_words(pieces: &[(String, Option<bool>)]) -> Option<String> {
    let unknown =
        pieces.iter().filter(|(_, is_understood)| *is_understood == Some(false)).map(|(text, _)| text.as_str());
    let unknown: Vec<_> = unknown.collect();
    (!unknown.is_empty()).then(|| t!("review.unknown_words", words = tieout_types::Argument::list(unknown)))
}
