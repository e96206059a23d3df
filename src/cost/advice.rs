//! What to do about a listing that is over its budget, and what each way costs.

use super::startup::entries;
use crate::agents::{Listing, Remedies};
use crate::syntax::text::{counted, some_of, thousands};
use crate::tokens::Tokenizer;

impl Remedies {
    /// One or two sentences, for the `listing` that these were found for.
    pub(crate) fn advice(&self, listing: &Listing, tokenizer: &Tokenizer) -> String {
        let raise = self.setting.as_ref().map(|setting| {
            let [now, whole] =
                [&listing.skills, &self.whole].map(|skills| tokenizer.count(&entries(skills)));
            format!(
                "Setting `{}` to {} in {} fits them all, for {} more tokens on every turn.",
                setting.name,
                setting.value,
                setting.place,
                tokenizer.show(whole.saturating_sub(now))
            )
        });
        let shorten = match &self.shortening {
            Some(shortening) => format!(
                "shorten {} to {} characters: {}.",
                counted(shortening.names.len(), "description"),
                thousands(shortening.characters),
                some_of(&shortening.names, 5)
            ),
            None => "make skills manual-only: shorter descriptions would not do.".to_owned(),
        };
        match raise {
            Some(raise) => format!("{raise} Or {shorten}"),
            None => format!("No setting raises the budget that far, so {shorten}"),
        }
    }
}
