//! The record of what we wrote: one sorted line for each unit, so that it merges well in git.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::model::words;
use crate::paths::{self, Resolver};
use crate::syntax::Format;
use crate::{limits, text};

pub const COMMITTED: &str = ".hostwright/manifest.json";
/// For outputs that git ignores, and that therefore differ between checkouts.
pub const LOCAL: &str = ".hostwright/state/manifest.json";
/// What an apply that is under way is writing. It outlives one that is killed.
pub const JOURNAL: &str = ".hostwright/state/journal.json";

const FORMAT: u64 = 1;
pub const TOOL_VERSION: &str = env!("CARGO_PKG_VERSION");

words!(UnitKind { File = "file", Block = "block", Key = "key", Element = "element" });

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Record {
    /// The file, from the project's root.
    pub path: String,
    /// What we own in it.
    pub unit: UnitKind,
    /// For a key or an element, its JSON pointer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: String,
    /// The file's format, where its extension does not say.
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: Option<Format>,
    /// Of the unit as it is compared.
    pub sha256: String,
    /// Whether we set the file's executable bit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub executable: bool,
    /// What was there before us.
    #[serde(default, skip_serializing_if = "is_default")]
    pub before: Before,
    /// The line stood between git's conflict markers.
    #[serde(skip)]
    pub is_disputed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Before {
    /// The file existed.
    #[serde(skip_serializing_if = "is_default")]
    pub file: bool,
    /// The unit existed, so it stays when we leave. For a block: its markers did.
    #[serde(skip_serializing_if = "is_default")]
    pub unit: bool,
    /// How many of the maps and lists around the unit existed, counting from the root.
    #[serde(skip_serializing_if = "is_default")]
    pub parents: usize,
    /// The white space in the innermost of those, if it was empty.
    #[serde(skip_serializing_if = "is_default")]
    pub gap: String,
    /// The list of the element was one string.
    #[serde(skip_serializing_if = "is_default")]
    pub string: bool,
    /// The file had no last newline.
    #[serde(skip_serializing_if = "is_default")]
    pub unterminated: bool,
    /// It holds what `import` took over. It follows its source, but stays as plain content when we leave.
    #[serde(skip_serializing_if = "is_default")]
    pub imported: bool,
    /// The source of each imported rule that it carries, and the file that it goes back to.
    #[serde(skip_serializing_if = "is_default")]
    pub rules: Vec<[String; 2]>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Record {
    pub fn new(path: &str, unit: UnitKind, sha256: String, before: Before) -> Self {
        Self {
            path: path.into(),
            unit,
            at: String::new(),
            format: None,
            sha256,
            executable: false,
            before,
            is_disputed: false,
        }
    }

    pub fn order(&self) -> (&str, UnitKind, &str, &str) {
        (&self.path, self.unit, &self.at, &self.sha256)
    }
}

/// What hostwright has written in a project. It is generated, and should be committed.
#[derive(Debug, Default, Deserialize, schemars::JsonSchema)]
pub struct Manifest {
    /// The version of this format.
    pub format: u64,
    /// The version of hostwright that last changed it.
    pub tool: String,
    /// In a journal: the folders that may hold staged files.
    #[serde(default)]
    pub folders: Vec<String>,
    /// Everything that hostwright owns.
    pub units: Vec<Record>,
    /// The file is not plain JSON, and must be written again.
    #[serde(skip)]
    pub is_damaged: bool,
}

impl Manifest {
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let text = String::from_utf8_lossy(&text::Encoding::split(bytes).1).into_owned();
        let at = |needle: &str, error: Diagnostic| {
            let start = text.find(needle).unwrap_or_default();
            error.at(file, &text, start..start + needle.len())
        };
        let parsed = serde_json::from_str::<Self>(&text).map_err(|error| (error, Self::salvage(&text)));
        let format = match &parsed {
            Ok(manifest) | Err((_, Ok(manifest))) => manifest.format,
            Err((_, Err(format))) => *format,
        };
        if format > FORMAT {
            let error = Diagnostic::error(
                "newer-manifest",
                format!("this manifest has format {format}, and hostwright {TOOL_VERSION} reads only {FORMAT}"),
            );
            return Err(at("\"format\"", error.with_help("upgrade hostwright")));
        }
        let manifest = parsed.or_else(|(error, salvaged)| {
            let start = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            let help = "restore it from git, or delete it: `hostwright sync` then takes back every file that still matches the sources";
            salvaged.map_err(|_| Diagnostic::error("damaged-manifest", "this manifest cannot be read").at(file, &text, start..start + 1).with_help(help))
        })?;
        let is_plain = |path: &&String| paths::normalize(path).is_ok_and(|plain| plain == **path);
        let named = manifest
            .units
            .iter()
            .map(|record| &record.path)
            .chain(manifest.folders.iter().filter(|folder| !folder.is_empty()));
        match named.into_iter().find(|path| !is_plain(path)) {
            Some(path) => {
                let reason = paths::normalize(path).err().unwrap_or("is not in its plain form");
                let error = Diagnostic::error("unsafe-path", format!("the manifest names `{path}`, which {reason}"));
                Err(at(path, error.with_help("delete that line; hostwright never wrote it")))
            }
            None => Ok(manifest),
        }
    }

    /// Reads line by line what a merge left: both sides of each conflict, and commas out of place.
    /// Failing that, gives the format.
    fn salvage(text: &str) -> Result<Self, u64> {
        let mut manifest = Self { is_damaged: true, ..Self::default() };
        let (mut in_conflict, mut is_whole) = (false, true);
        for line in text.lines().map(|line| line.trim().trim_end_matches(',')) {
            let field =
                |name: &str| line.strip_prefix(&format!("\"{name}\":")).map(|value| value.trim().trim_matches('"'));
            if let Some(side) =
                ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().position(|marker| line.starts_with(marker))
            {
                in_conflict = side < 3;
            } else if let Some(format) = field("format").and_then(|format| format.parse().ok()) {
                manifest.format = manifest.format.max(format);
            } else if let Some(tool) = field("tool") {
                manifest.tool = std::cmp::max_by_key(manifest.tool, tool.to_string(), |tool| version(tool));
            } else if let Ok(record) = serde_json::from_str::<Record>(line) {
                manifest.units.push(Record { is_disputed: in_conflict, ..record });
            } else {
                is_whole &= matches!(line, "" | "{" | "}" | "]" | "\"units\": [");
            }
        }
        let anywhere = serde_json::from_str::<serde_json::Value>(text).ok().and_then(|value| value["format"].as_u64());
        if is_whole && manifest.format > 0 && !in_conflict && text.lines().any(|line| line.trim_end() == "}") {
            Ok(manifest)
        } else {
            Err(anywhere.unwrap_or(manifest.format))
        }
    }

    pub fn read(resolver: &Resolver, file: &str) -> Result<Option<Self>, Diagnostic> {
        let file = &resolver.rehome(file);
        resolver.read(file, limits::FILE_BYTES)?.map(|(bytes, _)| Self::parse(file, &bytes)).transpose()
    }

    pub fn is_from_newer_tool(&self) -> bool {
        version(&self.tool) > version(TOOL_VERSION)
    }
}

fn version(text: &str) -> Vec<u64> {
    text.split(['.', '-', '+']).take(3).map(|part| part.parse().unwrap_or(0)).collect()
}

/// The text of a manifest, or with `folders` of a journal.
pub fn write<'a>(records: impl IntoIterator<Item = &'a Record>, folders: &[String]) -> Vec<u8> {
    let folders =
        if folders.is_empty() { String::new() } else { format!("  \"folders\": {},\n", serde_json::json!(folders)) };
    let mut text =
        format!("{{\n  \"format\": {FORMAT},\n  \"tool\": \"{TOOL_VERSION}\",\n{folders}  \"units\": [").into_bytes();
    for (number, record) in records.into_iter().enumerate() {
        text.extend(if number == 0 { "\n    " } else { ",\n    " }.as_bytes());
        serde_json::to_writer(&mut text, record).ok();
    }
    text.extend(b"\n  ]\n}\n");
    text
}
