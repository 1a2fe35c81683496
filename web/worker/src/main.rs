//! The Web Worker that holds the frames and the guard.

fn main() {}
