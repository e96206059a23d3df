//! Files that are never served, though they lie in a skill's folder. A skill at the top of a
//! repository has the repository's secrets there.

use std::path::Path;

use crate::vfs::paths::is_markdown;

const NAMES: [&str; 18] = [
    ".git",
    ".ssh",
    ".aws",
    ".azure",
    ".gnupg",
    ".kube",
    ".docker",
    ".secrets",
    ".git-credentials",
    ".netrc",
    "_netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".htpasswd",
    ".dev.vars",
    ".flaskenv",
    "settings.local.json",
];
const SSH_KEYS: [&str; 4] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const KEY_EXTENSIONS: [&str; 10] =
    ["pem", "key", "p8", "p12", "pfx", "ppk", "jks", "keystore", "kdbx", "tfvars"];
const DATA_EXTENSIONS: [&str; 7] = ["", "json", "yaml", "yml", "toml", "ini", "txt"];
/// `.env.example` is checked in to be read.
const BLANK_FORMS: [&str; 3] = ["example", "sample", "template"];

/// Whether any part of a path within a skill is named as secrets are.
pub(super) fn has_secret_name(path: &Path) -> bool {
    path.iter().any(|part| is_secret(&part.to_string_lossy().to_lowercase()))
}

/// A document may show what a key looks like.
pub(super) fn is_private_key(path: &Path, text: &str) -> bool {
    let opens_key = |rest: &str| {
        rest.split_once("-----").is_some_and(|(label, key)| {
            label.contains("PRIVATE KEY") && key.starts_with(['\n', '\r', '\\'])
        })
    };
    !is_markdown(path) && text.split("-----BEGIN ").skip(1).any(opens_key)
}

fn is_secret(name: &str) -> bool {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_environment = name.starts_with(".env") || name.split('.').skip(1).any(|it| it == "env");
    NAMES.contains(&name)
        || !BLANK_FORMS.contains(&extension)
            && (is_environment
                || SSH_KEYS.iter().any(|key| name.starts_with(key)) && extension != "pub"
                || KEY_EXTENSIONS.contains(&extension)
                || matches!(stem.trim_start_matches('.'), "credentials" | "secrets")
                    && DATA_EXTENSIONS.contains(&extension))
}
