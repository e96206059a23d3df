//! The rules that are about OpenCode alone.

pub(super) mod overruled_denial;
