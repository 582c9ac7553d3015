//! Paths inside a project. They are strings from the root with `/` between their parts.

use std::path::{Component, Path, PathBuf, Prefix};

use gix_validate::path::component;

/// `path` without `.` and empty parts, or the reason why it is unsafe.
pub fn normalize(path: &str) -> Result<String, &'static str> {
    if path.starts_with(['/', '~']) || path.as_bytes().get(1) == Some(&b':') {
        return Err("is not relative to the project");
    }
    if path.contains(|c: char| c == '\\' || c.is_control()) {
        return Err("holds a backslash or a control character");
    }
    let mut normalized = String::with_capacity(path.len());
    let mut enters_git = false;
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." {
            return Err("leaves the project");
        }
        enters_git |= is_git_folder(part);
        if !normalized.is_empty() {
            normalized.push('/');
        }
        normalized.push_str(part);
    }
    if enters_git {
        Err("enters `.git`")
    } else if normalized.is_empty() || path.ends_with('/') {
        Err("names no file")
    } else {
        Ok(normalized)
    }
}

/// Whether `name` can mean `.git`. Some file systems ignore case and trailing dots, and have short names.
pub fn is_git_folder(name: &str) -> bool {
    let name = name.trim_end_matches(['.', ' ']);
    name.eq_ignore_ascii_case(".git") || name.eq_ignore_ascii_case("git~1")
}

/// The first part of `path` that Windows cannot store: a device's name such as `aux.md`, or a name that has one of
/// `<>:"|?*`, or that ends in a dot or a space.
pub fn unfit_for_windows(path: &str) -> Option<&str> {
    let options = component::Options { protect_windows: true, protect_ntfs: true, protect_hfs: false };
    let mut names = path.split('/').filter(|name| !matches!(*name, "" | "." | "..") && !is_git_folder(name));
    names.find(|name| gix_validate::path::component((*name).into(), None, options).is_err())
}

pub fn join(folder: &str, name: &str) -> String {
    if matches!(folder, "" | ".") { name.to_string() } else { [folder, "/", name].concat() }
}

/// The folder, which is empty for the root, and the name.
pub fn split(path: &str) -> (&str, &str) {
    match memchr::memrchr(b'/', path.as_bytes()) {
        Some(slash) => (&path[..slash], &path[slash + 1..]),
        None => ("", path),
    }
}

/// The folders that contain `path`, from the outermost inwards, without the root.
pub fn folders_above(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    memchr::memchr_iter(b'/', path.as_bytes()).map(|end| &path[..end])
}

/// Whether `path` is `folder` or lies in it.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `path` relative to `root`, if it is inside.
pub fn relative(root: &Path, path: &Path) -> Option<String> {
    let names: Option<Vec<&str>> = strip_root(root, path)?.iter().map(|name| name.to_str()).collect();
    Some(names?.join("/"))
}

/// Like [`Path::strip_prefix`], for any spelling of the same folder.
pub fn strip_root<'a>(root: &Path, path: &'a Path) -> Option<&'a Path> {
    let mut rest = path.components();
    let is_inside = root.components().all(|part| rest.next().is_some_and(|other| is_same_part(part, other)));
    is_inside.then_some(rest.as_path())
}

/// Windows ignores letter case, and spells a drive `\\?\C:` in a long path.
fn is_same_part(a: Component, b: Component) -> bool {
    let drive = |part| match part {
        Component::Prefix(prefix) if let Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) = prefix.kind() => {
            Some(letter.to_ascii_uppercase())
        }
        _ => None,
    };
    let is_same_drive = || drive(a).is_some() && drive(a) == drive(b);
    a == b || cfg!(windows) && (a.as_os_str().eq_ignore_ascii_case(b) || is_same_drive())
}

/// `path` with each `..` applied, without asking the file system.
pub fn collapse(path: &Path) -> PathBuf {
    let mut collapsed = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            collapsed.pop();
        } else {
            collapsed.push(part);
        }
    }
    collapsed
}

/// Whether `name` is junk that an editor, a tool or an operating system leaves in folders.
pub fn is_junk(name: &str) -> bool {
    const NAMES: [&str; 9] = [
        ".ds_store",
        "thumbs.db",
        "desktop.ini",
        "__macosx",
        "__pycache__",
        "node_modules",
        ".venv",
        ".gitkeep",
        ".idea",
    ];
    const ENDINGS: [&str; 9] = ["~", ".swp", ".swo", ".bak", ".orig", ".rej", ".tmp", ".pyc", ":zone.identifier"];
    let name = name.to_ascii_lowercase();
    NAMES.contains(&name.as_str())
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || ["._", ".#", "~$", ".~lock."].iter().any(|start| name.starts_with(start))
        || name.starts_with('#') && name.ends_with('#')
}

/// The way from `folder` to `path`, with `..` where it leads upwards. Both start from the same folder.
pub fn route(folder: &Path, path: &Path) -> String {
    let shared = folder.components().zip(path.components()).take_while(|(a, b)| is_same_part(*a, *b)).count();
    let up = folder.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

/// `path` made absolute, with links followed in as much of it as exists.
pub fn follow_links(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or(path.into());
    let mut resolved = PathBuf::new();
    for component in absolute.components() {
        let next = resolved.join(component);
        resolved = dunce::canonicalize(&next).unwrap_or_else(|_| collapse(&next));
    }
    resolved
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_must_name_a_file_inside_the_project() {
        assert_eq!(normalize("./a//b/./c"), Ok("a/b/c".into()));
        for path in ["", "a/", "/a", "~/a", "c:a", "a/../b", "a\\b", "a\nb", ".git/config", "a/.GIT./b", "git~1/a"] {
            assert!(normalize(path).is_err(), "{path}");
        }
    }

    #[test]
    fn the_names_that_windows_reserves_are_found_in_any_part() {
        for name in ["aux", "CON.md", "nul.tar.gz", "com1", "a:b", "what?.md", "a*", "a|b", "a.", "a "] {
            assert_eq!(unfit_for_windows(&format!("skills/{name}/SKILL.md")), Some(name));
        }
        assert_eq!(unfit_for_windows("./.config/auxiliary/console/com10/a b.é"), None);
    }

    #[test]
    #[cfg(windows)]
    fn a_windows_path_is_inside_its_root_however_it_is_spelled() {
        for path in [r"C:\App\src\a.rs", "c:/app/src/a.rs", r"\\?\C:\App\src\a.rs"] {
            assert_eq!(relative(Path::new(r"C:\App"), Path::new(path)).as_deref(), Some("src/a.rs"), "{path}");
            assert_eq!(route(Path::new(r"C:\App\web"), Path::new(path)), "../src/a.rs", "{path}");
        }
        assert_eq!(relative(Path::new(r"C:\App"), Path::new(r"D:\App\a.rs")), None);
    }

    #[test]
    fn a_folder_holds_only_whole_names() {
        assert!(is_within("a/b", "a") && is_within("a", "a") && is_within("a", ""));
        assert!(!is_within("ab", "a"));
    }
}
