//! Prints how many milliseconds tiktoken-rs takes to load, for compare.py.

use std::io::{self, Write};
use std::time::Instant;

fn main() -> io::Result<()> {
    let start = Instant::now();
    std::hint::black_box(tiktoken_rs::o200k_base_singleton());
    writeln!(io::stdout(), "{}", start.elapsed().as_millis())
}
