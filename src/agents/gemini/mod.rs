//! Gemini CLI.

pub(super) mod extensions;
pub(super) mod keys;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::configuration::Layers;
use super::discovery::{Finder, Found, Search, SkillFolder};
use super::instructions::{Loader, imports_as_words};
use super::listing::{settle_names, xml_entry};
use super::powers::PluginPower;
use super::{
    BodyCut, Cause, Environment, Header, Import, Installed, Instruction, InvalidSettings, Kind,
    Later, Limits, Listed, Listing, LoadStatus, Loss, Model, Offering, Origin, Profile, Quirk,
    Reading, SkillText, Target, js_yaml, mcp,
};
use crate::syntax::frontmatter::split_key;
use crate::syntax::text::thousands;
use crate::syntax::{Markdown, Node, Source, Span, indent_of, lines};

pub(super) const PROFILE: Profile = Profile {
    model: Some(&Gemini),
    is_assumed: true,
    folder: Some(".gemini"),
    traces: &[".gemini"],
    manifests: &[extensions::MANIFEST],
    skill_folders: &FOLDERS,
    instruction_files: &[INSTRUCTION_NAME],
    instruction_paths: &[INSTRUCTION_NAME],
    names_setting: Some(super::NamesSetting {
        file: ".gemini/settings.json",
        keys: &["context", "fileName"],
    }),
    mcp: Some(mcp::Registry {
        files: &[".gemini/settings.json"],
        key: "mcpServers",
        entry: mcp::command_and_args,
        variables: &[mcp::BRACED, mcp::BARE],
        switches: &[],
        approval: "Without a terminal it offers the tools only if you add `\"trust\": true`.",
    }),
    hook: Some(&super::hooks::GEMINI),
    handlers: Some(keys::HANDLERS),
    quirks: &[Quirk::ImportsEveryMention],
    ..Profile::named("gemini", "Gemini CLI")
};

