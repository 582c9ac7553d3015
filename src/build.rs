//! Converts the built-in YAML to JSON, which is many times faster to read, and rebuilds the binary when
//! the data that it embeds changes.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let converted = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("json");
    fs::remove_dir_all(&converted).ok();
    fs::create_dir_all(&converted)?;
    for folder in ["templates", "rules", "playbooks"] {
        println!("cargo::rerun-if-changed={folder}");
        convert(Path::new(folder), &converted)?;
    }
    // Hooks run on the main thread, which has 8 MB of stack on other systems.
    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        let is_msvc = env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc");
        println!("cargo::rustc-link-arg-bins={}8388608", if is_msvc { "/STACK:" } else { "-Wl,--stack," });
    }
    Ok(())
}

/// Writes each YAML file below `folder` as JSON, under the same path in `converted`. A file that cannot be converted
/// is skipped: hostwright then parses its YAML at run time, and reports the error.
fn convert(folder: &Path, converted: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() && !path.ends_with("tests") {
            convert(&path, converted)?;
        } else if path.extension().is_some_and(|extension| extension == "yaml")
            && let Some(json) = to_json(&fs::read(&path)?)
        {
            fs::create_dir_all(converted.join(folder))?;
            fs::write(converted.join(path), json)?;
        }
    }
    Ok(())
}

fn to_json(yaml: &[u8]) -> Option<String> {
    let mut value: serde_yaml::Value = serde_yaml::from_slice(yaml).ok()?;
    value.apply_merge().ok()?;
    serde_json::to_string(&value).ok()
}
