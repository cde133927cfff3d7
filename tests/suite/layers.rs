//! The code matches `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::sandbox::{listing, repository};

/// A module's path from the crate's root, like `["games", "grid", "solve"]`.
type Module = Vec<String>;

/// The code of every module at or below `path`, without comments and unit tests.
fn modules(path: &Path, parent: &[String]) -> BTreeMap<Module, String> {
    let mut found = BTreeMap::new();
    for name in listing(path) {
        let own = [parent, &[name.trim_end_matches(".rs").to_owned()]].concat();
        match name.as_str() {
            "tests.rs" | "tests" => {}
            _ if path.join(&name).is_dir() => found.extend(modules(&path.join(&name), &own)),
            _ => {
                let text = fs::read_to_string(path.join(&name)).unwrap();
                let lines = text.lines().take_while(|line| !line.starts_with("mod tests"));
                let code = lines.filter(|line| !line.trim_start().starts_with("//"));
                let code = code.collect::<Vec<_>>().join("\n").replace("pub(in crate", "pub(in ");
                found.insert(if name == "mod.rs" { parent.to_vec() } else { own }, code);
            }
        }
    }
    found
}

/// Every path like `a::b::c` in `code`, with `a::{b, c}` counting as two.
fn paths(code: &str) -> Vec<Vec<&str>> {
    let (mut found, mut groups) = (Vec::new(), Vec::<Vec<&str>>::new());
    let (mut path, mut rest) = (Vec::new(), code);
    while let Some(next) = rest.chars().next() {
        let word = rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len());
        if word > 0 {
            path.push(&rest[..word]);
            rest = &rest[word..];
        } else if let Some(after) = rest.strip_prefix("::{") {
            groups.push(path.clone());
            rest = after;
        } else if let Some(after) = rest.strip_prefix("::") {
            rest = after;
        } else {
            if next == '}' {
                groups.pop();
            }
            found.push(std::mem::replace(&mut path, groups.last().cloned().unwrap_or_default()));
            rest = &rest[next.len_utf8()..];
        }
    }
    found.retain(|path| path.len() > 1);
    found
}

/// The modules that each module names.
fn imports(modules: &BTreeMap<Module, String>) -> BTreeMap<Module, BTreeSet<Module>> {
    let resolve = |from: &Module, path: Vec<&str>| {
        let mut at = from.clone();
        for word in path {
            let child = [&at[..], &[word.to_owned()]].concat();
            match word {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                "self" => {}
                _ if modules.contains_key(&child) => at = child,
                _ => break,
            }
        }
        (at != *from).then_some(at)
    };
    let named = |(module, code): (&Module, &String)| {
        (module.clone(), paths(code).into_iter().filter_map(|path| resolve(module, path)).collect())
    };
    modules.iter().map(named).collect()
}

#[test]
fn finds_imports_however_they_are_spelled() {
    let module = |path: &str| path.split('/').map(String::from).collect::<Module>();
    let code = "use super::super::b::X; use crate::{c::{self, Y}, d}; fn f() { super::e::g() }";
    let files = [("a/own", code), ("a", ""), ("a/e", ""), ("b", ""), ("c", ""), ("d", "")];
    let files = files.map(|(path, code)| (module(path), code.to_owned())).into();
    let mut found = imports(&files).remove(&module("a/own")).unwrap();
    found.remove(&Module::new());
    assert_eq!(found, ["a/e", "b", "c", "d"].map(module).into());
}

#[test]
fn every_module_is_on_the_page_and_imports_only_from_rows_below_it() {
    let page = fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let layers = page.split("\n## ").find(|section| section.starts_with("Layers")).unwrap();
    let first_cells =
        layers.lines().filter_map(|line| line.strip_prefix("| `")?.split(" |").next());
    let rows: Vec<Vec<_>> = first_cells
        .map(|cell| cell.split(", ").map(|name| name.trim_matches(['`', '/'])).collect())
        .collect();
    let mut on_page = [&rows.concat()[..], &["lib.rs"]].concat();
    on_page.sort_unstable();
    assert_eq!(on_page, listing(&repository("src")));

    let row = |top: &String| {
        rows.iter().position(|row| row.iter().any(|name| name.trim_end_matches(".rs") == top))
    };
    // The modules of the lowest row may import one another.
    let lowest = Some(rows.len() - 1);
    for (module, imported) in imports(&modules(&repository("src"), &[])) {
        for top in imported.iter().filter_map(|other| other.first()) {
            let is_below = row(top) > row(&module[0]) || row(top) == lowest;
            assert!(*top == module[0] || is_below, "{module:?} imports {top}");
        }
    }
}

#[test]
fn in_the_library_only_the_wording_of_remedies_names_a_command_or_a_flag() {
    // A sentence may speak of nimtab itself, so only a subcommand or a placeholder makes that a
    // command.
    let verbs = "generate query check explain play stats export sample verify info completions man";
    let mut commands = Vec::from(["nimtab {", "ulimit", "sha256sum"].map(String::from));
    commands.extend(verbs.split(' ').flat_map(|it| [format!("nimtab {it}"), format!("`{it}")]));
    let is_flag = |word: &str| {
        let name = word.strip_prefix("--").or(word.strip_prefix('-').filter(|it| it.len() == 1));
        name.is_some_and(|name| name.starts_with(|it: char| it.is_ascii_lowercase()))
    };
    let mut library = modules(&repository("src"), &[]);
    let offends = |code: &str| {
        commands.iter().any(|command| code.contains(command))
            || code.split('"').skip(1).step_by(2).any(|text| text.split([' ', '`']).any(is_flag))
    };
    assert!(offends(&library.remove(&vec!["error".to_owned(), "wording".to_owned()]).unwrap()));
    library.retain(|module, code| module[0] != "cli" && offends(code));
    assert_eq!(library.into_keys().collect::<Vec<_>>(), Vec::<Module>::new());
}

#[test]
fn no_front_end_builds_a_generate_command() {
    let builds = |code: &str| {
        // An example in the help starts a line, after two spaces.
        let code = code.replace("\n  nimtab generate", "").replace(r"\n  nimtab generate", "");
        ["nimtab generate", "nimtab.generate", "(\"generate\""].iter().any(|it| code.contains(it))
    };
    assert!(builds(r#"format!("nimtab generate {game}")"#));
    assert!(builds(r#"words.command("generate")"#));
    assert!(!builds(r#""Example:\n  nimtab generate brom""#));
    for front_end in ["src/cli", "python/src", "web/engine"] {
        let mut found = modules(&repository(front_end), &[]);
        assert!(!found.is_empty(), "{front_end} has no code");
        found.retain(|_, code| builds(code));
        assert_eq!(Vec::from_iter(found.into_keys()), Vec::<Module>::new(), "in {front_end}");
    }
}
