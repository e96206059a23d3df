//! Gemini CLI.

use std::path::Path;

use super::discovery::{Finder, Search, SkillFolder};
use super::instructions::Loader;
use super::listing::{settle_names, xml_entry};
use super::{
    BodyCut, Cause, Environment, Fate, Figures, Header, Import, Instruction, Listed, Listing,
    Model, Profile, Reading, SkillText, Target, js_yaml, mcp,
};
use crate::syntax::frontmatter::split_key;
use crate::syntax::text::thousands;
use crate::syntax::{Markdown, Node, Source, Span, lines};

pub(super) const PROFILE: Profile = Profile {
    model: Some(&Gemini),
    is_assumed: true,
    folder: Some(".gemini"),
    traces: &[".gemini"],
    manifests: &["gemini-extension.json"],
    skill_folders: &FOLDERS,
    instruction_files: &[INSTRUCTION_NAME],
    mcp: Some(mcp::Registry {
        files: &[".gemini/settings.json"],
        key: "mcpServers",
        entry: mcp::command_and_args,
        variables: &[mcp::BRACED, mcp::BARE],
        approval: "Without a terminal it offers the tools only if you add `\"trust\": true`.",
    }),
    ..Profile::named("gemini", "Gemini CLI")
};

const INSTRUCTION_NAME: &str = "GEMINI.md";
const FIGURES: Figures = Figures {
    version: "0.72.0",
    lists_descriptions: true,
    description_limit: None,
    listing_budget: None,
    instruction_bytes: None,
    skill_bytes: Some(64 << 10),
    import_depth: 5,
};
const BUILTIN: [&str; 2] = ["skill-creator", "antigravity-support"];

const SEARCH: Search = Search {
    max_depth: 1,
    hidden_folders: false,
    skipped_folder: Some("node_modules"),
    ..Search::EVERYWHERE
};
/// The earlier one wins a name.
const FOLDERS: [SkillFolder; 2] = [
    SkillFolder { path: ".agents/skills", search: SEARCH },
    SkillFolder { path: ".gemini/skills", search: SEARCH },
];

pub(super) struct Gemini;

impl Model for Gemini {
    fn figures(&self) -> Figures {
        FIGURES
    }

    fn read(&self, source: &Source, _folder: &str, _: &Figures) -> Result<Reading, String> {
        let block = block(source.text()).ok_or("it does not start with closed frontmatter")?;
        let parsed = js_yaml::parse(block).and_then(|root| {
            let field = |key| Some(js_yaml::string(root.get(key)?)?.to_owned());
            Some((field("name")?, field("description")?, Header::Intact))
        });
        let scanned = |key| scan(block, key).ok_or(format!("it has no `{key}`"));
        let (name, description, header) = match parsed {
            Some(fields) => fields,
            None => (scanned("name")?, scanned("description")?, Header::Repaired),
        };
        let name = name.replace([':', '\\', '/', '<', '>', '*', '?', '"', '|'], "-");
        Ok(Reading::new(name, description, header))
    }

    fn entry(&self, name: &str, description: &str, path: &Path) -> String {
        xml_entry(name, description, path)
    }

    fn skills(&self, environment: &Environment<'_>) -> Listing {
        let mut finder = Finder::new(environment.files);
        let mut found = Vec::new();
        for base in [environment.cwd].into_iter().chain(environment.home) {
            for folder in FOLDERS {
                found.extend(finder.skills(&base.join(folder.path), folder.search));
            }
            found.extend(finder.library(environment));
        }
        let read = |found| Listed::read(Target::Gemini, environment.files, found, &FIGURES);
        let mut skills: Vec<Listed> =
            found.iter().map(read).chain(BUILTIN.map(Listed::builtin)).collect();
        settle_names(&mut skills);
        let disabled = setting(environment, "skills", "disabled");
        for skill in &mut skills {
            if disabled.iter().any(|name| name.eq_ignore_ascii_case(&skill.name)) {
                skill.demote(Fate::Hidden, "`skills.disabled` names it");
            }
        }
        let in_project = |path: &Path| path.starts_with(environment.cwd);
        skills.sort_by_key(|skill| skill.path.as_deref().map(in_project));
        Listing::new(skills)
    }

