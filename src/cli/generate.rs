//! `nimtab generate`: tables, or the plan or one part of a packed one.

use std::collections::BTreeSet;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use nimtab::function::UpTo;
use nimtab::grid::{MOST_RAW_CELLS, Ruleset};
use nimtab::heap::{Code, STANDARD_PINS, STANDARD_UP_TO};
use nimtab::{
    ErrorKind, Event, Game, Generated, Generator, Location, OpenTable, Part, Reason, Rule, grid,
    user_folder,
};
use serde_json::json;

use super::context::Context;
use super::failure::{Done, Failure, complain, worded};
use super::games::{BoardOptions, ForEach, GameCommand, Games, HeapGames, HeapRule, Ignored};
use super::info::describe;
use super::progress::{Progress, duration};
use super::streams::{print, shown};
use super::values;
use super::values::{KList, MemoryOption};
use nimtab::text::{counted, grouped, size};

/// Among many games, the needs of one are told only if they are this many bytes.
const WORTH_TELLING: u64 = 256 << 20;
const SHORT_OF_DISK: (ErrorKind, Option<Reason>) = (ErrorKind::Resources, Some(Reason::DiskSpace));

#[derive(clap::Args)]
#[command(after_help = "\
The standard set is brom 5x5 misere, and bowling for K = 1 to 20 up to 2000 pins.

Examples:
  nimtab generate
  nimtab generate --tables /srv/tables")]
pub(super) struct Args {
    #[command(subcommand)]
    game: Option<Games<Self>>,
    /// Write into your data folder, where every command finds the tables from any directory
    #[arg(long, global = true)]
    install: bool,
    /// Go on although the memory or the disk seems short
    #[arg(long, global = true)]
    no_resource_check: bool,
}

#[derive(clap::Args)]
pub(super) struct BoardArgs {
    #[command(flatten)]
    options: BoardOptions,
    /// Solve by symmetry and compress: far smaller and quicker to make, slower to look up. Past 36
    /// cells, a table always is
    #[arg(long)]
    packed: bool,
    #[command(flatten)]
    bound: MemoryOption,
    /// List the parts of a packed board and what each needs, as JSON, and solve none
    #[arg(long)]
    plan: bool,
    /// Solve only this part of the plan
    #[arg(long, value_name = "ID", conflicts_with = "plan")]
    part: Option<String>,
}

#[derive(clap::Args)]
pub(super) struct BowlingArgs {
    /// The most pins that a move takes, 1 to 255: like 3, 1-20 or 3,5,7-9
    #[arg(short, value_name = "LIST", default_value = "1-20", value_parser = values::k_list)]
    k: KList,
    /// The longest run, up to 2e9
    #[arg(long, alias = "up-to", value_name = "N", default_value_t = STANDARD_PINS, value_parser = values::length)]
    pins: u32,
    #[command(flatten)]
    play: HeapRule,
}

#[derive(clap::Args)]
pub(super) struct HeapArgs {
    #[command(flatten)]
    games: HeapGames,
    /// The last heap, up to 2e9; for a function, a bound for all its parameters, or for each like
    /// 300x20 [default: 10000; for two parameters 100, and less for more]
    #[arg(long, alias = "pins", value_name = "N", value_parser = values::parsed::<UpTo>)]
    up_to: Option<UpTo>,
}

impl GameCommand for Args {
    type Grid = BoardArgs;
    type Bowling = BowlingArgs;
    type Heap = HeapArgs;
    type Graph = Ignored;

    const ABOUT: ForEach = ForEach {
        grid: "Decide every position of a board",
        bowling: "Compute Grundy sequences; an interrupted run goes on where it stopped",
        heap: "Compute the Grundy sequences of games on heaps, or their misère quotients",
        graph: "",
    };
    const EXAMPLES: ForEach = ForEach {
        grid: "\
A packed board that does not fit in memory is solved in parts, and an interrupted run goes on from \
those that it finished. To share the parts among machines, list them with --plan, solve each with \
--part, and then run the command without either to join them.

Examples:
  nimtab generate brom --board 5x6 --rule normal
  nimtab generate grid cram --board 5x6 --measure value
  nimtab generate brom --board 6x6 --packed
  nimtab generate brom --board 5x8 --memory 4GiB",
        bowling: "Example:\n  nimtab generate bowling -k 3,5,7-9 --pins 1e5",
        heap: "Examples:\n  nimtab generate heap 0.16 dawsons-chess take:2,3 --up-to 6e5\n  nimtab generate heap dawsons-chess --rule misere --up-to 32\n  nimtab generate heap wythoff 'lambda n, m: [(n - k, k) for k in range(1, m + 2)]' --up-to 300x20",
        graph: "",
    };

