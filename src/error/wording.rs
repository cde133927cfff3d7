//! Remedies in words, for a shell or for Python. No other part of the library names a command or a
//! flag.
//!
//! A command that a remedy shows works when it is pasted. Where no such command can be spelled, the
//! error's plain advice stands.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Error, ErrorKind, GameWords, Remedy, Wanted};
use crate::system::folders::{DEFAULT_FOLDER, named_folder};
use crate::text::printable;

/// Bowling's tables up to this length take no time, so one command makes them all to the longest of
/// them. Making a larger one longer than it need be can cost hours.
const SHORT_BOWLING: u32 = 1 << 16;

/// Who reads an error, and so which commands and settings its remedy may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// A user of the program.
    Shell {
        /// Whether the command that failed takes `--solve`.
        can_solve: bool,
    },
    /// A user of the Python package.
    Python,
}

impl Error {
    /// The whole message for this audience: where the failure happened and why, and on the last
    /// line what to do about it.
    pub fn worded(&self, audience: Audience) -> String {
        let remedy = self.remedy().and_then(|remedy| audience.say(remedy, self));
        self.lines(remedy.as_deref().or(self.advice()))
    }
}

impl Audience {
    /// `None` where the error's plain advice must do.
    fn say(self, remedy: &Remedy, error: &Error) -> Option<String> {
        let advice = error.advice().unwrap_or_default();
        let [tables, memory, effort, one_thread, unchecked] = match self {
            Self::Shell { .. } => {
                ["--tables", "--memory", "--effort N", "--threads 1", "add --no-resource-check"]
            }
            Self::Python => {
                ["tables=", "memory=", "effort=N", "threads=1", "pass check_resources=False"]
            }
        };
        let or_unchecked = match error.kind() {
            ErrorKind::Resources => format!("; if there is enough after all, {unchecked}"),
            _ => String::new(),
        };
        let make = |wanted: &Wanted| match self {
            Self::Shell { .. } => wanted.command().map(|command| format!("`{command}`")),
            Self::Python => wanted.call(),
        };
        Some(match remedy {
            Remedy::Generate { wanted, or_solve } => {
                let it = if wanted.tables.len() > 1 { "all that this input needs" } else { "one" };
                let made = match make(wanted) {
                    Some(command) => Some(format!("make {it} with {command}")),
                    None if wanted.tables.is_empty() => None,
                    None => Some(format!("{advice}, naming the same folder with {tables}")),
                };
                let solve = match self {
                    Self::Shell { can_solve } => can_solve.then_some("add --solve to solve it in memory"),
                    Self::Python => Some("open the game with solve=True to solve it in memory"),
                };
                let solve = solve.filter(|_| *or_solve);
                match (solve, made) {
                    (Some(solve), Some(made)) => format!("{solve}, or {made}"),
                    (Some(solve), None) => solve.into(),
                    (None, made) => made?,
                }
            }
            Remedy::Finish(wanted) => format!("finish it with {}", make(wanted)?),
            Remedy::Remake(wanted) => format!("make it again with {}", make(wanted)?),
            Remedy::Rename(wanted) => {
                format!("give it that name, and make this one, with {}", make(wanted)?)
            }
            Remedy::AllowReading(wanted) => {
                format!("{advice}; or, to replace the file, run {}", make(wanted)?)
            }
            Remedy::Upgrade(wanted) => match wanted.as_ref().and_then(make) {
                Some(command) => format!("upgrade nimtab; or, to replace the file, run {command}"),
                None => "upgrade nimtab".into(),
            },
            Remedy::NameFolder => format!("name the folder that holds the tables with {tables}"),
            Remedy::OtherFolder => {
                format!("{advice}, or name another folder with {tables}{or_unchecked}")
            }
            Remedy::FolderOnDisk => format!("{advice} with {tables}{or_unchecked}"),
            Remedy::FreeMemory => format!("{advice}{or_unchecked}"),
            Remedy::OneAtATime => format!("{advice} with {one_thread}{or_unchecked}"),
            Remedy::RaiseLimit(letter) => format!("{advice}; the limit is ulimit -{letter}"),
            Remedy::RaiseBound { mebibytes, is_for_plan } => {
                let or = ", or remove that folder to start again in smaller parts";
                format!("raise {memory} to at least {mebibytes}MiB{}", if *is_for_plan { or } else { "" })
            }
            Remedy::RaiseEffort => format!("{advice} with {effort}, which is 1 by default"),
            // Python solves single parts only as the tasks of a cluster, after those that they
            // need.
            Remedy::SolvePartFirst if self == Self::Python => {
                "check that every worker sees the same folder".into()
            }
            _ if self == Self::Python => return None,
            Remedy::SolvePartFirst => {
                format!("{advice}, or wait for the job that does; --plan lists what each part needs")
            }
            Remedy::Fill(folder) => {
                format!("{advice}, or fill this one with `nimtab generate{}`", tables_flag(folder)?)
            }
            Remedy::Move { from, to, compressor } => match (*compressor, path(from)?, path(to)?) {
                (None, from, to) => format!("move it with `mv {from} {to}`"),
                (Some("zip"), ..) => return None,
                (Some(program), from, to) if from == to => {
                    format!("decompress it with `{program} -dc <{to} >{to}.new && mv {to}.new {to}`")
                }
                (Some(program), from, to) => format!("decompress it with `{program} -dc <{from} >{to}`"),
            },
            Remedy::ListAgain(folder) => {
                let folder = path(&Path::new(".").join(folder))?;
                format!("{advice} with `(cd {folder} && sha256sum *.ntb > SHA256SUMS)`")
            }
            Remedy::AskAgain => "the progress is saved: run the same command to go on".into(),
            Remedy::OtherShape => format!("{advice}; another shape needs --board ROWSxCOLUMNS"),
            Remedy::OtherGame => {
                "boards need nimtab query brom, with --board for another shape than 5x5; rows of pins \
                 need nimtab query bowling"
                    .into()
            }
            Remedy::NameLayout(others) if others.is_empty() => format!("{advice}, with --lines"),
            Remedy::NameLayout(others) => {
                let others = others.join(" or --judge ");
                format!("name its layout, in that order, with --lines or --judge {others}")
            }
        })
    }
}

