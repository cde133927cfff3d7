//! Errors as JavaScript gets them, with the command that would do a job that is too large.

use nimtab::{Error, Remedy};
use serde_json::json;
use wasm_bindgen::JsValue;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// An error for JavaScript, which gets it thrown as a string of JSON.
pub struct Failure {
    cause: String,
    advice: Option<String>,
    command: Option<String>,
    /// For a fault in a function, the text around it, with carets under its place.
    excerpt: Option<String>,
    /// The line of the input at fault, counted from 1.
    line: Option<u64>,
}

impl Failure {
    /// A job that only the program can do, by `command`.
    pub(crate) fn too_large(cause: &str, command: Option<String>) -> Self {
        let advice =
            "the program nimtab can do it, and first says if that takes much memory or disk";
        Self {
            cause: cause.into(),
            advice: Some(advice.into()),
            command,
            excerpt: None,
            line: None,
        }
    }

    /// The failure of a question, which the command `question` would put to the program.
    pub(crate) fn of(error: Error, question: Option<String>) -> Self {
        const TOO_LARGE: &str = "this takes too much memory or time to be solved here";
        match (error.remedy(), question) {
            (Some(Remedy::Generate { wanted, or_solve, .. }), Some(question)) => {
                match wanted.command() {
                    Some(generate) => {
                        Self::too_large(TOO_LARGE, Some(format!("{generate} && {question}")))
                    }
                    None if *or_solve => Self::too_large(TOO_LARGE, Some(question + " --solve")),
                    None => error.into(),
                }
            }
            (Some(Remedy::OtherShape), _) => {
                let advice = format!(
                    "if the boards have another size, give that; or else {}",
                    error.advice().unwrap_or_default()
                );
                Self { advice: Some(advice), ..error.into() }
            }
            (Some(Remedy::RaiseEffort), Some(question)) => {
                Self::too_large(error.message(), Some(question + " --effort 4"))
            }
            _ => error.into(),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self {
            cause: error.message().into(),
            advice: error.advice().map(String::from),
            command: None,
            excerpt: error.excerpt().map(String::from),
            line: error.line(),
        }
    }
}

impl From<Failure> for JsValue {
    fn from(Failure { cause, advice, command, excerpt, line }: Failure) -> Self {
        json!({"message": cause, "advice": advice, "command": command, "excerpt": excerpt, "line": line}).to_string().into()
    }
}