    fn grid(&self, ruleset: &Ruleset, board: &BoardArgs, context: &Context) -> Done {
        let game = &board.options.game(ruleset)?;
        self.generate(1, board.bound.memory, context, |generator| {
            if !board.packed && game.shape().cells() <= MOST_RAW_CELLS {
                if board.plan || board.part.is_some() {
                    return Err(Failure::misuse("only a packed table has parts; add --packed"));
                }
                if board.bound.memory.is_some() {
                    context.note("warning: --memory does not bind a raw table; add --packed");
                }
                return Ok(vec![generator.grid(game)?]);
            }
            match &board.part {
                Some(id) => solve_part(generator, game, id, context)?,
                None if board.plan => print_plan(generator, game, context)?,
                None => return Ok(vec![generator.packed_grid(game)?]),
            }
            Ok(Vec::new())
        })
    }

    fn bowling(&self, BowlingArgs { k, pins, play }: &BowlingArgs, context: &Context) -> Done {
        let codes = Vec::from_iter(k.0.iter().copied().map(Code::bowling));
        self.generate(codes.len(), None, context, |generator| {
            sequences(generator, &codes, play.rule, *pins, context)
        })
    }

    fn heap(&self, HeapArgs { games, up_to }: &HeapArgs, context: &Context) -> Done {
        let (rule, games, mut seen) = (games.play.rule, games.playable(context)?, BTreeSet::new());
        let codes = Vec::from_iter(
            games.iter().filter_map(Game::code).filter(|it| seen.insert(it.clone())),
        );
        let last = match up_to.as_ref().map_or(&[STANDARD_UP_TO][..], UpTo::bounds) {
            _ if codes.is_empty() => STANDARD_UP_TO,
            &[last] if last > 0 => last,
            _ => {
                return Err(Failure::misuse(format!(
                    "--up-to must be one number from 1 on for {}",
                    codes[0].name()
                )));
            }
        };
        let mut functions = Vec::new();
        for function in games.iter().filter_map(Game::function) {
            if rule == Rule::Misere {
                return Err(Failure::misuse(format!(
                    "{} has no table under the misère rule; query, explain and play search it",
                    function.name()
                )));
            }
            let bounds = up_to.clone().unwrap_or_else(|| UpTo::standard(function));
            functions.push((function, bounds.of(function).map_err(Failure::misuse)?));
        }
        self.generate(games.len(), None, context, |generator| {
            let mut tables = if codes.is_empty() {
                Vec::new()
            } else {
                sequences(generator, &codes, rule, last, context)?
            };
            for (function, up_to) in &functions {
                tables.push(generator.function(function, up_to)?);
            }
            Ok(tables)
        })
    }
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Done {
        match &self.game {
            Some(game) => game.run(&self, context),
            None => self.generate(1, None, context, |generator| Ok(generator.standard()?)),
        }
    }

