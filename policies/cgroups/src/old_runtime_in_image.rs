//! Reports language runtimes that are too old for cgroup v2. This rule reads their versions from
//! the image's config.

use foghorn_sdk::{Interest, Report, Rule, Subject};

use crate::old_runtime_image::{flag, timeline};
use crate::runtime::config::Config;
use crate::runtime::process::Process;
use crate::runtime::{Fault, pod};

pub const RULE: Rule = Rule {
    id: "old-runtime-in-image",
    summary: "An image's config shows a Java, Node.js or .NET too old for cgroup v2",
    manual: r#"
A runtime that predates cgroup v2 sizes its heap for the whole node, and may be killed for exceeding
the container's limit. An application's tag seldom shows its runtime. However, the image inherits
the environment and history of its base image, and those usually do. This rule reads them, so it
runs only with `--fetch=images`.

### What to do

Rebuild the image on a newer base image. `cgroups/old-runtime-image` lists the minimum versions.

```dockerfile
# Before
FROM eclipse-temurin:11.0.15_10-jre
# After
FROM eclipse-temurin:11-jre
```

### What is matched

The rule reads variables such as `JAVA_VERSION`, `JAVA_HOME`, `NODE_VERSION` and `DOTNET_VERSION`.
It also reads the build steps that install Corretto, Zulu, Liberica, SapMachine, .NET Core 3.1 and
others, and the labels of Cloud Native Buildpacks. If these disagree, the latest build step counts.
It does not repeat a finding of `cgroups/old-runtime-image`.

A finding is only likely. It is only a note if the pod or the image sets the heap size, or if the
container clearly runs something else. An example is nginx in an image that needed Node.js for its
build.

Foghorn downloads no layers, so the rule misses a runtime that was copied from another stage. It
also misses a runtime that was installed without an exact version, as with `apt-get install
openjdk-11-jre`.
"#,
    sources: &[crate::GUIDE, crate::KEP],
    timeline: Some(timeline),
    interests: || vec![Interest::pod().during(timeline())],
    check,
};

fn check(subject: &Subject, report: &mut Report) {
    for container in pod::linux_containers(subject) {
        let Some(image) = container.get("image") else { continue };
        let shown = pod::runtimes(container).into_iter().map(|(found, _)| found);
        let shown = shown.filter(|found| found.missing_fix(Fault::CgroupV2).is_some());
        let mut reported = Vec::from_iter(shown.map(|found| found.runtime.family()));
        for config in Config::of(container) {
            let process = Process::of(container, Some(config));
            for (found, part) in config.runtimes() {
                let (family, other) =
                    (found.runtime.family(), process.other_program(found.runtime));
                let evidence = pod::describe_config(&found, image, part);
                if !reported.contains(&family)
                    && flag(report, image, &found, &evidence, &process, other)
                {
                    reported.push(family);
                }
            }
        }
    }
}
