//! The library's errors with remedies in the program's own terms: its commands and its flags.
//!
//! What a remedy puts between backquotes is a command that works when it is pasted into a shell.
//! Where no such command can be spelled, the remedy is in words alone.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use nimtab::brom::{Rule, Shape};
use nimtab::{DEFAULT_FOLDER, Error, ErrorKind, Reason, TableName};

use super::streams::shown;
use crate::text::printable;

/// Sequences up to this length take under a second each, so one command may make them all to the
/// longest of them. Beyond it, making one longer than it need be can cost hours.
const QUICK_LENGTH: u32 = 65_536;

pub(super) fn folder_from_environment() -> Option<PathBuf> {
    env::var_os("NIMTAB_TABLES").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

/// The place and the cause, and then the remedy on a second line.
pub(super) fn worded(error: &Error) -> String {
    match remedy(error).or_else(|| error.advice().map(String::from)) {
        Some(remedy) => format!("{}\n{remedy}", error.message()),
        None => error.message().into(),
    }
}

/// `None` where the library's advice says it all.
fn remedy(error: &Error) -> Option<String> {
    let advice = error.advice().unwrap_or_default();
    let unchecked = match error.kind() {
        ErrorKind::Resources => "; if there is enough after all, add --no-resource-check",
        _ => "",
    };
    let again = |flags: &str| generate(&error.wanted(), parent(error.path()?), flags);
    Some(match error.reason() {
        None if error.kind() == ErrorKind::MissingTable => {
            let wanted = error.wanted();
            let it = if wanted.len() == 1 { "one" } else { "all that this input needs" };
            match generate(&wanted, error.path()?, "") {
                Some(command) => format!("make {it} with `{command}`"),
                None => format!("{advice}, naming the same folder with --tables"),
            }
        }
        Some(Reason::NeedsPeriod) => {
            format!(
                "{advice}; look for one with `{}`",
                generate(&error.wanted(), error.path()?, "")?
            )
        }
        Some(Reason::Damaged | Reason::Wrong | Reason::Unreadable)
            if error.path().is_some() && error.wanted().is_empty() =>
        {
            "check the path: tables have names like brom-5x5-misere.ntb".into()
        }
        Some(Reason::Unreadable) if error.path()?.is_dir() => "move it out of the way".into(),
        Some(Reason::Unreadable) if error.path()?.is_file() => {
            format!("{advice}; or, to replace the file, run `{}`", again(" --force")?)
        }
        Some(Reason::Damaged | Reason::Unreadable) => {
            format!("make it again with `{}`", again("")?)
        }
        Some(Reason::Wrong) => format!("make it again with `{}`", again(" --force")?),
        Some(Reason::Unsupported) => match again(" --force") {
            Some(command) => format!("upgrade nimtab; or, to replace the file, run `{command}`"),
            None => "upgrade nimtab".into(),
        },
        Some(Reason::Misplaced) => {
            let (path, proper) = (error.path()?, error.proper_path()?);
            match (proper.exists(), error.kind()) {
                (false, ErrorKind::BadTable) if !error.wanted().is_empty() => {
                    format!("give it that name, and make this one, with `{}`", again("")?)
                }
                (false, _) => format!("move it with `mv {} {}`", word(path)?, word(proper)?),
                (true, _) => format!("replace it with `{}`", again("")?),
            }
        }
        Some(Reason::Compressed { program, .. }) if program != "zip" => {
            let packed = word(error.path()?)?;
            let command = match error.proper_path() {
                Some(proper) => format!("{program} -dc <{packed} >{}", word(proper)?),
                None if error.wanted().is_empty() => return None,
                None => {
                    format!("{program} -dc <{packed} >{packed}.new && mv {packed}.new {packed}")
                }
            };
            format!("decompress it with `{command}`")
        }
        Some(Reason::BadList) => {
            let folder = word(&Path::new(".").join(parent(error.path()?)))?;
            format!("{advice} with `(cd {folder} && sha256sum *.ntb > SHA256SUMS)`")
        }
        Some(Reason::BadFolder) if error.kind() == ErrorKind::MissingTable => {
            format!("{advice} with --tables")
        }
        Some(Reason::BadFolder | Reason::DiskSpace) => {
            format!("{advice}, or name another folder with --tables{unchecked}")
        }
        Some(Reason::FolderInMemory) => format!("{advice} with --tables{unchecked}"),
        Some(Reason::Memory) => format!("{advice}{unchecked}"),
        Some(Reason::TooManyAtOnce) => format!("{advice} with --threads 1{unchecked}"),
        Some(Reason::AddressSpaceLimit) => format!("{advice}; the limit is ulimit -v"),
        Some(Reason::DataLimit) => format!("{advice}; the limit is ulimit -d"),
        Some(Reason::FileSizeLimit) => format!("{advice}; the limit is ulimit -f"),
        Some(Reason::OpenFilesLimit) => format!("{advice}; the limit is ulimit -n"),
        Some(Reason::OtherShape) => format!("{advice}; another shape needs --board ROWSxCOLUMNS"),
        Some(Reason::OtherGame) => {
            "boards need nimtab query brom, with --board for another shape than 5x5; rows of pins \
             need nimtab query bowling"
                .into()
        }
        Some(Reason::MemoryBound | Reason::OtherPlan) if error.kind() == ErrorKind::Resources => {
            advice.replace("the bound", "--memory")
        }
        Some(Reason::MissingPart) => {
            format!("{advice}, or wait for the job that does; --plan lists what each part needs")
        }
        Some(Reason::Unfinished) => format!("finish it with `{}`", again("")?),
        Some(Reason::ProgressSaved) => {
            "the progress is saved: run the same command to go on".into()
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

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The command that makes all of `wanted` in `folder`.
fn generate(wanted: &[TableName], folder: &Path, flags: &str) -> Option<String> {
    let mut games = Vec::new();
    // By length, with all the quick ones under the longest of them.
    let mut sequences = BTreeMap::<u32, (u32, Vec<String>)>::new();
    for name in wanted {
        match *name {
            TableName::Brom { shape, rule, packed, .. } => {
                let board = (shape != Shape::STANDARD).then(|| format!(" --board {shape:#}"));
                let rule = (rule != Rule::default()).then(|| format!(" --rule {rule}"));
                let flags = [board, rule, packed.then(|| " --packed".into())];
                games.push(format!("brom{}", flags.into_iter().flatten().collect::<String>()));
            }
            TableName::Bowling { k, pins: pins @ 1.., .. } => {
                let (longest, ks) = sequences.entry(pins.max(QUICK_LENGTH)).or_default();
                *longest = pins.max(*longest);
                ks.push(k.to_string());
            }
            TableName::Octal { ref code, up_to: up_to @ 1.., .. } => {
                games.push(format!("octal {code} --up-to {up_to}"));
            }
            _ => return None,
        }
    }
    let bowling =
        |(pins, ks): (u32, Vec<String>)| format!("bowling -k {} --pins {pins}", ks.join(","));
    games.extend(sequences.into_values().map(bowling));
    let tables = tables_flag(folder)?;
    let commands: Vec<_> =
        games.iter().map(|game| format!("nimtab generate {game}{tables}{flags}")).collect();
    (!commands.is_empty()).then(|| commands.join(" && "))
}

/// What makes `generate` write to `folder`.
fn tables_flag(folder: &Path) -> Option<String> {
    if folder == Path::new(DEFAULT_FOLDER) && folder_from_environment().is_none() {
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
    let harmless = if cfg!(windows) { r"/._-+:\" } else { "/._-+:" };
    if text.chars().all(|character| character.is_alphanumeric() || harmless.contains(character)) {
        Some(text)
    } else if cfg!(windows) {
        // The two shells of Windows agree on double quotes, but each expands something in them.
        (!text.contains(['%', '$', '"'])).then(|| format!("\"{text}\""))
    } else {
        Some(format!("'{}'", text.replace('\'', r"'\''")))
    }
}
