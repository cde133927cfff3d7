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
    link_unwinder_statically();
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

/// Spares each start of the program the loading of libgcc_s, which is a tenth of a small query.
fn link_unwinder_statically() {
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "linux"
        && target("ENV") == "gnu"
        && !target("FEATURE").contains("crt-static")
    {
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
    }
}

fn sound_tables(folder: &Path) -> Vec<String> {
    let Ok(list) = fs::read_to_string(folder.join(sums::FILE_NAME)) else {
        println!("cargo::warning=tables/SHA256SUMS cannot be read, so no table is built in");
        return Vec::new();
    };
    let mut names = Vec::new();
    for (line, entry) in sums::entries(&list) {
        match entry {
            Some(entry) if entry.matches(folder, |_| true).unwrap_or(false) => {
                names.push(entry.name.to_owned());
            }
            _ => println!(
                "cargo::warning=the table on line {line} of tables/SHA256SUMS is missing or \
                 differs, so it is not built in"
            ),
        }
    }
    names
}
