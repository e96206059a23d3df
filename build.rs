//! Turns tiktoken's vocabularies and Unicode's classes into tables that the binary reads in
//! place, so that counting tokens needs no start-up work.

#[path = "src/tokens/layout.rs"]
mod layout;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use regex_syntax::hir::{Class, HirKind};
use tiktoken_rs::CoreBPE;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=src/tokens/layout.rs");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    write_vocabulary(&out.join("o200k"), &tiktoken_rs::o200k_base()?)?;
    write_vocabulary(&out.join("cl100k"), &tiktoken_rs::cl100k_base()?)?;
    write_classes(&out)
}

fn write_vocabulary(stem: &Path, bpe: &CoreBPE) -> Result<()> {
    // Ordinary tokens are numbered from zero, and a gap follows before the special ones.
    let tokens: Vec<Vec<u8>> = (0..).map_while(|rank| bpe.decode_bytes(&[rank]).ok()).collect();
    let mut slots = vec![layout::EMPTY; (tokens.len() * 2).next_power_of_two()];
    let (mut offsets, mut pairs) = (vec![0], vec![layout::EMPTY; 1 << 16]);
    for (rank, token) in (0..).zip(&tokens) {
        let (tag, mut probes) = layout::probes(token, slots.len());
        let free = probes.find(|&slot| slots[slot] == layout::EMPTY).ok_or("the table is full")?;
        assert!(rank < layout::RANK, "the vocabulary has too many tokens");
        slots[free] = tag | rank;
        if let &[first, second] = &token[..] {
            pairs[usize::from(u16::from_le_bytes([first, second]))] = rank;
        }
        offsets.push(offsets[offsets.len() - 1] + u32::try_from(token.len())?);
    }
    let bytes =
        |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    fs::write(stem.with_extension("slots"), bytes(&slots))?;
    fs::write(stem.with_extension("pairs"), bytes(&pairs))?;
    fs::write(stem.with_extension("offsets"), bytes(&offsets))?;
    Ok(fs::write(stem.with_extension("bytes"), tokens.concat())?)
}

fn write_classes(out: &Path) -> Result<()> {
    let mut classes = vec![0; char::MAX as usize + 1];
    for (flag, pattern) in [
        (layout::UPPER, r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"),
        (layout::LOWER, r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"),
        (layout::LETTER, r"\p{L}"),
        (layout::NUMBER, r"\p{N}"),
        (layout::SPACE, r"\s"),
    ] {
        let HirKind::Class(Class::Unicode(class)) = regex_syntax::parse(pattern)?.into_kind()
        else {
            return Err(format!("{pattern} is not a class").into());
        };
        for c in class.iter().flat_map(|range| range.start()..=range.end()) {
            classes[c as usize] |= flag;
        }
    }
    let mut pages: Vec<&[u8]> = Vec::new();
    let mut page_numbers = Vec::new();
    for page in classes.chunks(layout::PAGE) {
        let number = pages.iter().position(|known| *known == page).unwrap_or_else(|| {
            pages.push(page);
            pages.len() - 1
        });
        page_numbers.push(u8::try_from(number)?);
    }
    fs::write(out.join("classes.numbers"), page_numbers)?;
    Ok(fs::write(out.join("classes.pages"), pages.concat())?)
}
