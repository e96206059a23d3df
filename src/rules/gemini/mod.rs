//! The rules that are about Gemini CLI alone.

pub(super) mod unfilled_placeholder;
