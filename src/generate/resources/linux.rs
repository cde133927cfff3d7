//! The limits that Linux sets: the machine's, the control groups' and the process's own.

use std::fs;
use std::path::Path;

use rustix::process::{Resource, getrlimit};

use super::{Counts, Limit};

pub(super) fn is_in_memory(folder: &Path) -> bool {
    const TMPFS: u32 = 0x0102_1994;
    const RAMFS: u32 = 0x8584_58f6;
    rustix::fs::statfs(folder).is_ok_and(|stats| matches!(stats.f_type as u32, TMPFS | RAMFS))
}

pub(super) fn limits() -> Vec<Limit> {
    let machine = field(&read("/proc/meminfo"), "MemAvailable:").map(|kib| kib * 1024);
    let container = container_room(&read("/proc/self/cgroup"), Path::new("/sys/fs/cgroup"));
    let own = |resource, used| {
        let limit = getrlimit(resource).current?;
        Some(limit.saturating_sub(1024 * field(&read("/proc/self/status"), used).unwrap_or(0)))
    };
    let limits = [
        (
            Counts::ProcessMemory,
            own(Resource::As, "VmSize:"),
            "the process's memory limit (ulimit -v)",
        ),
        (
            Counts::ProcessMemory,
            own(Resource::Data, "VmData:"),
            "the process's memory limit (ulimit -d)",
        ),
        (Counts::AllMemory, container, "the container's memory limit"),
        (Counts::AllMemory, machine, "the machine's memory"),
        (
            Counts::OneFile,
            getrlimit(Resource::Fsize).current,
            "the process's file size limit (ulimit -f)",
        ),
    ];
    limits
        .into_iter()
        .filter_map(|(counts, left, holder)| Some(Limit { counts, left: left?, holder }))
        .collect()
}

/// The least room in the process's memory control group and those above it, in either version.
fn container_room(membership: &str, root: &Path) -> Option<u64> {
    let rooms = membership.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, limit, usage, prefix) = if controllers.is_empty() {
            (root.to_owned(), "memory.max", "memory.current", "")
        } else if controllers.split(',').any(|controller| controller == "memory") {
            (root.join("memory"), "memory.limit_in_bytes", "memory.usage_in_bytes", "total_")
        } else {
            return None;
        };
        let room = |group: &Path| {
            let number = |file| read(root.join(group).join(file)).trim().parse::<u64>().ok();
            // Version 1 writes "no limit" as a number near 2^63.
            let limit = number(limit).filter(|&limit| limit < 1 << 62)?;
            // Cached files count as used, but give way.
            let stats = read(root.join(group).join("memory.stat"));
            let cached = ["active_file", "inactive_file"]
                .map(|name| field(&stats, &format!("{prefix}{name}")));
            let used =
                number(usage).unwrap_or(0).saturating_sub(cached.into_iter().flatten().sum());
            Some(limit.saturating_sub(used))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(room).min()
    });
    rooms.min()
}

/// A file's text, or none where this system lacks the file.
fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

/// The number after `name`, on the line that starts with it.
fn field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        (words.next()? == name).then(|| words.next()?.parse().ok())?
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_control_group_decides_and_cached_files_give_way() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("a/memory.max", "1000\n"),
            ("a/memory.current", "700\n"),
            ("a/memory.stat", "anon 200\nactive_file 100\ninactive_file 400\n"),
            ("a/b/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/c/memory.limit_in_bytes", "500\n"),
            ("memory/c/memory.usage_in_bytes", "100\n"),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        assert_eq!(container_room("0::/a/b\n", root.path()), Some(800));
        assert_eq!(container_room("5:cpu:/a\n4:memory:/c\n0::/\n", root.path()), Some(400));
        assert_eq!(container_room("4:memory:/\n0::/\n", root.path()), None);
    }
}
