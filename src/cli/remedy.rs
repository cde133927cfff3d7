//! The library's errors with remedies in the program's own terms: its commands and its flags.
//!
//! What a remedy puts between backquotes is a command that works when it is pasted into a shell.
//! Where no such command can be spelled, the remedy is in words alone.

use std::collections::BTreeMap;
use std::path::Path;

use nimtab::grid::{Game, Measure};
use nimtab::heap::SMALL_SEQUENCE;
use nimtab::{DEFAULT_FOLDER, Error, ErrorKind, Reason, Remedy, TableName, Wanted, named_folder};

use super::streams::shown;
use crate::text::printable;

/// The place and the cause, and then the remedy on a second line.
pub(super) fn worded(error: &Error) -> String {
    match error
        .remedy()
        .and_then(|remedy| in_words(&remedy, error))
        .or_else(|| error.advice().map(String::from))
    {
        Some(remedy) => format!("{}\n{remedy}", error.message()),
        None => error.message().into(),
    }
}

/// `None` where the library's advice must do.
fn in_words(remedy: &Remedy, error: &Error) -> Option<String> {
    let advice = error.advice().unwrap_or_default();
    let unchecked = match error.kind() {
        ErrorKind::Resources => "; if there is enough after all, add --no-resource-check",
        _ => "",
    };
    Some(match remedy {
        Remedy::Generate(wanted) => {
            let it = if wanted.tables.len() == 1 { "one" } else { "all that this input needs" };
            match generate(wanted) {
                Some(command) => format!("make {it} with `{command}`"),
                None => format!("{advice}, naming the same folder with --tables"),
            }
        }
        Remedy::SeekPeriod(wanted) => {
            format!("{advice}; look for one with `{}`", generate(wanted)?)
        }
        Remedy::Finish(wanted) => format!("finish it with `{}`", generate(wanted)?),
        Remedy::Remake(wanted) => format!("make it again with `{}`", generate(wanted)?),
        Remedy::Rename(wanted) => {
            format!("give it that name, and make this one, with `{}`", generate(wanted)?)
        }
        Remedy::AllowReading(wanted) => {
            format!("{advice}; or, to replace the file, run `{}`", generate(wanted)?)
        }
        Remedy::Upgrade(wanted) => match wanted.as_ref().and_then(generate) {
            Some(command) => format!("upgrade nimtab; or, to replace the file, run `{command}`"),
            None => "upgrade nimtab".into(),
        },
        Remedy::CheckPath => "check the path: tables have names like brom-5x5-misere.ntb".into(),
        Remedy::MoveAside => "move it out of the way".into(),
        Remedy::Move { from, to, .. } => format!("move it with `mv {} {}`", word(from)?, word(to)?),
        Remedy::Decompress { program, from, to, .. } if *program != "zip" => {
            let command = match (word(from)?, word(to)?) {
                (from, to) if from == to => format!("<{to} >{to}.new && mv {to}.new {to}"),
                (from, to) => format!("<{from} >{to}"),
            };
            format!("decompress it with `{program} -dc {command}`")
        }
        Remedy::ListAgain(folder) => {
            let folder = word(&Path::new(".").join(folder))?;
            format!(
                "copy the list again, or make a new one with `(cd {folder} && sha256sum *.ntb > SHA256SUMS)`"
            )
        }
        Remedy::NameFolder => "name the folder that holds the tables with --tables".into(),
        Remedy::OtherFolder => format!("{advice}, or name another folder with --tables{unchecked}"),
        Remedy::FolderOnDisk => {
            format!("free some memory, or use a folder on disk with --tables{unchecked}")
        }
        Remedy::FreeMemory => format!("{advice}{unchecked}"),
        Remedy::OneAtATime => format!("make fewer tables at once with --threads 1{unchecked}"),
        Remedy::RaiseLimit(limit) => format!(
            "{advice}; the limit is ulimit {}",
            match limit {
                Reason::AddressSpaceLimit => "-v",
                Reason::DataLimit => "-d",
                Reason::FileSizeLimit => "-f",
                _ => "-n",
            }
        ),
        Remedy::RaiseBound { least, plan, .. } => {
            let or =
                plan.as_ref().map(|_| ", or remove that folder to start again in smaller parts");
            format!("raise --memory to at least {}MiB{}", least >> 20, or.unwrap_or_default())
        }
        Remedy::SolvePartFirst => {
            "solve it first, or wait for the job that does; --plan lists what each part needs"
                .into()
        }
        Remedy::AskAgain => "the progress is saved: run the same command to go on".into(),
        Remedy::RaiseEffort => format!("{advice} with --effort N, which is 1 by default"),
        Remedy::OtherShape => format!("{advice}; another shape needs --board ROWSxCOLUMNS"),
        Remedy::NameLayout(layouts) => {
            let flags = Vec::from_iter(layouts.iter().map(|layout| format!("--judge {layout}")));
            format!("name its layout, in that order, with --lines or {}", flags.join(" or "))
        }
        Remedy::OtherGame => {
            "boards need nimtab query brom, with --board for another shape than 5x5; rows of pins \
             need nimtab query bowling"
                .into()
        }
        _ => return None,
    })
}