impl Wanted {
    /// The program's command that makes all these tables, if there are any and it can be spelled.
    pub fn command(&self) -> Option<String> {
        let (mut tables, mut bowling) = (Vec::new(), BTreeMap::<_, GameWords>::new());
        for table in &self.tables {
            if table.family != "bowling" {
                tables.push(table.clone());
                continue;
            }
            let together = bowling.entry(table.up_to.clone().max(vec![SHORT_BOWLING]));
            let join = |all: &mut GameWords| {
                all.name += &format!(",{}", table.name);
                all.up_to = all.up_to.clone().max(table.up_to.clone());
            };
            together.and_modify(join).or_insert_with(|| table.clone());
        }
        tables.extend(bowling.into_values());
        let flags = tables_flag(&self.folder)? + if self.force { " --force" } else { "" };
        let commands = tables.iter().map(|table| Some(table.command("generate")? + &flags));
        commands
            .collect::<Option<Vec<_>>>()
            .filter(|all| !all.is_empty())
            .map(|all| all.join(" && "))
    }

    /// The call that makes the first table. Python asks for one at a time.
    fn call(&self) -> Option<String> {
        let GameWords { family, name, board, rule, measure, packed, up_to } =
            self.tables.first()?;
        let (function, name) = match *family {
            "bowling" => ("heap", format!("take:1-{name}")),
            _ => (*family, name.clone()),
        };
        let keyword =
            |key: &str, value: &Option<String>| Some(format!("{key}='{}'", value.as_ref()?));
        let folder = self.folder.to_str().map(|it| if it.is_empty() { "." } else { it })?;
        let arguments = [
            Some(string(&name)?).filter(|_| !name.is_empty()),
            board.as_deref().and_then(string),
            joined(up_to, ", ").map(|it| {
                if up_to.len() > 1 { format!("up_to=({it})") } else { format!("up_to={it}") }
            }),
            keyword("rule", rule),
            keyword("measure", measure),
            packed.then(|| "packed=True".into()),
            Some(format!("tables={}", string(folder)?)),
            self.force.then(|| "force=True".into()),
        ];
        let arguments = Vec::from_iter(arguments.into_iter().flatten()).join(", ");
        Some(format!("nimtab.generate_{function}({arguments})"))
    }
}

impl GameWords {
    /// The program's command for this game, like `nimtab explain grid cram --rule misere` for the
    /// verb `explain`. It is `None` if the game's name cannot be pasted into a shell.
    pub fn command(&self, verb: &str) -> Option<String> {
        let Self { family, name, board, rule, measure, packed, up_to } = self;
        let is_bowling = *family == "bowling";
        let flag =
            |flag: &str, value: &Option<String>| Some(format!("--{flag} {}", value.as_ref()?));
        let words = [
            Some(format!("nimtab {verb} {family}")),
            is_bowling.then(|| "-k".into()),
            Some(word(name)?).filter(|_| !name.is_empty()),
            flag("board", board),
            flag("rule", rule),
            flag("measure", measure),
            packed.then(|| "--packed".into()),
            flag(if is_bowling { "pins" } else { "up-to" }, &joined(up_to, "x")),
        ];
        Some(Vec::from_iter(words.into_iter().flatten()).join(" "))
    }
}

fn joined(numbers: &[u32], between: &str) -> Option<String> {
    (!numbers.is_empty()).then(|| Vec::from_iter(numbers.iter().map(u32::to_string)).join(between))
}

/// What makes `generate` write to `folder`.
fn tables_flag(folder: &Path) -> Option<String> {
    if folder == Path::new(DEFAULT_FOLDER) && named_folder(None).is_none() {
        return Some(String::new());
    }
    Some(format!(" --tables {}", path(folder)?))
}

/// A path as one word of a shell's, which no command takes for a flag.
fn path(path: &Path) -> Option<String> {
    match path.to_str()? {
        "" => word("."),
        text if text.starts_with('-') => word(&format!("./{text}")),
        text => word(text),
    }
}

/// `text` as one word of a shell's, unless it has characters that do not survive being pasted.
fn word(text: &str) -> Option<String> {
    let survives = printable(text) == text && !text.contains('`');
    survives.then(|| shell_escape::escape(text.into()).into())
}

/// `text` as a string of Python's, on the same condition.
fn string(text: &str) -> Option<String> {
    (printable(text) == text)
        .then(|| format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'")))
}
