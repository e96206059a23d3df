//! Every test here drives the built binary.

mod recordings;
mod support;