    /// Runs `make` within `memory`, and tells of each table as it is finished. `games` is how many
    /// were named.
    fn generate(
        &self,
        games: usize,
        memory: Option<u64>,
        context: &Context,
        make: impl FnOnce(Generator<'_>) -> Result<Vec<Generated>, Failure>,
    ) -> Done {
        let started = Instant::now();
        let folder = match (self.install, &context.tables) {
            (false, _) => context.folder(),
            (true, None) => user_folder().ok_or_else(|| {
                Failure::Other("you have no data folder\nset HOME or XDG_DATA_HOME".into())
            })?,
            (true, Some(_)) => {
                return Err(Failure::misuse("--install and --tables each name a folder; give one"));
            }
        };
        let tables = {
            let progress = Progress::new(context);
            let observer = |event: Event<'_>| match event {
                Event::Planned { memory, disk, .. }
                    if games > 1 && !context.verbose && memory + disk < WORTH_TELLING =>
                {
                    ControlFlow::Continue(())
                }
                Event::Finished { table, kept, .. } if !context.quiet => {
                    let flow = progress.observe(event);
                    if kept || self.game.is_some() || context.verbose {
                        progress.note(&finished(&folder.join(table), kept, context));
                    }
                    flow
                }
                _ => progress.observe(event),
            };
            let mut job = context.job()?.observer(&observer);
            if let Some(bytes) = memory {
                job = job.memory(bytes);
            }
            let generator = Generator::new(&folder, job).force(context.force);
            make(generator.check_resources(!self.no_resource_check))?
        };
        let took = duration(started.elapsed().as_secs_f64());
        if context.quiet {
            return Ok(());
        }

        let made = tables.iter().filter(|table| !table.kept);
        let written = made.clone().count() as u64;
        let bytes = made.filter_map(|table| Some(table.path.metadata().ok()?.len())).sum();
        if written > 0 {
            let what = if self.game.is_none() {
                " (brom 5×5, and bowling K = 1 to 20 for 2,000 pins)"
            } else {
                ""
            };
            let tables = counted(written, "table");
            context.note(format_args!(
                "wrote {tables}{what} to {}: {} in {took}",
                shown(&folder),
                size(bytes)
            ));
        }
        Ok(())
    }
}

/// The line that tells of a table which is in place.
fn finished(path: &Path, kept: bool, context: &Context) -> String {
    if kept {
        let why = match context.force {
            true => "from the run that was interrupted",
            false => "and sound; --force makes it anew",
        };
        return format!("{} is already there {why}", shown(path));
    }
    let summary = Location::file(path).open().and_then(|table| {
        let mut facts = Vec::from(describe(&table));
        if let OpenTable::Heaps(table) = &table {
            facts.push(format!("largest value {}", grouped(table.largest_value()?)));
        }
        Ok(format!("{}: {}", shown(path), facts.join(", ")))
    });
    summary.unwrap_or_else(|error| format!("warning: {}", error.message()))
}

/// Makes the table of each game under `rule`. A misère quotient that is given up on does not stop
/// the others.
fn sequences(
    generator: Generator<'_>,
    codes: &[Code],
    rule: Rule,
    up_to: u32,
    context: &Context,
) -> Result<Vec<Generated>, Failure> {
    if rule == Rule::Normal {
        return Ok(generator.heap(codes, up_to)?);
    }
    let mut tables = Vec::new();
    for code in codes {
        if code.is_subtraction() {
            context.note(format_args!(
                "{} only subtracts, so its ordinary table decides misère play too",
                code.name()
            ));
        }
        match generator.misere(code, up_to) {
            Err(error) if codes.len() > 1 && error.reason() == Some(Reason::GaveUp) => {
                complain(worded(&error))
            }
            made => tables.push(made?),
        }
    }
    match codes.len() - tables.len() {
        0 => Ok(tables),
        short => Err(Failure::Other(format!("{} stopped short", counted(short as u64, "game")))),
    }
}

fn solve_part(generator: Generator<'_>, game: &grid::Game, id: &str, context: &Context) -> Done {
    let part = generator.grid_part(game, id).map_err(|error| match error.kind() {
        ErrorKind::Input => Failure::misuse(format!("{}; --plan lists the IDs", error.message())),
        _ => error.into(),
    })?;
    context.note(match part.kept {
        true => format!("{} is already there and sound", shown(&part.path)),
        false => format!("wrote {}", shown(&part.path)),
    });
    Ok(())
}

/// One JSON array, with a part on each line.
fn print_plan(generator: Generator<'_>, game: &grid::Game, context: &Context) -> Done {
    let parts = match generator.grid_plan(game) {
        // A plan takes no room itself, and that for its parts may be found later.
        Err(error) if (error.kind(), error.reason()) == SHORT_OF_DISK => {
            context.note(format_args!("warning: {}", error.message()));
            generator.check_resources(false).grid_plan(game)?
        }
        parts => parts?,
    };
    print(|out| {
        for (place, Part { id, needs, done, .. }) in parts.enumerate() {
            let before = if place == 0 { "[" } else { ",\n" };
            write!(out, "{before}{}", json!({ "id": id, "needs": needs, "done": done }))?;
        }
        Ok(writeln!(out, "]")?)
    })
}
