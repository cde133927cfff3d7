//! Embeds the standard tables that match `tables/SHA256SUMS` as the built-in set.
//!
//! A table that is missing or differs is left out with a warning, so that a change of format can
//! still be built and the tables made again.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

#[path = "src/verify/sums.rs"]
mod sums;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=tables");
    let mut entries = String::new();
    if env::var_os("CARGO_FEATURE_BUILTIN").is_some() {
        for name in sound_tables(Path::new("tables")) {
            let path = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/tables/\", {name:?})");
            writeln!(entries, "    ({name:?}, include_bytes!({path})),")?;
        }
    }
    let target = Path::new(&env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?).join("builtin.rs");
    Ok(fs::write(target, format!("&[\n{entries}]\n"))?)
}

fn sound_tables(folder: &Path) -> Vec<String> {
    let Ok(list) = fs::read(folder.join(sums::FILE_NAME)) else {
        println!("cargo::warning=tables/SHA256SUMS cannot be read, so no table is built in");
        return Vec::new();
    };
    let mut names = Vec::new();
    for (line, entry) in sums::entries(&list) {
        match entry {
            Some(entry) if entry.matches(folder, |_| true).unwrap_or(false) => {
                names.push(entry.name.display().to_string());
            }
            _ => println!(
                "cargo::warning=the table on line {line} of tables/SHA256SUMS is missing or \
                 differs, so it is not built in"
            ),
        }
    }
    names
}