const INSTRUCTION_NAME: &str = "GEMINI.md";
const LIMITS: Limits = Limits {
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
    fn limits(&self) -> Limits {
        LIMITS
    }

    fn read(&self, source: &Source, _folder: &str, _: &Limits) -> Result<Reading, String> {
        let block = block(source.text()).ok_or("it does not start with closed frontmatter")?;
        let parsed = js_yaml::parse(block, js_yaml::Dialect::Strict).and_then(|root| {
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
        let files = environment.files;
        let read = |found: Found| Listed::read(Target::Gemini, files, &found, &LIMITS);
        let mut finder = Finder::new(files);
        let mut skills = Vec::new();
        for base in [environment.cwd.to_owned()].into_iter().chain(home(environment)) {
            for folder in FOLDERS {
                skills.extend(
                    finder.skills(&base.join(folder.path), folder.search).into_iter().map(read),
                );
            }
        }
        let mut packaged = Vec::new();
        for Installed { name, root, refusal, .. } in self.plugins(environment) {
            let found = finder.skills(&root.join("skills"), SEARCH).into_iter();
            packaged.extend(found.map(|found| read(found).of_plugin(&name, refusal.as_deref())));
        }
        skills.extend(finder.library(environment).into_iter().map(read));
        skills.extend(packaged.into_iter().chain(BUILTIN.map(Listed::builtin)));
        settle_names(&mut skills);
        let disabled: Vec<String> = settings(environment, "skills", "disabled").flatten().collect();
        for skill in &mut skills {
            if disabled.iter().any(|name| name.eq_ignore_ascii_case(&skill.name)) {
                skill.demote(LoadStatus::Hidden, "`skills.disabled` names it");
            }
        }
        let in_project = |path: &Path| path.starts_with(environment.cwd);
        skills.sort_by_key(|skill| skill.path.as_deref().map(in_project));
        Listing::new(skills)
    }

    fn instructions(&self, environment: &Environment<'_>) -> Vec<Instruction> {
        let mut context = Context::new(environment);
        if let Some(user) = user_folder(environment) {
            context.load_folder(&user, &user);
        }
        for extension in extensions::enabled(environment) {
            context.load_extension(&extension);
        }
        let project = environment.down_from_repository();
        for folder in &project {
            context.load_folder(folder, project[0]);
        }
        let unread = environment.cwd.join("AGENTS.md");
        let files = environment.files;
        let is_sent = |file: &Instruction| files.real_path(&file.path) == files.real_path(&unread);
        if files.is_file(&unread) && !context.loaded.iter().any(is_sent) {
            let reason = "`context.fileName` does not name it";
            context.loaded.push(Instruction::skipped(&unread, Cause::Setting, reason));
        }
        context.loaded
    }

    fn plugins(&self, environment: &Environment<'_>) -> Vec<Installed> {
        extensions::enabled(environment).into_iter().map(|extension| extension.installed).collect()
    }

    fn offerings(&self, environment: &Environment<'_>) -> Vec<Offering> {
        let files = environment.files;
        let offering = |extension: extensions::Extension| {
            let Installed { name, root, refusal, .. } = &extension.installed;
            let found = Finder::new(files).skills(&root.join("skills"), SEARCH);
            let read = found.iter().map(|one| Listed::read(Target::Gemini, files, one, &LIMITS));
            let mut skills = read.map(|skill| skill.of_plugin(name, refusal.as_deref())).collect();
            settle_names(&mut skills);
            let mut context = Context::new(environment);
            context.load_extension(&extension);
            let (plugin, instructions) = (extension.installed, context.loaded);
            Offering { plugin, skills, budget: None, subagents: Vec::new(), instructions }
        };
        extensions::enabled(environment).into_iter().map(offering).collect()
    }

    fn plugin_powers(&self, environment: &Environment<'_>) -> Vec<PluginPower> {
        let all = extensions::enabled(environment);
        all.iter().flat_map(|extension| extension.powers(environment.files)).collect()
    }

    fn later(&self, environment: &Environment<'_>, file: &Path) -> Option<Later> {
        let mut context = Context::new(environment);
        for folder in environment.down_to(file) {
            context.load_folder(folder, environment.repository.unwrap_or(environment.cwd));
        }
        Some(Later { instructions: context.loaded, skills: Vec::new() })
    }

    fn body_cut(&self, skill: &SkillText<'_>, limits: &Limits) -> Option<BodyCut> {
        let wrapper = format!("<activated_skill name=\"{}\">\n  <instructions>\n    ", skill.name);
        let limit = limits.skill_bytes?;
        let offset = skill.past_bytes(&wrapper, limit)?;
        let effect = format!("sends only the first {} bytes", thousands(limit));
        Some(BodyCut { offset, effect, after_compaction: false })
    }

    fn configured_names(&self, environment: &Environment<'_>) -> Vec<String> {
        settings(environment, "context", "fileName").next().unwrap_or_default()
    }

    fn invalid_settings(&self, environment: &Environment<'_>) -> Vec<InvalidSettings> {
        layers(environment).invalid
    }

    fn imports(&self, text: &str, markdown: &Markdown) -> Vec<Import> {
        imports_as_words(text, markdown)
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

/// Context files as they are sent: each once, and each with its own copy of what it imports.
struct Context<'a> {
    environment: &'a Environment<'a>,
    names: Vec<String>,
    seen: FxHashSet<PathBuf>,
    loaded: Vec<Instruction>,
}

impl<'a> Context<'a> {
    fn new(environment: &'a Environment<'a>) -> Context<'a> {
        let mut names = Gemini.configured_names(environment);
        names.push(INSTRUCTION_NAME.to_owned());
        Context { environment, names, seen: FxHashSet::default(), loaded: Vec::new() }
    }

    fn load_extension(&mut self, extension: &extensions::Extension) {
        let Installed { name, root, refusal, .. } = &extension.installed;
        let first = self.loaded.len();
        for path in extension.context_files.iter().filter(|_| refusal.is_none()) {
            self.load(path, root);
        }
        for file in &mut self.loaded[first..] {
            file.source = Origin::Plugin(name.clone());
        }
    }

    fn load_folder(&mut self, folder: &Path, boundary: &Path) {
        for name in self.names.clone() {
            self.load(&folder.join(name), boundary);
        }
    }

    fn load(&mut self, path: &Path, boundary: &Path) {
        if self.seen.insert(self.environment.files.real_path(path)) {
            let mut loader = Loader::new(&Gemini, self.environment, prepare);
            loader.load(path, Some(boundary));
            self.loaded.extend(loader.loaded);
        }
    }
}

/// The folder that it takes for the user's home.
fn home(environment: &Environment<'_>) -> Option<PathBuf> {
    environment.user_folder("GEMINI_CLI_HOME", "")
}

fn user_folder(environment: &Environment<'_>) -> Option<PathBuf> {
    Some(home(environment)?.join(".gemini"))
}

/// The project's settings, and then the user's.
fn layers(environment: &Environment<'_>) -> Layers {
    let mut layers = Layers::default();
    for folder in [environment.cwd.join(".gemini")].into_iter().chain(user_folder(environment)) {
        layers.add(environment, Kind::GeminiSettings, &folder.join("settings.json"));
    }
    layers
}

/// The value in each layer of a setting that is a string or a list.
fn settings(
    environment: &Environment<'_>,
    group: &'static str,
    key: &'static str,
) -> impl Iterator<Item = Vec<String>> {
    layers(environment).loaded.into_iter().filter_map(move |settings| {
        let values = settings.at(&[group, key])?.one_or_many().iter();
        Some(values.filter_map(Node::text).map(str::to_owned).collect())
    })
}

/// It makes no second attempt at an agent's frontmatter.
pub(super) fn loss_of_agent(source: &Source) -> Loss {
    let fields = block(source.text()).and_then(|it| js_yaml::parse(it, js_yaml::Dialect::Strict));
    Loss::of_file(Target::Gemini, fields.is_none())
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
    let indent = |line: &str| indent_of(line).len();
    let lines: Vec<&str> = lines(block).collect();
    let start = lines.iter().rposition(|line| value_of(line, key).is_some())?;
    let continues = |line: &&&str| {
        let words = line.trim();
        let is_field = value_of(line, "name").or(value_of(line, "description")).is_some()
            || indent(line) <= indent(lines[start]) && split_key(words).is_some();
        !words.is_empty() && !words.starts_with('#') && !is_field
    };
    let rest = lines[start + 1..].iter().take_while(continues).map(|line| line.trim());
    let parts: Vec<&str> = match value_of(lines[start], key)? {
        // A name has no continuation.
        name if key == "name" => vec![name],
        ">" | ">-" | ">+" | "|" | "|-" | "|+" => rest.collect(),
        first => [first].into_iter().chain(rest).collect(),
    };
    let value = parts.join(" ");
    let value = value.trim();
    let unquoted =
        ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    Some(unquoted.unwrap_or(value).to_owned())
}
