//! Reports JVMs that ignore their container's limits on kernels without the cgroup v1 controllers.
//! This rule reads the Java version from the image's config.

use foghorn_sdk::{Interest, Report, Rule, Subject};

use crate::jvm_new_kernel::{SOURCES, flag, is_affected};
use crate::runtime::config::Config;
use crate::runtime::process::Process;
use crate::runtime::{Fault, pod};

pub const RULE: Rule = Rule {
    id: "jvm-new-kernel-in-image",
    summary: "An image's config shows a Java that ignores its limits on Linux 6.12 and later",
    manual: r#"
This is the same problem as `cgroups/jvm-new-kernel`: on Linux 6.12 and later, an older JVM may
ignore its container's limits and size its heap for the whole node. This rule finds the Java version
in the image's config, so it runs only with `--fetch=images`.

### What to do

Rebuild the image on a base image with a newer Java, or set `-Xmx` and `-XX:ActiveProcessorCount`.

```dockerfile
# Before
FROM eclipse-temurin:21.0.9_10-jre
# After
FROM eclipse-temurin:21-jre
```

### What is matched

The rule reads versions as `cgroups/old-runtime-in-image` does, and does not repeat a finding of
`cgroups/jvm-new-kernel`. It ignores an image whose heap is sized by the image's environment or by
Paketo's memory calculator. It also ignores a container that clearly runs something other than Java.
"#,
    sources: SOURCES,
    timeline: None,
    interests: || vec![Interest::pod()],
    check,
};

fn check(subject: &Subject, report: &mut Report) {
    for container in pod::linux_containers(subject) {
        let shown = pod::runtimes(container);
        let is_shown =
            shown.iter().any(|(found, _)| found.missing_fix(Fault::WithoutMemory).is_some());
        let Some(image) = container.get("image").filter(|_| !is_shown) else { continue };
        let has_calculator = |config: &Config| {
            config.buildpack_labels().any(|label| label.contains("memory-calculator"))
        };
        let affected =
            Config::of(container).filter(|config| !has_calculator(config)).find_map(|config| {
                let process = Process::of(container, Some(config));
                config.runtimes().into_iter().find(|(found, _)| {
                    is_affected(container, found, &process)
                        && process.other_program(found.runtime).is_none()
                })
            });
        if let Some((found, part)) = affected {
            flag(subject, report, image, &found, &pod::describe_config(&found, image, part));
        }
    }
}