/// What follows "there is no table in FOLDER".
pub(super) fn for_empty_folder(folder: &Path) -> String {
    let name = "name a folder that has .ntb files";
    match (folder.ancestors().find(|path| path.exists()), tables_flag(folder)) {
        (Some(file), _) if !file.is_dir() => {
            format!("; {} is a file, not a folder\n{name}", shown(file))
        }
        (_, Some(flag)) => format!("\n{name}, or fill this one with `nimtab generate{flag}`"),
        (_, None) => format!("\n{name}"),
    }
}

/// The command that makes all that is wanted.
fn generate(wanted: &Wanted) -> Option<String> {
    let mut games = Vec::new();
    // By length. One command makes all the small ones to the longest of them, but making a larger one
    // longer than it need be can cost hours.
    let mut sequences = BTreeMap::<u32, (u32, Vec<String>)>::new();
    for name in &wanted.tables {
        if let Some((game, packed)) = name.grid() {
            games.push(board_arguments(&game, packed)?);
            continue;
        }
        match *name {
            TableName::Bowling { k, pins: pins @ 1.., .. } => {
                let (longest, ks) = sequences.entry(pins.max(SMALL_SEQUENCE)).or_default();
                *longest = pins.max(*longest);
                ks.push(k.to_string());
            }
            TableName::Octal { ref code, up_to: up_to @ 1.., .. } => {
                games.push(format!("heap {} --up-to {up_to}", word(format!("{code:#}").as_ref())?));
            }
            TableName::Quotient { ref code, up_to: up_to @ 1.., .. } => {
                let code = word(format!("{code:#}").as_ref())?;
                games.push(format!("heap {code} --rule misere --up-to {up_to}"));
            }
            _ => return None,
        }
    }
    let bowling =
        |(pins, ks): (u32, Vec<String>)| format!("bowling -k {} --pins {pins}", ks.join(","));
    games.extend(sequences.into_values().map(bowling));
    let (tables, flags) =
        (tables_flag(&wanted.folder)?, if wanted.force { " --force" } else { "" });
    let commands: Vec<_> =
        games.iter().map(|game| format!("nimtab generate {game}{tables}{flags}")).collect();
    (!commands.is_empty()).then(|| commands.join(" && "))
}

/// The game and the flags that differ from their defaults.
fn board_arguments(game: &Game, packed: bool) -> Option<String> {
    let (ruleset, shape, rule, measure) =
        (game.ruleset(), game.shape(), game.rule(), game.measure());
    let name = if ruleset.is_brom() {
        "brom".into()
    } else {
        format!("grid {}", word(format!("{ruleset:#}").as_ref())?)
    };
    let flags = [
        (shape != ruleset.usual_shape()).then(|| format!(" --board {shape:#}")),
        (rule != ruleset.usual_rule()).then(|| format!(" --rule {rule}")),
        (measure != Measure::Outcome).then(|| format!(" --measure {measure}")),
        packed.then(|| " --packed".into()),
    ];
    Some(flags.into_iter().flatten().fold(name, |words, flag| words + &flag))
}

/// What makes `generate` write to `folder`.
fn tables_flag(folder: &Path) -> Option<String> {
    if folder == Path::new(DEFAULT_FOLDER) && named_folder(None).is_none() {
        return Some(String::new());
    }
    Some(format!(" --tables {}", word(folder)?))
}

/// `path` as one word of a shell's, unless it has characters that do not survive being pasted.
fn word(path: &Path) -> Option<String> {
    let text = path.to_str().filter(|text| printable(text) == *text && !text.contains('`'))?;
    let text = match text {
        "" => ".".to_owned(),
        _ if text.starts_with('-') => format!("./{text}"),
        _ => text.to_owned(),
    };
    let harmless = if cfg!(windows) { r"/._-+:\" } else { "/._-+:," };
    if text.chars().all(|character| character.is_alphanumeric() || harmless.contains(character)) {
        Some(text)
    } else if cfg!(windows) {
        // The two shells of Windows agree on double quotes, but each expands something in them.
        (!text.contains(['%', '$', '"'])).then(|| format!("\"{text}\""))
    } else {
        Some(format!("'{}'", text.replace('\'', r"'\''")))
    }
}
