//! `nimtab completions` and `nimtab man`.

use std::io::Write;

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::context::print;
use super::failure::Failure;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimtab completions bash > ~/.local/share/bash-completion/completions/nimtab
  nimtab completions fish > ~/.config/fish/completions/nimtab.fish")]
pub(super) struct CompletionsArgs {
    /// The shell to complete for
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl CompletionsArgs {
    pub(super) fn run(self, mut command: Command) -> Result<(), Failure> {
        // The generator panics on a write error, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "nimtab", &mut script);
        print(|out| Ok(out.write_all(&script)?))
    }
}

/// One page for the program and all its subcommands.
pub(super) fn man(command: Command) -> Result<(), Failure> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let page = Man::new(command.clone());
    let mut rest = Roff::new();
    rest.control("SH", ["COMMANDS"]);
    describe_subcommands(&command, &mut rest);
    rest.control("SH", ["NOTES"]);
    verbatim(&command.get_after_help().unwrap_or_default().to_string(), &mut rest);
    print(|out| {
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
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
