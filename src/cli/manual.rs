//! `nimtab completions` and `nimtab man`, which are both made from the definitions of the commands
//! and their flags.

use std::io::Write;

use clap::{Arg, Command, ValueHint};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::failure::Failure;
use super::streams::print;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(nimtab completions bash)         # in ~/.bashrc
  source <(nimtab completions zsh)          # in ~/.zshrc, after compinit
  nimtab completions fish | source          # in config.fish
  nimtab completions powershell | Out-String | iex")]
pub(super) struct CompletionsArgs {
    /// The shell to complete for
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl CompletionsArgs {
    pub(super) fn run(self, command: Command) -> Result<(), Failure> {
        let mut command = offering_files_only_for_paths(command);
        // The generator panics on a write error, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "nimtab", &mut script);
        print(|out| Ok(out.write_all(&script)?))
    }
}

/// Shells offer file names for any value that has no hint.
fn offering_files_only_for_paths(mut command: Command) -> Command {
    fn hinted(command: Command) -> Command {
        let hint = |arg: Arg| match arg.get_action().takes_values()
            && arg.get_value_hint() == ValueHint::Unknown
        {
            true => arg.value_hint(ValueHint::Other),
            false => arg,
        };
        command.mut_args(hint).mut_subcommands(hinted)
    }
    command.build();
    hinted(command)
}

/// One page for the program and all its subcommands.
pub(super) fn man(command: Command) -> Result<(), Failure> {
    let mut command = command.disable_help_subcommand(true).term_width(70);
    command.build();
    let page = Man::new(command.clone());
    let (mut opening, mut rest) = (Roff::new(), Roff::new());
    opening.control("SH", ["SYNOPSIS"]).text([roman("nimtab [OPTIONS] COMMAND [ARGUMENTS]")]);
    rest.control("SH", ["COMMANDS"]);
    describe_subcommands(&command, &mut rest);
    // Each titled paragraph at the end of the help becomes a section.
    let notes = command.get_after_help().unwrap_or_default().to_string();
    for (title, text) in notes.split("\n\n").filter_map(|paragraph| paragraph.split_once(":\n")) {
        let (part, title) =
            if title == "Games" { (&mut opening, "Description") } else { (&mut rest, title) };
        verbatim(text, part.control("SH", [title.to_uppercase().as_str()]));
    }
    print(|out| {
        page.render_title(out)?;
        page.render_name_section(out)?;
        opening.to_writer(out)?;
        page.render_options_section(out)?;
        Ok(rest.to_writer(out)?)
    })
}

fn describe_subcommands(command: &Command, page: &mut Roff) {
    for subcommand in command.get_subcommands() {
        let mut own = subcommand.clone().mut_args(|arg| {
            let common = arg.get_help_heading().is_some() || arg.get_id() == "help";
            arg.hide(common)
        });
        page.control("SS", subcommand.get_bin_name());
        verbatim(&own.render_help().to_string(), page);
        describe_subcommands(subcommand, page);
    }
}

fn verbatim(text: &str, page: &mut Roff) {
    page.control("nf", []);
    for line in text.lines() {
        page.text([roman(line)]);
    }
    page.control("fi", []);
}
