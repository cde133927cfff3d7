//! The manual is true: its commands run, its links lead somewhere, and its reader of the format
//! works.

use std::fs;

#[cfg(unix)]
use crate::reference::{brute, octal};
#[cfg(unix)]
use crate::sandbox::Finished;
use crate::sandbox::{Sandbox, listing, repository};

/// The path of every page, from the root of the repository.
fn pages() -> Vec<String> {
    let names = |folder| {
        listing(&repository(folder)).into_iter().map(move |name| format!("{folder}/{name}"))
    };
    [".", "docs", "docs/manual"]
        .into_iter()
        .flat_map(names)
        .filter(|it| it.ends_with(".md"))
        .collect()
}

fn text_of(page: &str) -> String {
    fs::read_to_string(repository(page)).unwrap()
}

/// Runs each `$ ` line of those `console` blocks of a page that are `chosen`, beside a copy of
/// `examples/`, and compares its standard output with the lines beneath. A line that starts with
/// `>` continues the command. Gives how many ran.
#[cfg(unix)]
fn run_page(page: &str, chosen: fn(&&str) -> bool) -> usize {
    let (sandbox, text) = (Sandbox::new(), text_of(page).replace("\n>\n", "\n> \n"));
    sandbox.shell(&format!("cp -R '{}' .", repository("examples").display())).out();
    let blocks = text.split("```console").skip(1).map(|block| block.split("\n```").next().unwrap());
    let commands: Vec<_> =
        blocks.filter(chosen).flat_map(|block| block.split("\n$ ").skip(1)).collect();
    for command in &commands {
        let mut ends = command.match_indices('\n').map(|(at, _)| at);
        let end = ends.find(|&at| !command[at..].starts_with("\n> ")).unwrap_or(command.len());
        let (command, expected) =
            (command[..end].replace("\n> ", "\n"), command.get(end + 1..).unwrap_or(""));
        let output = sandbox.shell(&command.replace("cargo run --release --", "nimtab")).out();
        assert_eq!(output.trim_end(), expected.trim_end(), "{page}: {command}");
    }
    commands.len()
}

