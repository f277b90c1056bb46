//! Lists the directories and files that exist in only one version of the cgroup file system.

const ROOT: [&str; 3] = ["sys", "fs", "cgroup"];

/// The directories that cgroup v1 has under `/sys/fs/cgroup`. Controllers that are mounted together
/// share a directory, such as `cpu,cpuacct`.
const V1_DIRECTORIES: [&str; 16] = [
    "blkio",
    "cpu",
    "cpuacct",
    "cpuset",
    "devices",
    "freezer",
    "hugetlb",
    "memory",
    "misc",
    "net_cls",
    "net_prio",
    "perf_event",
    "pids",
    "rdma",
    "systemd",
    "unified",
];

/// Files that only cgroup v1 has, each with what to use on v2. A name that ends in a dot stands for
/// every file that starts with it.
pub const V1_FILES: [(&str, &str); 34] = [
    ("blkio.throttle.", "io.max or io.stat"),
    ("blkio.weight", "io.weight"),
    ("cgroup.event_control", "memory.events"),
    ("cpu.cfs_burst_us", "cpu.max.burst"),
    ("cpu.cfs_period_us", "cpu.max"),
    ("cpu.cfs_quota_us", "cpu.max"),
    ("cpu.shares", "cpu.weight"),
    ("cpuacct.stat", "cpu.stat"),
    ("cpuacct.usage", "cpu.stat"),
    ("cpuacct.usage_all", "cpu.stat"),
    ("cpuacct.usage_percpu", "cpu.stat"),
    ("cpuacct.usage_percpu_sys", "cpu.stat"),
    ("cpuacct.usage_percpu_user", "cpu.stat"),
    ("cpuacct.usage_sys", "cpu.stat"),
    ("cpuacct.usage_user", "cpu.stat"),
    ("cpuset.cpu_exclusive", "cpuset.cpus.partition"),
    ("cpuset.effective_cpus", "cpuset.cpus.effective"),
    ("cpuset.effective_mems", "cpuset.mems.effective"),
    ("cpuset.sched_load_balance", "cpuset.cpus.partition"),
    ("devices.allow", "a device plugin"),
    ("devices.deny", "a device plugin"),
    ("freezer.state", "cgroup.freeze"),
    ("memory.failcnt", "memory.events"),
    ("memory.force_empty", "memory.reclaim"),
    ("memory.kmem.", "memory.stat"),
    ("memory.limit_in_bytes", "memory.max"),
    ("memory.max_usage_in_bytes", "memory.peak"),
    ("memory.memsw.", "memory.swap.max or memory.swap.current"),
    ("memory.oom_control", "memory.events"),
    ("memory.pressure_level", "memory.pressure"),
    ("memory.soft_limit_in_bytes", "memory.low"),
    ("memory.swappiness", "memory.swap.max"),
    ("memory.usage_in_bytes", "memory.current"),
    ("memory.use_hierarchy", "the hierarchy that is always on"),
];

/// Files and file system types that only cgroup v2 has.
const V2_NAMES: [&str; 38] = [
    "cgroup.controllers",
    "cgroup.events",
    "cgroup.freeze",
    "cgroup.kill",
    "cgroup.stat",
    "cgroup.subtree_control",
    "cgroup.threads",
    "cgroup.type",
    "cgroup2",
    "cgroup2fs",
    "cpu.max",
    "cpu.max.burst",
    "cpu.pressure",
    "cpu.weight",
    "cpu.weight.nice",
    "cpuset.cpus.effective",
    "cpuset.cpus.partition",
    "cpuset.mems.effective",
    "io.latency",
    "io.max",
    "io.pressure",
    "io.stat",
    "io.weight",
    "memory.current",
    "memory.events",
    "memory.events.local",
    "memory.high",
    "memory.low",
    "memory.max",
    "memory.min",
    "memory.oom.group",
    "memory.peak",
    "memory.pressure",
    "memory.reclaim",
    "memory.swap.current",
    "memory.swap.events",
    "memory.swap.high",
    "memory.swap.max",
];

