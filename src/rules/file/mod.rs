mod byte_order_mark;
mod empty_file;
mod link_checked_out_as_text;
mod misnamed_file;
mod not_text;
mod over_limit;
pub(super) mod unreadable_file;
pub(super) mod unused_suppression;
mod wrong_encoding;

pub(super) static RULES: &[&super::Rule] = &[
    &unreadable_file::RULE,
    &not_text::RULE,
    &over_limit::RULE,
    &misnamed_file::RULE,
    &link_checked_out_as_text::RULE,
    &wrong_encoding::RULE,
    &byte_order_mark::RULE,
    &empty_file::RULE,
    &unused_suppression::RULE,
];