    fn instructions(&self, environment: &Environment<'_>) -> Vec<Instruction> {
        let mut names = self.configured_names(environment);
        names.push(INSTRUCTION_NAME.to_owned());
        let mut loader = Loader::new(self, environment, prepare);
        let user = environment.home.map(|home| home.join(".gemini"));
        let project = environment.down_from_repository();
        let boundary = project.first().copied();
        let folders = user.iter().map(|user| (user.as_path(), Some(user.as_path())));
        for (folder, boundary) in folders.chain(project.iter().map(|&folder| (folder, boundary))) {
            for name in &names {
                loader.load(&folder.join(name), boundary);
            }
        }
        let reason = "`context.fileName` does not name it";
        loader.skip(&environment.cwd.join("AGENTS.md"), Cause::Setting, reason);
        loader.loaded
    }

    fn body_cut(&self, skill: &SkillText<'_>, figures: &Figures) -> Option<BodyCut> {
        let wrapper = format!("<activated_skill name=\"{}\">\n  <instructions>\n    ", skill.name);
        let limit = figures.skill_bytes?;
        let offset = skill.past_bytes(&wrapper, limit)?;
        let effect = format!("sends only the first {} bytes", thousands(limit));
        Some(BodyCut { offset, effect, after_compaction: false })
    }

    fn configured_names(&self, environment: &Environment<'_>) -> Vec<String> {
        setting(environment, "context", "fileName")
    }

    fn imports(&self, text: &str, markdown: &Markdown) -> Vec<Import> {
        let import = |word: &str| {
            let path = word.strip_prefix('@')?;
            let span = Span::of(text, word);
            let is_path = path.starts_with(|c: char| c.is_ascii_alphabetic() || "./".contains(c));
            (is_path && !markdown.is_code(span.start))
                .then(|| Import { span, path: path.to_owned() })
        };
        text.split_ascii_whitespace().filter_map(import).collect()
    }

    fn with_imports(&self, environment: &Environment<'_>, path: &Path) -> Vec<Instruction> {
        let mut loader = Loader::new(self, environment, prepare);
        loader.load(path, environment.repository);
        loader.loaded
    }
}

fn prepare(source: &Source) -> String {
    source.text().trim().to_owned()
}

/// A string or list setting. The project's value replaces the user's.
fn setting(environment: &Environment<'_>, group: &str, key: &str) -> Vec<String> {
    let value = |base: &Path| {
        let settings = environment.json(&base.join(".gemini/settings.json"))?;
        let values = settings.get(group)?.get(key)?.one_or_many().iter();
        Some(values.filter_map(Node::text).map(str::to_owned).collect())
    };
    [environment.cwd].into_iter().chain(environment.home).find_map(value).unwrap_or_default()
}

/// The lines between two that hold only `---`.
fn block(text: &str) -> Option<&str> {
    let mut lines = text.split_inclusive('\n');
    let opener = lines.next().filter(|line| line.trim_end() == "---")?;
    let closer = lines.find(|line| line.trim_end() == "---")?;
    Some(&text[opener.len()..Span::of(text, closer).start])
}

/// The second attempt: the last `key:` line at any depth and in any case, with its continuation.
fn scan(block: &str, key: &str) -> Option<String> {
    fn value_of<'a>(line: &'a str, key: &str) -> Option<&'a str> {
        let (found, value) = line.split_once(':')?;
        found.trim().eq_ignore_ascii_case(key).then(|| value.trim())
    }
    let indent = |line: &str| line.len() - line.trim_start().len();
    let lines: Vec<&str> = lines(block).collect();
    let start = lines.iter().rposition(|line| value_of(line, key).is_some())?;
    let continues = |line: &&&str| {
        let words = line.trim();
        let is_field = value_of(line, "name").or(value_of(line, "description")).is_some()
            || indent(line) <= indent(lines[start]) && split_key(words).is_some();
        !words.is_empty() && !words.starts_with('#') && !is_field
    };
    let rest = lines[start + 1..].iter().take_while(continues).map(|line| line.trim());
    let parts: Vec<&str> = value_of(lines[start], key).into_iter().chain(rest).collect();
    let value = parts.join(" ");
    let value = value.trim();
    let unquoted =
        ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    Some(unquoted.unwrap_or(value).to_owned())
}
