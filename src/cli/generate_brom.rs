//! `nimtab generate brom`: a table, or the plan or one part of a packed one.

use std::io::Write;

use nimtab::brom::MOST_RAW_CELLS;
use nimtab::{ErrorKind, Generated, Generator, Part, Reason};
use serde_json::json;

use super::context::Context;
use super::failure::Failure;
use super::streams::{print, shown};
use super::values::{BoardOptions, MemoryOption};

const SHORT_OF_DISK: (ErrorKind, Option<Reason>) = (ErrorKind::Resources, Some(Reason::DiskSpace));

#[derive(clap::Args)]
#[command(after_help = "\
A packed board that does not fit in memory is solved in parts, and an interrupted run goes on from \
those that it finished. To share the parts among machines, list them with --plan, solve each with \
--part, and then run the command without either to join them.

Examples:
  nimtab generate brom --board 5x6 --rule normal
  nimtab generate brom --board 6x6 --packed
  nimtab generate brom --board 5x8 --memory 4GiB")]
pub(super) struct BoardArgs {
    #[command(flatten)]
    options: BoardOptions,
    /// Solve by symmetry and compress: far smaller and quicker to make, slower to look up. Past 36 cells, a table always is
    #[arg(long)]
    packed: bool,
    #[command(flatten)]
    pub(super) bound: MemoryOption,
    /// List the parts of a packed board and what each needs, as JSON, and solve none
    #[arg(long)]
    plan: bool,
    /// Solve only this part of the plan
    #[arg(long, value_name = "ID", conflicts_with = "plan")]
    part: Option<String>,
}

impl BoardArgs {
    /// Gives the table, if that is what was asked for.
    pub(super) fn run(
        &self,
        generator: &Generator<'_>,
        context: &Context,
    ) -> Result<Option<Generated>, Failure> {
        let (shape, rule) = (self.options.board, self.options.play.rule);
        if !self.packed && shape.cells() <= MOST_RAW_CELLS {
            if self.plan || self.part.is_some() {
                return Err(Failure::misuse("only a packed table has parts; add --packed"));
            }
            if self.bound.memory.is_some() {
                context.note("warning: --memory does not bind a raw table; add --packed");
            }
            return Ok(Some(generator.brom(shape, rule)?));
        }
        if self.plan {
            print_plan(match generator.plan(shape, rule) {
                // A plan takes no room itself, and that for its parts may be found later.
                Err(error) if (error.kind(), error.reason()) == SHORT_OF_DISK => {
                    context.note(format_args!("warning: {}", error.message()));
                    generator.check_resources(false).plan(shape, rule)?
                }
                parts => parts?,
            })?;
        } else if let Some(id) = &self.part {
            let part = generator.part(shape, rule, id).map_err(|error| match error.kind() {
                ErrorKind::Input => {
                    Failure::misuse(format!("{}; --plan lists the IDs", error.message()))
                }
                _ => error.into(),
            })?;
            context.note(match part.kept {
                true => format!("{} is already there and sound", shown(&part.path)),
                false => format!("wrote {}", shown(&part.path)),
            });
        } else {
            return Ok(Some(generator.packed_brom(shape, rule)?));
        }
        Ok(None)
    }
}

/// One JSON array, with a part on each line.
fn print_plan(parts: impl Iterator<Item = Part>) -> Result<(), Failure> {
    print(|out| {
        for (place, Part { id, needs, done, .. }) in parts.enumerate() {
            let before = if place == 0 { "[" } else { ",\n" };
            write!(out, "{before}{}", json!({ "id": id, "needs": needs, "done": done }))?;
        }
        Ok(writeln!(out, "]")?)
    })
}
