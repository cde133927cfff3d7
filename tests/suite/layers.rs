//! The code matches `docs/architecture.md`.

use std::fs;
use std::path::Path;

use crate::sandbox::{listing, repository};

/// All source text at or below `path`.
fn source(path: &Path) -> String {
    if path.is_dir() {
        listing(path).iter().map(|name| source(&path.join(name))).collect()
    } else {
        fs::read_to_string(path).unwrap()
    }
}

#[test]
fn every_module_is_on_the_page_and_imports_only_from_rows_below_it() {
    let page = fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let first_cells = page.lines().filter_map(|line| line.strip_prefix("| `")?.split(" |").next());
    let rows: Vec<Vec<_>> = first_cells
        .map(|cell| cell.split(", ").map(|name| name.trim_matches(['`', '/'])).collect())
        .collect();
    let mut on_page = [&rows.concat()[..], &["lib.rs"]].concat();
    on_page.sort_unstable();
    assert_eq!(on_page, listing(&repository("src")));

    let module = |name: &str| name.trim_end_matches(".rs").to_owned();
    for (index, row) in rows.iter().enumerate() {
        for name in row {
            let mut allowed: Vec<_> = rows[index + 1..].concat().into_iter().map(module).collect();
            // `brute` is the unit tests' reference.
            allowed.extend([module(name), "brute".into()]);
            let code = source(&repository("src").join(name));
            let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
            for path in lines
                .filter(|line| !line.contains("pub(in "))
                .flat_map(|line| line.split("crate::").skip(1))
            {
                let heads = match path.strip_prefix('{') {
                    Some(group) => group.split('}').next().unwrap().split(", ").collect(),
                    None => vec![path.split([':', ';']).next().unwrap()],
                };
                assert!(
                    heads.iter().all(|head| allowed.contains(&head.to_string())),
                    "{name} imports crate::{path}"
                );
            }
        }
    }
}
