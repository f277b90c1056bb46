//! The part of `v1-boot` that reads the lines of files that Foghorn cannot interpret.

use foghorn_flags::source_line::{self, Setting, SourceLine};
use foghorn_installers::cgroup_v1::REFUSED_FROM;
use foghorn_sdk::{Interest, Report};

use super::{HIERARCHY, LEGACY_FORCE, boolean, flag_argument};

/// How boot loaders and installers start a line that holds the kernel's arguments.
const BOOT_KEYWORDS: &str = "append kernel linux linuxefi linux16 options bootloader imgargs d-i \
    setenv bootargs extraargs cmdline kernelcommandline grub_cmdline_linux \
    grub_cmdline_linux_default";

/// Arguments that appear on most kernel command lines and hardly anywhere else.
const USUAL_ARGUMENTS: &str = "root= console= rootwait rootfstype= cgroup_enable= cgroup_memory= \
    quiet splash swapaccount=";

pub fn interest() -> Interest {
    let words = ["unified_cgroup_hierarchy", "UnifiedCgroupHierarchy", LEGACY_FORCE];
    let modes = ["cgroupMode", "cgroup_mode", "cgroup-mode", "failCgroupV1", "fail-cgroupv1"];
    source_line::interest(words.into_iter().chain(modes))
}

pub fn check(line: SourceLine, report: &mut Report) {
    let mut choices = line
        .settings()
        .into_iter()
        .filter_map(|setting| Some((setting.name, selects_v1(setting)?)));
    let Some((name, true)) = choices.next_back() else { return };
    let argument = [HIERARCHY, LEGACY_FORCE].into_iter().find(|argument| name.ends_with(argument));
    match argument.filter(|_| !line.is_program() && is_kernel_command_line(line.text)) {
        Some(name) => _ = flag_argument(report, line.node, name).excerpt(name).likely(),
        None if line.may_be_prose() => {}
        None => {
            line.report(report, "cgroup-v1-in-code", "keeps nodes on cgroup v1", Some(REFUSED_FROM))
        }
    }
}

/// Whether a setting selects or allows cgroup v1. None if it is about something else.
fn selects_v1(setting: Setting) -> Option<bool> {
    let value = boolean(setting.value);
    // A leading minus removes an argument in Talos.
    if setting.name.starts_with("-systemd") {
        None
    } else if setting.is_named(&["unified-cgroup-hierarchy", "fail-cgroup-v1", "fail-cgroupv1"]) {
        value.map(|is_on| !is_on)
    } else if setting.name.ends_with(LEGACY_FORCE) {
        value.filter(|is_on| *is_on)
    } else {
        setting.is_named(&["cgroup-mode"]).then(|| setting.chooses("v1"))
    }
}

/// Whether a line is a list of kernel arguments, or a boot loader's directive with such a list.
fn is_kernel_command_line(text: &str) -> bool {
    let text = text.trim().to_ascii_lowercase();
    let first =
        text.trim_start_matches('<').split([' ', '\t', '=', '>']).next().unwrap_or_default();
    let words = Vec::from_iter(text.split_whitespace());
    let is_argument = |word: &&&str| {
        word.contains('=') || USUAL_ARGUMENTS.split(' ').any(|usual| word.starts_with(usual))
    };
    // A log shows the command line of a past boot, which configures nothing.
    let is_logged = text.contains("command line:") || text.contains("boot_image=");
    !is_logged
        && (BOOT_KEYWORDS.split(' ').any(|keyword| keyword == first)
            || words.iter().filter(is_argument).count() * 2 > words.len())
}
