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

/// The limits that are set on this process alone.
pub(crate) fn process_limits() -> Vec<Limit> {
    let limits = [
        (Counts::AddressSpace, Resource::As, Some("VmSize:"), "the process's address space"),
        (Counts::Data, Resource::Data, Some("VmData:"), "the process's limit on data"),
        (Counts::OneFile, Resource::Fsize, None, "the process's limit on a file's size"),
    ];
    let set = limits.into_iter().filter_map(|(counts, resource, used, holder)| {
        let limit = getrlimit(resource).current?;
        let used_kib = used.and_then(|used| field(&read("/proc/self/status"), used));
        Some(Limit { counts, left: limit.saturating_sub(1024 * used_kib.unwrap_or(0)), holder })
    });
    set.collect()
}

/// The memory that the process shares with others.
pub(super) fn machine_limits() -> Vec<Limit> {
    let container = container_room(&read("/proc/self/cgroup"), Path::new("/sys/fs/cgroup"));
    let machine = field(&read("/proc/meminfo"), "MemAvailable:").map(|kib| kib * 1024);
    [(container, "the container's memory limit"), (machine, "the machine's memory")]
        .into_iter()
        .filter_map(|(left, holder)| Some(Limit { counts: Counts::AllMemory, left: left?, holder }))
        .collect()
}

/// The least room in the process's memory control group and those above it, in either version.
fn container_room(membership: &str, root: &Path) -> Option<u64> {
    let rooms = membership.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        // Cached files and the kernel's caches count as used, but give way.
        let (root, limit, usage, caches) = if controllers.is_empty() {
            let caches = &["active_file", "inactive_file", "slab_reclaimable"][..];
            (root.to_owned(), "memory.max", "memory.current", caches)
        } else if controllers.split(',').any(|controller| controller == "memory") {
            let caches = &["total_active_file", "total_inactive_file"][..];
            (root.join("memory"), "memory.limit_in_bytes", "memory.usage_in_bytes", caches)
        } else {
            return None;
        };
        let room = |group: &Path| {
            let number = |file| read(root.join(group).join(file)).trim().parse::<u64>().ok();
            let stats = read(root.join(group).join("memory.stat"));
            // Version 1 also tells the limit of the groups above, which a container cannot see.
            // It writes "no limit" as a number near 2^63.
            let limits = [number(limit), field(&stats, "hierarchical_memory_limit")];
            let limit = limits.into_iter().flatten().min().filter(|&limit| limit < 1 << 62)?;
            let cached = caches.iter().filter_map(|name| field(&stats, name)).sum();
            Some(limit.saturating_sub(number(usage).unwrap_or(0).saturating_sub(cached)))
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
            (
                "a/memory.stat",
                "anon 150\nactive_file 100\ninactive_file 400\nslab_reclaimable 50\n",
            ),
            ("a/b/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/c/memory.limit_in_bytes", "500\n"),
            ("memory/c/memory.usage_in_bytes", "100\n"),
            ("memory/d/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/d/memory.usage_in_bytes", "100\n"),
            ("memory/d/memory.stat", "hierarchical_memory_limit 300\ntotal_active_file 10\n"),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        assert_eq!(container_room("0::/a/b\n", root.path()), Some(850));
        assert_eq!(container_room("5:cpu:/a\n4:memory:/c\n0::/\n", root.path()), Some(400));
        assert_eq!(container_room("4:memory:/d\n", root.path()), Some(210));
        assert_eq!(container_room("4:memory:/\n0::/\n", root.path()), None);
    }
}
