//! Counting and estimating tokens. Special tokens such as `<|endoftext|>` are ordinary text.

mod estimate;
mod layout;
mod recent;
mod split;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::path::Path;
#[cfg(feature = "tokenizers")]
use std::sync::Arc;

use crate::syntax::text::thousands;

#[derive(Clone, Default)]
pub(crate) enum Tokenizer {
    #[default]
    O200k,
    Cl100k,
    /// An estimate for Claude 4.7 and later.
    Claude,
    /// An estimate for Claude 4.6 and earlier.
    Claude46,
    #[cfg(feature = "tokenizers")]
    File(String, Arc<tokenizers::Tokenizer>),
}

impl Tokenizer {
    /// A built-in tokenizer by name, or a `tokenizer.json` by its path from `base`.
    pub(crate) fn load(name: &str, base: &Path) -> Result<Tokenizer, String> {
        match name {
            "o200k" => Ok(Tokenizer::O200k),
            "cl100k" => Ok(Tokenizer::Cl100k),
            "claude" => Ok(Tokenizer::Claude),
            "claude-4.6" => Ok(Tokenizer::Claude46),
            _ if base.join(name).is_file() => Tokenizer::from_file(name, &base.join(name)),
            _ => Err(format!(
                "`{name}` is neither a file nor one of `o200k`, `cl100k`, `claude` and \
                 `claude-4.6`"
            )),
        }
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Tokenizer::O200k => "o200k",
            Tokenizer::Cl100k => "cl100k",
            Tokenizer::Claude => "claude",
            Tokenizer::Claude46 => "claude-4.6",
            #[cfg(feature = "tokenizers")]
            Tokenizer::File(name, _) => name,
        }
    }

    /// What it counts, for a sentence.
    pub(crate) fn unit(&self) -> String {
        match self {
            Tokenizer::Claude => "estimated Claude tokens".to_owned(),
            Tokenizer::Claude46 => "estimated Claude 4.6 tokens".to_owned(),
            _ => format!(
                "{} tokens",
                Path::new(self.name()).file_name().unwrap_or_default().display()
            ),
        }
    }

    pub(crate) fn is_exact(&self) -> bool {
        !matches!(self, Tokenizer::Claude | Tokenizer::Claude46)
    }

    pub(crate) fn count(&self, text: &str) -> usize {
        match self {
            Tokenizer::O200k => vocabulary::O200K.count(text, split::o200k),
            Tokenizer::Cl100k => vocabulary::CL100K.count(text, split::cl100k),
            Tokenizer::Claude => estimate::CLAUDE.of(text, Tokenizer::O200k.count(text)),
            Tokenizer::Claude46 => estimate::CLAUDE_4_6.of(text, Tokenizer::O200k.count(text)),
            // Only a vocabulary with gaps and no unknown token fails; bytes are the upper bound.
            #[cfg(feature = "tokenizers")]
            Tokenizer::File(_, tokenizer) => {
                tokenizer.encode_fast(text, false).map_or(text.len(), |tokens| tokens.len())
            }
        }
    }

    /// The Claude estimate for `text`, for which this tokenizer gave `count`.
    pub(crate) fn claude_estimate(&self, text: &str, count: usize) -> usize {
        match self {
            Tokenizer::O200k => estimate::CLAUDE.of(text, count),
            _ => Tokenizer::Claude.count(text),
        }
    }

    /// `2,340`, or `≈2,340` for an estimate.
    pub(crate) fn show(&self, count: usize) -> String {
        format!("{}{}", if self.is_exact() { "" } else { "≈" }, thousands(count))
    }

    #[cfg(feature = "tokenizers")]
    fn from_file(name: &str, path: &Path) -> Result<Tokenizer, String> {
        let invalid = |error| format!("`{name}` is not a tokenizer.json: {error}");
        let mut tokenizer = tokenizers::Tokenizer::from_file(path).map_err(invalid)?;
        // Many files ask for a fixed length, which would give every text the same count.
        tokenizer.with_padding(None).with_truncation(None).map_err(invalid)?;
        tokenizer.set_encode_special_tokens(true);
        Ok(Tokenizer::File(name.to_owned(), Arc::new(tokenizer)))
    }

    #[cfg(not(feature = "tokenizers"))]
    fn from_file(name: &str, _: &Path) -> Result<Tokenizer, String> {
        Err(format!("reading `{name}` needs a build with the `tokenizers` feature"))
    }
}
