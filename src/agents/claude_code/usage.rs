//! How often each skill was used, which decides who keeps a description when the listing is full.

use std::time::{Duration, SystemTime};

use rustc_hash::FxHashMap;

use super::settings::Settings;
use crate::agents::{Listed, Usage};
use crate::syntax::Node;

const HALF_LIFE: Duration = Duration::from_hours(7 * 24);
/// What a use is still worth, however long ago the last one was.
const LEAST_WEIGHT: f64 = 0.1;

/// Gives each skill its record. Returns false, and gives none, where no history is kept.
pub(super) fn attach(skills: &mut [Listed], settings: &Settings<'_>) -> bool {
    let Some(records) = settings.state().and_then(|state| state.get("skillUsage")) else {
        return false;
    };
    let by_name: FxHashMap<&str, &Node> =
        records.entries().iter().map(|entry| (&*entry.key, &entry.value)).collect();
    for skill in skills {
        let number = |key| by_name.get(&*skill.name)?.get(key)?.text()?.parse::<u64>().ok();
        let count = number("usageCount").and_then(|it| it.try_into().ok()).unwrap_or(0);
        let since_1970 = number("lastUsedAt").map(Duration::from_millis);
        let last = since_1970.and_then(|it| SystemTime::UNIX_EPOCH.checked_add(it));
        skill.usage = Some(Usage { count, last });
    }
    true
}

/// The count of uses, halved for each week since the last one.
pub(super) fn priority(skill: &Listed, now: SystemTime) -> f64 {
    let Some(Usage { count, last: Some(last) }) = skill.usage else { return 0.0 };
    let weeks = now.duration_since(last).unwrap_or_default().div_duration_f64(HALF_LIFE);
    f64::from(count) * 0.5_f64.powf(weeks).max(LEAST_WEIGHT)
}