#[test]
#[cfg(unix)]
fn the_commands_in_the_manual_print_what_it_shows() {
    for page in pages() {
        let ran = run_page(&page, |block| !block.contains("| jq"));
        assert_eq!(ran > 0, text_of(&page).contains("```console"), "{page}");
        assert!(ran > 0 || !["./README.md", "docs/manual/guide.md"].contains(&&*page), "{page}");
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs jq and make, which .ci/run installs"]
fn make_solves_the_parts_of_a_plan_as_the_manual_shows() {
    assert_eq!(run_page("docs/manual/cluster.md", |block| block.contains("| jq")), 1);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let prose = |page: &str| String::from_iter(text_of(page).split("```").step_by(2));
    let anchor = |line: &str| {
        let heading = line.strip_prefix('#')?.trim_start_matches(['#', ' ']).to_lowercase();
        Some(heading.replace(' ', "-").replace(|it: char| !it.is_alphanumeric() && it != '-', ""))
    };
    let mut followed = 0;
    for page in pages() {
        let (folder, text) = (page.rsplit_once('/').unwrap().0, prose(&page));
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { format!("{folder}/{file}") };
            assert!(repository(&target).exists(), "{page}: {link}");
            let has_heading = || prose(&target).lines().filter_map(anchor).any(|it| it == heading);
            assert!(heading.is_empty() || has_heading(), "{page}: {link}");
            followed += 1;
        }
        let is_listed =
            text_of("README.md").contains(&format!("]({})", page.trim_start_matches("./")));
        assert!(is_listed || page == "./README.md", "the README does not list {page}");
    }
    assert!(followed > 100);
}

#[test]
fn the_reference_has_every_flag() {
    let (man, page) =
        (Sandbox::new().run("man").out().replace("\\-", "-"), text_of("docs/manual/commands.md"));
    let words = man.split(|it: char| !it.is_ascii_lowercase() && it != '-');
    let flags = Vec::from_iter(words.filter(|it| it.starts_with("--") && *it != "--version"));
    assert!(flags.contains(&"--checksums-only"));
    for flag in flags {
        assert!(page.contains(&format!("`{flag}")), "{flag}");
    }
}

#[test]
fn the_help_of_each_command_agrees_with_the_lists_of_commands_and_of_games() {
    let (sandbox, squeezed) =
        (Sandbox::new(), |text: &str| String::from_iter(text.split_whitespace()));
    let all = squeezed(&sandbox.run("--help").out());
    for command in [
        "generate", "query", "check", "verify", "info", "explain", "play", "export", "stats",
        "sample",
    ] {
        let help = sandbox.run(&format!("{command} --help")).out();
        let summary = squeezed(help.split("\n\n").next().unwrap());
        assert!(all.contains(&format!("{command}{summary}")), "{help}");
        let usage = help.lines().find(|line| line.starts_with("Usage:")).unwrap();
        for game in ["brom", "bowling", "grid", "heap", "graph"] {
            assert_eq!(usage.contains(game), help.contains(&format!("\n  {game} ")), "{help}");
        }
    }
}

/// Looks `indices` up in a table of the sandbox with `examples/read_table.py`.
#[cfg(unix)]
fn read_in_python(sandbox: &Sandbox, name: &str, indices: &[usize]) -> Finished {
    let indices: Vec<_> = indices.iter().map(usize::to_string).collect();
    let reader = repository("examples/read_table.py");
    sandbox.shell(&format!("python3 '{}' tables/{name} {}", reader.display(), indices.join(" ")))
}

/// Compares some thousand positions of a misère table with brute force.
#[cfg(unix)]
fn python_reads_the_board(sandbox: &Sandbox, name: &str, rows: u32, columns: u32) {
    let losing = brute::brom_losing(rows, columns, true);
    let positions = Vec::from_iter((0..losing.len()).step_by(losing.len() / 1000 + 1));
    let word = |&position: &usize| if losing[position] { "losing\n" } else { "winning\n" };
    let expected: String = positions.iter().map(word).collect();
    assert!(read_in_python(sandbox, name, &positions).out() == expected, "{name}");
}

#[test]
#[cfg(unix)]
fn the_python_reader_agrees_with_brute_force_and_sees_damage() {
    let sandbox =
        Sandbox::generated("octal kayles take:1-20 0.137 4.333 subtract:300 nim --up-to 2000");
    for (name, values) in [
        ("bowling-k02", brute::grundy(2, 3000)),
        ("bowling-k20", brute::grundy(20, 2000)),
        ("octal-0.137", octal::grundy(&[0, 1, 3, 7], 3000)),
        ("heap-subtract-300", octal::values("subtract:300", 3000)),
        ("heap-nim", octal::values("nim", 2000)),
        ("octal-4.333", octal::grundy(&[4, 3, 3, 3], 2000)),
    ] {
        let expected: String = values.iter().map(|value| format!("{value}\n")).collect();
        let all = Vec::from_iter(0..values.len());
        assert!(
            read_in_python(&sandbox, &format!("{name}-2000.ntb"), &all).out() == expected,
            "{name}"
        );
    }
    sandbox.run("generate brom --board 3x3 --measure distance").out();
    let masks = Vec::from_iter(brute::brom_moves(3, 3).into_iter().map(|(_, mask)| mask));
    let expected: String =
        brute::distances(9, &masks, true).iter().map(|it| format!("{it}\n")).collect();
    assert_eq!(
        read_in_python(&sandbox, "brom-3x3-misere-distance.ntb", &Vec::from_iter(0..512)).out(),
        expected
    );
    sandbox.run("generate heap kayles --rule misere --up-to 200").out();
    for (heaps, outcome) in
        [(&[9][..], "losing\n"), (&[9, 5, 5], "winning\n"), (&[1000, 1000], "losing\n")]
    {
        assert_eq!(read_in_python(&sandbox, "misere-octal-0.77-200.ntb", heaps).out(), outcome);
    }
    sandbox.run("generate grid cram --board 1x3").out();
    assert_eq!(
        read_in_python(&sandbox, "grid-cram-1x3-normal.ntb", &[5, 7]).out(),
        "losing\nwinning\n"
    );

    let name = "brom-4x4-misere.ntb";
    sandbox.run("generate brom --board 4x4").out();
    python_reads_the_board(&sandbox, name, 4, 4);

    let mut bytes = sandbox.read(&format!("tables/{name}"));
    bytes[4096] ^= 1;
    sandbox.write(&format!("tables/{name}"), bytes);
    read_in_python(&sandbox, name, &[0]).ends(1, &["page 0"]);
    read_in_python(&sandbox, "absent.ntb", &[0]).ends(1, &["cannot read"]);
    read_in_python(&sandbox, name, &[]).ends(2, &["Usage"]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs Python's zstandard package, which .ci/run installs"]
fn the_python_reader_reads_packed_boards() {
    for (rows, columns) in [(3, 3), (4, 4), (5, 4), (3, 7), (1, 23)] {
        let sandbox = Sandbox::generated(&format!("brom --board {rows}x{columns} --packed"));
        python_reads_the_board(&sandbox, &sandbox.tables()[0], rows, columns);
    }
    // A frame of one raw block, whose header has a window in place of the content's size.
    let frame = r"b'\x28\xb5\x2f\xfd\x00\x20\x19\x00\x00abc'";
    let script = format!("import read_table; print(read_table.decompressed({frame}))");
    let command = format!("cd '{}'; python3 -B -c \"{script}\"", repository("examples").display());
    assert_eq!(Sandbox::new().shell(&command).out(), "b'abc'\n");
}

#[test]
#[cfg(unix)]
fn the_python_reader_finds_the_values_of_a_function() {
    let sandbox = Sandbox::generated("heap wythoff --up-to 300x20");
    let values =
        read_in_python(&sandbox, &sandbox.tables()[0], &[300, 0, 0, 20, 3, 5, 20, 12, 1, 1]);
    assert_eq!(values.out(), "300\n20\n0\n0\n2\n");
}

#[test]
fn every_subcommand_has_an_example_and_a_place_in_the_man_page() {
    let sandbox = Sandbox::new();
    let man = sandbox.run("man").out();
    let games = ["generate", "query", "check", "explain", "play", "stats", "sample"]
        .map(|command| ["", " brom", " bowling", " heap"].map(|game| format!("{command}{game}")));
    let others =
        ["verify", "info", "export", "export bowling", "export heap", "completions", "man"];
    for command in games.iter().flatten().map(String::as_str).chain(others) {
        let help = sandbox.run(&format!("{command} --help")).out();
        let examples = help.split_once("Example").unwrap_or_else(|| panic!("{help}")).1;
        assert!(examples.contains(&format!("nimtab {command}")), "{help}");
        assert!(man.contains(&format!(".SS \"nimtab {command}\"")), "{command}");
    }
    for text in [man, sandbox.run("--help").out()] {
        assert!(text.contains("TacTix") && text.contains("Kayles"));
    }
    assert_eq!(sandbox.run("--version").out(), format!("nimtab {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn completions_know_the_flags_of_every_level() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Sandbox::new().run(&format!("completions {shell}")).out();
        assert!(
            ["tables", "checksums-only", "board"].iter().all(|flag| script.contains(flag)),
            "{shell}"
        );
    }
}
