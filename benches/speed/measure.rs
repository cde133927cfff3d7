//! Timing side by side, and the report.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

/// Something to time. It gives the seconds that count, so it can leave its set-up out.
pub type Contender<'a> = &'a dyn Fn() -> f64;

pub fn timed(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The median seconds of each contender. They take turns, so that noise falls on all alike.
pub fn race<const N: usize>(rounds: usize, contenders: [Contender<'_>; N]) -> [f64; N] {
    let rounds: Vec<_> = (0..rounds).map(|_| contenders.map(|contender| contender())).collect();
    std::array::from_fn(|index| median(rounds.iter().map(|round| round[index]).collect()))
}

/// Runs processes in one folder.
pub struct Shell<'a>(pub &'a Path);

impl Shell<'_> {
    /// `line` is words between spaces.
    fn command(&self, line: &str) -> Command {
        let mut words = line
            .split_whitespace()
            .map(|word| if word == "nimtab" { env!("CARGO_BIN_EXE_nimtab") } else { word });
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(self.0).env("LC_ALL", "C").env_remove("NIMTAB_TABLES");
        command.env_remove("NIMTAB_PATH").env("XDG_DATA_HOME", self.0.join("user"));
        command.env("XDG_DATA_DIRS", self.0.join("system"));
        // Cargo's search path for libraries would slow the start of every process.
        command.env_remove("LD_LIBRARY_PATH").stdin(Stdio::null());
        command
    }

    /// The seconds of a whole process, whose output goes to a file.
    pub fn time(&self, line: &str) -> f64 {
        self.time_into(line, std::fs::File::create(self.0.join("output")).unwrap().into())
    }

    /// The seconds of a `generate` into an empty folder.
    pub fn generate(&self, arguments: &str) -> f64 {
        self.remove("tables");
        self.time(&format!("nimtab generate -q {arguments}"))
    }

    pub fn time_unheard(&self, line: &str) -> f64 {
        self.time_into(line, Stdio::null())
    }

    fn time_into(&self, line: &str, output: Stdio) -> f64 {
        let mut command = self.command(line);
        command.stdout(output);
        timed(|| assert!(command.status().unwrap().success(), "`{line}` failed"))
    }

    pub fn has(&self, line: &str) -> bool {
        self.command(line).output().is_ok_and(|output| output.status.success())
    }

    /// The peak resident memory of a process in MiB, where GNU time is installed.
    pub fn peak(&self, line: &str) -> Option<f64> {
        self.time_and_peak(line).1
    }

    /// The seconds and the [`peak`](Self::peak) of one run.
    pub fn time_and_peak(&self, line: &str) -> (f64, Option<f64>) {
        if !self.has("time -f %M true") {
            return (self.time(line), None);
        }
        let mut kib = 0.0;
        let seconds = timed(|| kib = self.usage("%M", line));
        (seconds, Some(kib / 1024.0))
    }

    /// The seconds that a process and the system spend on it, on all cores.
    pub fn cpu_time(&self, line: &str) -> f64 {
        self.usage("%U,%S", line)
    }

    /// The sum of some figures of GNU time for one run.
    pub fn usage(&self, figures: &str, line: &str) -> f64 {
        self.time(&format!("time -f {figures} -o usage {line}"));
        self.last_usage()
    }

    /// The sum of the figures that GNU time last wrote to the file `usage`.
    pub fn last_usage(&self) -> f64 {
        let text = std::fs::read_to_string(self.0.join("usage")).unwrap();
        text.split(',').map(|figure| figure.trim().parse::<f64>().unwrap()).sum()
    }

    pub fn remove(&self, folder: &str) {
        let _ = std::fs::remove_dir_all(self.0.join(folder));
    }
}

pub enum Target {
    /// The baseline takes at least this many times as long.
    Faster(f64),
    /// It takes at most this many times the baseline.
    Within(f64),
    None,
}

fn shown(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.2} ms", seconds * 1e3) } else { format!("{seconds:.2} s") }
}

static ALL_MET: AtomicBool = AtomicBool::new(true);

/// Whether every target so far was met.
pub fn all_met() -> bool {
    ALL_MET.load(Relaxed)
}

fn verdict(met: bool) -> &'static str {
    ALL_MET.fetch_and(met, Relaxed);
    if met { "met" } else { "MISSED" }
}

pub fn report(job: &str, ours: f64, baseline: &str, theirs: f64, target: Target) {
    let (faster, within) = (theirs / ours, ours / theirs);
    let ratio = match target {
        Target::Faster(least) => {
            format!("{faster:.2}× as fast (at least {least}: {})", verdict(faster >= least))
        }
        Target::Within(most) => {
            format!("{within:.2}× the time (at most {most}: {})", verdict(within <= most))
        }
        Target::None => format!("{faster:.2}× as fast"),
    };
    println!("{job:48} {:>10}   {baseline:18} {:>10}   {ratio}", shown(ours), shown(theirs));
}

pub fn report_bound(what: &str, amount: f64, most: f64, unit: &str) {
    println!("  {what} {amount:.1} {unit} (at most {most:.0}: {})", verdict(amount <= most));
}

pub fn report_peak(peak: Option<f64>, most: f64) {
    match peak {
        Some(peak) => report_bound("peak memory", peak, most, "MiB"),
        None => println!("  peak memory not measured: install GNU time"),
    }
}
