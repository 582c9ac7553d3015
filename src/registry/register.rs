//! The public methods that add, look up and remove the descriptors of a [`Registry`].

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::{Kind, Origin, Registry, Store, descriptor, yaml_file};
use crate::formats::strings::Slug;
use crate::model::adapter::Adapter;
use crate::model::ecosystem::Ecosystem;
use crate::model::pack::Pack;
use crate::sys::diagnostic::{Diagnostic, Error};
use crate::sys::file::File;
use crate::sys::folder::Folder;
use crate::sys::report::Report;

/// What a registry knows about one host, pack or ecosystem.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Descriptor {
    /// Its id, a slug.
    pub id: String,
    /// Its name for people.
    pub name: String,
    /// The layer that it comes from.
    pub origin: Origin,
    /// The layer of the descriptor that it replaces, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<Origin>,
    /// For a host: the address of the documentation that its adapter follows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// For a host: the version that its adapter was run against.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verified: Option<String>,
}

impl Registry {
    /// Adds the descriptor in `folder`, in place of any with its id, and returns that id. If it is not
    /// valid, the registry stays as it was.
    pub fn register(&mut self, kind: Kind, folder: impl AsRef<Path>) -> Result<String, Error> {
        let label = folder.as_ref().display().to_string();
        let mut report = Report::default();
        let path = dunce::canonicalize(folder).map_err(|error| Diagnostic::io("open", &label, &error))?;
        let folder = Folder::read(&path, &label, &path, &mut report);
        report.finish()?;
        self.register_folder(kind, folder)
    }

    /// Like [`Self::register`], for a descriptor in memory, given as the path and the content of each of its files.
    ///
    /// ```
    /// use hostwright::{Kind, Registry};
    ///
    /// let mut registry = Registry::default();
    /// let pack = "{version: 1, id: acme, name: Acme, detect: {high: {file: acme.toml}}}";
    /// registry.register_files(Kind::Pack, [("pack.yaml", pack)])?;
    /// assert_eq!(registry.resolve(Kind::Pack, "acme")?.name, "Acme");
    /// assert!(registry.unregister(Kind::Pack, "acme"));
    /// assert!(registry.list(Kind::Pack).is_empty());
    /// # Ok::<(), hostwright::Error>(())
    /// ```
    pub fn register_files<P: Into<String>, C: Into<Vec<u8>>>(
        &mut self,
        kind: Kind,
        files: impl IntoIterator<Item = (P, C)>,
    ) -> Result<String, Error> {
        let mut folder = Folder { label: "<registered>".into(), files: BTreeMap::new() };
        for (path, content) in files {
            let path: String = path.into();
            let bytes: Vec<u8> = content.into();
            folder.files.insert(descriptor::output_path(&path)?, File::from(bytes));
        }
        self.register_folder(kind, folder)
    }

    fn register_folder(&mut self, kind: Kind, folder: Folder) -> Result<String, Error> {
        let value = yaml_file::read(&folder, kind.stem())?.value()?;
        let id = match value["id"].as_str() {
            Some(id) if Slug::check(id).is_ok() => id.to_string(),
            // The validation below reports an id that is missing or is not a slug.
            _ => "unnamed".to_string(),
        };
        let mut trial = self.clone();
        trial.add(kind, &id, Origin::Registered, Store::Memory(folder));
        trial.resolve(kind, &id)?;
        *self = trial;
        Ok(id)
    }

    /// Reads and validates the descriptor `id`.
    pub fn resolve(&self, kind: Kind, id: &str) -> Result<Descriptor, Error> {
        let id = self.id(kind, id)?;
        let mut report = Report::default();
        let described = self.describe(kind, &id, &mut report);
        let (described, _warnings) = report.finish_with(described)?;
        Ok(described)
    }

    /// A broken descriptor is described too, with its id for a name.
    pub(crate) fn describe(&self, kind: Kind, id: &str, report: &mut Report) -> Option<Descriptor> {
        let entry = self.entry(kind, id)?;
        let mut described = Descriptor {
            id: id.to_string(),
            name: id.to_string(),
            origin: entry.origin,
            replaces: entry.replaces,
            source: None,
            verified: None,
        };
        match kind {
            Kind::Adapter => {
                if let Some(adapter) = descriptor::load::<Adapter>(self, id, report) {
                    described.name = adapter.name.clone();
                    described.source = adapter.source.clone();
                    described.verified = adapter.verified.clone();
                }
            }
            Kind::Pack => {
                if let Some(pack) = descriptor::load::<Pack>(self, id, report) {
                    described.name = pack.name.clone();
                }
            }
            Kind::Ecosystem => {
                if let Some(ecosystem) = descriptor::load::<Ecosystem>(self, id, report) {
                    described.name = ecosystem.name.clone();
                }
            }
        }
        Some(described)
    }

    /// The ids of one kind, sorted.
    pub fn list(&self, kind: Kind) -> Vec<String> {
        self.ids(kind).map(str::to_string).collect()
    }

    /// Removes the descriptor `id`, and tells whether there was one. One that it replaced does not come back.
    pub fn unregister(&mut self, kind: Kind, id: &str) -> bool {
        self.entries.remove(&(kind, id.to_string())).is_some()
    }

    /// Removes every descriptor, the built-in ones included.
    pub fn clear(&mut self) {
        *self = Self::default();
    }
}
