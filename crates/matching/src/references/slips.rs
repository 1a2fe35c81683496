//! The slips that people make in typing a number. One wrong digit is not among them: that gives the next invoice.

const FEWEST_DIGITS: usize = 4;
const MOST_CORRECTIONS: usize = 24;

/// The text with each O and l after a digit read as 0 and 1, and that with any two neighbouring digits swapped.
pub fn corrections(text: &str) -> Vec<String> {
    let mut bytes = text.as_bytes().to_vec();
    for at in 1..bytes.len() {
        let ends_or_goes_on = bytes.get(at + 1).is_none_or(|next| !next.is_ascii_alphabetic() || b"Ool".contains(next));
        if bytes[at - 1].is_ascii_digit() && ends_or_goes_on && b"Ool".contains(&bytes[at]) {
            bytes[at] = if bytes[at] == b'l' { b'1' } else { b'0' };
        }
    }
    let (mut corrections, mut start) = (vec![bytes.clone()], 0);
    for run in bytes.chunk_by(|one, next| one.is_ascii_digit() && next.is_ascii_digit()) {
        let places =
            (start + 1..start + run.len()).filter(|&at| run.len() >= FEWEST_DIGITS && bytes[at - 1] != bytes[at]);
        corrections.extend(places.take(MOST_CORRECTIONS - corrections.len()).map(|at| {
            let mut swapped = bytes.clone();
            swapped.swap(at - 1, at);
            swapped
        }));
        start += run.len();
    }
    corrections.into_iter().flat_map(String::from_utf8).collect()
}
