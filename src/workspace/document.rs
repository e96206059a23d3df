use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{FileRole, Kind};
use crate::agents::fields::Table;
use crate::agents::manifests::Flaw;
use crate::syntax::{
    DIRECTIVE_PREFIX, Entry, Frontmatter, Markdown, Node, Source, Span, SyntaxError, Tree, json,
    line_at, occurrences,
};
use crate::vfs::paths::{dot_folders, folder_of, name_of};

/// A parsed file. The body is parsed when it is first asked for.
#[derive(Clone)]
pub(crate) struct Document {
    pub path: PathBuf,
    pub role: FileRole,
    pub source: Arc<Source>,
    pub frontmatter: Option<Frontmatter>,
    /// The whole of a JSON, TOML or YAML file.
    data: Tree,
    markdown: OnceLock<Markdown>,
    /// What the layer above has worked out from it.
    derived: OnceLock<Arc<dyn Any + Send + Sync>>,
    may_have_directives: OnceLock<bool>,
}

impl Document {
    pub(crate) fn new(path: &Path, role: FileRole, source: Arc<Source>) -> Document {
        let (kind, text) = (role.kind, source.text());
        let is_meant =
            |block: &Frontmatter| kind.format().is_some() || block.is_well_delimited(text);
        let frontmatter =
            kind.is_markdown().then(|| Frontmatter::parse(text)).flatten().filter(is_meant);
        let data = kind.parse(text);

        Document {
            path: path.to_owned(),
            role,
            source,
            frontmatter,
            data,
            markdown: OnceLock::new(),
            derived: OnceLock::new(),
            may_have_directives: OnceLock::new(),
        }
    }

    pub(crate) fn text(&self) -> &str {
        self.source.text()
    }

    pub(crate) fn kind(&self) -> Kind {
        self.role.kind
    }

    pub(crate) fn folder(&self) -> &Path {
        folder_of(&self.path)
    }

    pub(crate) fn folder_name(&self) -> &str {
        name_of(self.folder())
    }

    pub(crate) fn first_line(&self) -> Span {
        line_at(self.text(), 0)
    }

    pub(crate) fn body_start(&self) -> usize {
        match &self.frontmatter {
            Some(frontmatter) => frontmatter.body_start,
            None if self.kind().is_markdown() => 0,
            None => self.text().len(),
        }
    }

    pub(crate) fn markdown(&self) -> &Markdown {
        self.markdown.get_or_init(|| Markdown::parse(self.text(), self.body_start()))
    }

    /// A value that lasts as long as the document, for the one module that keeps its results there.
    pub(crate) fn derived<T: Any + Default + Send + Sync>(&self) -> &T {
        let derived = self.derived.get_or_init(|| Arc::new(T::default()));
        derived.downcast_ref().expect("a document holds one type of derived value")
    }

    /// False for nearly every file, which spares each rule a search of its own.
    pub(crate) fn may_have_directives(&self) -> bool {
        *self
            .may_have_directives
            .get_or_init(|| occurrences(self.text(), DIRECTIVE_PREFIX).next().is_some())
    }

    /// The frontmatter's map, or the root of a JSON, TOML or YAML file.
    pub(crate) fn fields(&self) -> Option<&Node> {
        self.frontmatter.as_ref().map(|frontmatter| &frontmatter.root).or(self.data.root.as_ref())
    }

    pub(crate) fn syntax_error(&self) -> Option<&SyntaxError> {
        self.frontmatter
            .as_ref()
            .map_or(self.data.error.as_ref(), |frontmatter| frontmatter.error.as_ref())
    }

    pub(crate) fn field(&self, key: &str) -> Option<&Entry> {
        self.fields()?.entry(key)
    }

    /// The maps that the format's table describes, the top level first.
    pub(crate) fn tables(&self) -> Vec<Table<'_>> {
        self.kind()
            .format()
            .zip(self.fields())
            .map(|(format, root)| format.tables(root))
            .unwrap_or_default()
    }

    /// What its agent finds wrong with its configuration, or with its hooks.
    pub(crate) fn configuration_flaws(&self) -> Vec<Flaw> {
        let (kind, Some(root)) = (self.kind(), self.fields()) else { return Vec::new() };
        // Nearly every skill ends here.
        if kind.configuration().is_none() && kind.is_markdown() && root.get("hooks").is_none() {
            return Vec::new();
        }
        kind.configuration_flaws(root, self.is_personal())
    }

    /// What follows if its agent skips it, as far as it can be read.
    pub(crate) fn stakes(&self) -> String {
        let forgiving = self.kind().is_json().then(|| json::parse_with_comments(self.text()).root);
        forgiving.flatten().map(|root| self.kind().stakes(&root)).unwrap_or_default()
    }

    /// Whether it is an agent's file in the home folder, or a copy of one.
    pub(crate) fn is_personal(&self) -> bool {
        let owner = dot_folders(&self.path).next().map(folder_of);
        owner.is_some() && owner == std::env::home_dir().as_deref()
            || self.kind().facts().home_only_key.is_some_and(|key| self.field(key).is_some())
    }

    /// Whether its fields keep the model from starting it.
    pub(crate) fn is_manual_only(&self) -> bool {
        self.field("disable-model-invocation").and_then(|entry| entry.value.flag()) == Some(true)
    }

    /// A scalar field that is not blank.
    pub(crate) fn field_text(&self, key: &str) -> Option<&str> {
        self.field(key)?.value.text().filter(|text| !text.trim().is_empty())
    }
}