/// Files that both versions have: v1 in a controller's directory, v2 directly under the root.
const SHARED_FILES: [&str; 6] =
    ["cpu.stat", "cpuset.cpus", "cpuset.mems", "memory.stat", "pids.current", "pids.max"];

/// The segments of a path, with `.`, `..` and repeated slashes resolved.
fn segments(path: &str) -> Vec<&str> {
    let mut kept = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(kept.pop()),
            _ => kept.push(segment),
        }
    }
    kept
}

fn is_v1_directory(name: &str) -> bool {
    name.split(',').all(|controller| V1_DIRECTORIES.contains(&controller))
}

/// Whether a path is `/sys/fs/cgroup`, which both versions have.
pub fn is_root(path: &str) -> bool {
    segments(path) == ROOT
}

/// If a path is `/sys/fs/cgroup` or one of its parents, returns it normalised and without a
/// trailing slash.
pub fn toward_root(path: &str) -> Option<String> {
    let segments = segments(path);
    ROOT.starts_with(&segments)
        .then(|| segments.iter().flat_map(|segment| ["/", segment]).collect())
}

/// Whether a path on the node is at or under a directory that only cgroup v1 has.
pub fn is_v1_path(path: &str) -> bool {
    segments(path)
        .strip_prefix(&ROOT)
        .and_then(<[_]>::first)
        .is_some_and(|name| is_v1_directory(name))
}

/// Returns the segment after `/sys/fs/cgroup/` in a container's path. The path may have a prefix,
/// such as a `/host` mount.
fn under_root(path: &str) -> Option<&str> {
    path.split_once("/sys/fs/cgroup/")?.1.split('/').find(|segment| !segment.is_empty())
}

/// Returns the cgroup v1 directory in a container's path, such as `memory`.
pub fn v1_directory(path: &str) -> Option<&str> {
    under_root(path).map(|name| name.trim_end_matches(',')).filter(|name| is_v1_directory(name))
}

/// The last segment of a path, without a comma or full stop that follows it in a text.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default().trim_end_matches([',', '.'])
}

/// If only cgroup v1 has this file, returns its replacement on cgroup v2.
pub fn replacement(name: &str) -> Option<&'static str> {
    let matches = |known: &str| name == known || (known.ends_with('.') && name.starts_with(known));
    V1_FILES.iter().find(|(known, _)| matches(known)).map(|(_, replacement)| *replacement)
}

/// Whether a word of a script can only be about cgroup v2.
pub fn is_v2_word(word: &str) -> bool {
    V2_NAMES.contains(&file_name(word))
        || under_root(word).is_some_and(|name| SHARED_FILES.contains(&name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn host_paths_are_compared_by_whole_normalised_segments() {
        for rest in ["memory", "/cpu,cpuacct/", "./pids/kubepods", "x/../net_prio,net_cls"] {
            assert!(is_v1_path(&format!("/sys/fs/cgroup/{rest}")), "{rest}");
        }
        for rest in ["", "memory.max", "cpuset.cpus", "memory/..", "kubepods/cpu", "cpu,", "é"] {
            assert!(!is_v1_path(&format!("/sys/fs/cgroup/{rest}")), "{rest}");
        }
        assert!(!is_v1_path("/data/sys/fs/cgroup/memory"));
    }

    #[test]
    fn no_file_belongs_to_both_versions_alone() {
        for name in V2_NAMES.iter().chain(&SHARED_FILES) {
            assert_eq!(replacement(name), None, "{name}");
        }
    }

    #[test]
    fn a_shared_file_is_placed_by_its_directory() {
        assert!(is_v2_word("/sys/fs/cgroup/cpu.stat"));
        assert!(!is_v2_word("/sys/fs/cgroup/cpu/cpu.stat"));
        assert_eq!(v1_directory("/host/sys/fs/cgroup/cpu/cpu.stat"), Some("cpu"));
    }
}
