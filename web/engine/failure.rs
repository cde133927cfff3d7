//! Errors as JavaScript gets them, with the command that would do a job that is too large.

use nimtab::{Error, ErrorKind, Reason, TableName};
use serde_json::json;
use wasm_bindgen::JsValue;

use crate::rules::{Rules, word};

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// It is thrown as a string of JSON.
pub struct Failure {
    cause: String,
    advice: Option<String>,
    /// `None` unless the job is too large. Then it lists what the program must run, in turn.
    commands: Option<Vec<String>>,
    needs_effort: bool,
}

impl Failure {
    pub(crate) fn too_large(cause: &str, wanted: Vec<TableName>) -> Self {
        Self {
            advice: Some(
                "the program nimtab can do it, and first says if that takes much memory or disk"
                    .into(),
            ),
            commands: Some(wanted.iter().filter_map(generate).collect()),
            ..cause.into()
        }
    }

    /// Adds the command that asks the question, if the program is needed.
    pub(crate) fn then(mut self, command: impl FnOnce() -> String) -> Self {
        let effort = if self.needs_effort { " --effort 4" } else { "" };
        if let Some(commands) = &mut self.commands {
            commands.push(command() + effort);
        }
        self
    }
}

/// The command that makes a table.
fn generate(name: &TableName) -> Option<String> {
    if let Some((game, packed)) = name.grid() {
        let flags = format!("--board {:#}{}", game.shape(), if packed { " --packed" } else { "" });
        return Some(Rules::of(&game).command("generate", &flags));
    }
    let arguments = match name {
        TableName::Bowling { k, pins, .. } => format!("bowling -k {k} --pins {pins}"),
        TableName::Octal { code, up_to, .. } => format!("heap {} --up-to {up_to}", word(code)),
        TableName::Quotient { code, up_to, .. } => {
            format!("heap {} --rule misere --up-to {up_to}", word(code))
        }
        _ => return None,
    };
    Some(format!("nimtab generate {arguments}"))
}

impl From<&str> for Failure {
    fn from(cause: &str) -> Self {
        Self { cause: cause.into(), advice: None, commands: None, needs_effort: false }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match (error.kind(), error.wanted(), error.reason()) {
            (_, _, Some(Reason::GaveUp)) => {
                Self { needs_effort: true, ..Self::too_large(error.message(), Vec::new()) }
            }
            (ErrorKind::MissingTable, wanted, _) if !wanted.is_empty() => {
                let most = nimtab::heap::SMALL_SEQUENCE;
                let cause = match wanted[0].grid() {
                    Some(_) => "a board of so many pieces is not solved here".into(),
                    None => format!(
                        "a heap past {most} is solved here only if its game has a period or a formula"
                    ),
                };
                Self::too_large(&cause, wanted)
            }
            _ => Self { advice: error.advice().map(String::from), ..error.message().into() },
        }
    }
}

impl From<Failure> for JsValue {
    fn from(Failure { cause, advice, commands, .. }: Failure) -> Self {
        let command = commands.map(|commands| commands.join(" && "));
        json!({"message": cause, "advice": advice, "command": command}).to_string().into()
    }
}
