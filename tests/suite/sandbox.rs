//! Runs the program in an empty folder.

use std::fs;
use std::io::Write;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use sha2::{Digest, Sha256};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_nimtab");

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A file under `tests/data`.
pub fn data(path: &str) -> Vec<u8> {
    fs::read(repository("tests/data").join(path)).unwrap()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The names in a folder, sorted.
pub fn listing(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// A child process. If it outlives its deadline the whole suite fails, so no test waits for ever.
pub struct Running {
    child: Child,
    /// Dropping this calls off the watch.
    _watch: mpsc::Sender<()>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        const DEADLINE: Duration = Duration::from_secs(240);
        let (child, (watch, ended)) = (command.spawn().unwrap(), mpsc::channel());
        let (id, name) = (child.id().to_string(), format!("{command:?}"));
        std::thread::spawn(move || {
            if ended.recv_timeout(DEADLINE) == Err(RecvTimeoutError::Timeout) {
                // `eprintln!` would be captured, and lost.
                let _ = writeln!(std::io::stderr(), "no end within {DEADLINE:?}: {name}");
                let _ = Command::new("kill").args(["-KILL", &id]).status();
                std::process::exit(101);
            }
        });
        Self { child, _watch: watch }
    }

    /// Closes its input, and waits for its end.
    pub fn output(self) -> Output {
        self.child.wait_with_output().unwrap()
    }

    pub fn finish(self) -> Finished {
        self.output().into()
    }
}

impl Deref for Running {
    type Target = Child;

    fn deref(&self) -> &Child {
        &self.child
    }
}

impl DerefMut for Running {
    fn deref_mut(&mut self) -> &mut Child {
        &mut self.child
    }
}

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Finished {
    /// `None` for a death by signal.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Finished {
    /// The results of a run that must have succeeded.
    #[track_caller]
    pub fn out(self) -> String {
        self.ends(0, &[]).stdout
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.out()).unwrap()
    }

    /// Demands this exit code, and these phrases on standard error.
    #[track_caller]
    pub fn ends(self, code: i32, phrases: &[&str]) -> Self {
        assert_eq!(self.code, Some(code), "{self:?}");
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "no `{phrase}` in: {}", self.stderr);
        }
        self
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A sandbox in which `nimtab generate ARGUMENTS` has run.
    pub fn generated(arguments: &str) -> Self {
        let sandbox = Self::new();
        sandbox.run(&format!("generate {arguments}")).out();
        sandbox
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    /// The names in `./tables`.
    pub fn tables(&self) -> Vec<String> {
        listing(&self.path("tables"))
    }

    /// Any program, set to run in the sandbox.
    pub fn prepare(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        for variable in [
            "NIMTAB_TABLES",
            "NIMTAB_PATH",
            "NIMTAB_KERNEL",
            "NO_COLOR",
            "CLICOLOR",
            "CLICOLOR_FORCE",
        ] {
            command.env_remove(variable);
        }
        // No test may see or touch the real user's tables.
        for (variable, folder) in
            [("HOME", "home"), ("XDG_DATA_HOME", "user"), ("XDG_DATA_DIRS", "system")]
        {
            command.env(variable, self.path(folder));
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `arguments` are words between spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.prepare(PROGRAM);
        command.args(arguments.split_whitespace());
        command
    }

    pub fn spawn(&self, arguments: &str) -> Running {
        Running::start(&mut self.command(arguments))
    }

    pub fn run(&self, arguments: &str) -> Finished {
        self.feed(arguments, "")
    }

    /// Runs `command heap GAME flags`, where GAME is one argument that may hold blanks.
    pub fn run_on(&self, command: &str, game: &str, flags: &str) -> Finished {
        let mut command = self.command(command);
        Running::start(command.args(["heap", game]).args(flags.split_whitespace())).finish()
    }

    pub fn run_with(&self, variable: &str, value: &str, arguments: &str) -> Finished {
        Running::start(self.command(arguments).env(variable, value)).finish()
    }

    pub fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Finished {
        let (mut child, input) = (self.spawn(arguments), input.as_ref());
        let mut pipe = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            // The program may stop reading at a fault.
            scope.spawn(move || pipe.write_all(input).is_ok());
            child.finish()
        })
    }

    /// Runs a shell script with `nimtab` on the path.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Finished {
        let path = format!(
            "{}:{}",
            Path::new(PROGRAM).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        Running::start(self.prepare("sh").args(["-c", script]).env("PATH", path)).finish()
    }
}
