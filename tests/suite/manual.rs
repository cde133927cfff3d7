//! The manual is true: its commands run, and its reader of the format works.

use crate::sandbox::Sandbox;
#[cfg(unix)]
use crate::sandbox::{listing, repository};

/// Runs each `$ ` line of a page's `console` blocks beside a copy of `examples/`, and compares its
/// standard output with the lines beneath. Gives how many ran.
#[cfg(unix)]
fn run_page(page: &str) -> usize {
    let sandbox = Sandbox::new();
    sandbox.shell(&format!("cp -R '{}' .", repository("examples").display())).out();
    let text = std::fs::read_to_string(repository(page)).unwrap();
    let blocks = text.split("```console").skip(1).map(|block| block.split("\n```").next().unwrap());
    let commands: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    for command in &commands {
        let (command, expected) = command.split_once('\n').unwrap_or((command, ""));
        let output = sandbox.shell(&command.replace("cargo run -q --release --", "nimtab")).out();
        assert_eq!(output.trim_end(), expected.trim_end(), "{page}: {command}");
    }
    commands.len()
}

#[test]
#[cfg(unix)]
fn the_commands_in_the_readme_print_what_it_shows() {
    assert!(run_page("README.md") > 0, "the README shows no command");
}

#[test]
#[cfg(unix)]
fn the_commands_in_the_docs_print_what_they_show() {
    let pages = listing(&repository("docs"));
    assert!(pages.iter().map(|page| run_page(&format!("docs/{page}"))).sum::<usize>() > 0);
}

#[test]
#[cfg(unix)]
fn the_python_reader_agrees_with_brute_force_and_sees_damage() {
    use crate::reference::brute;

    let sandbox = Sandbox::generated("bowling -k 2,20");
    sandbox.run("generate brom --board 4x4").out();
    let read = |name: &str, indices: &[usize]| {
        let indices: Vec<_> = indices.iter().map(usize::to_string).collect();
        let reader = repository("examples/read_table.py");
        sandbox.shell(&format!(
            "python3 '{}' tables/{name} {}",
            reader.display(),
            indices.join(" ")
        ))
    };
    for (k, last) in [(2, 3000), (20, 2000)] {
        let expected: String =
            brute::grundy(k, last).iter().map(|value| format!("{value}\n")).collect();
        assert!(
            read(&format!("bowling-k{k:02}-2000.ntb"), &Vec::from_iter(0..=last)).out() == expected,
            "K = {k}"
        );
    }
    let (losing, positions) =
        (brute::brom_losing(4, 4, true), Vec::from_iter((0..1 << 16).step_by(51)));
    let expected: String = positions
        .iter()
        .map(|&position| if losing[position] { "losing\n" } else { "winning\n" })
        .collect();
    assert!(read("brom-4x4-misere.ntb", &positions).out() == expected);

    let mut bytes = sandbox.read("tables/brom-4x4-misere.ntb");
    bytes[4096] ^= 1;
    sandbox.write("tables/brom-4x4-misere.ntb", bytes);
    read("brom-4x4-misere.ntb", &[0]).ends(1, &["page 0"]);
    read("absent.ntb", &[0]).ends(1, &["cannot read"]);
    read("brom-4x4-misere.ntb", &[]).ends(2, &["Usage"]);
}

#[test]
fn every_subcommand_has_an_example_and_a_place_in_the_man_page() {
    let sandbox = Sandbox::new();
    let man = sandbox.run("man").out();
    let games = ["generate", "query", "explain"]
        .map(|command| [command.into(), format!("{command} brom"), format!("{command} bowling")]);
    let others =
        ["verify", "info", "export", "export bowling", "completions", "man"].map(String::from);
    for command in games.iter().flatten().chain(&others) {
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
