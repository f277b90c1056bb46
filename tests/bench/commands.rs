//! Each command and output format on a small and a large input, and rendering in a real repository.

use std::process::Command;

use crate::files::manifest;
use crate::measure::{alternate, cpu_of, median, wall_time};
use crate::support::{Folder, foghorn};

/// A CronJob in a version that is no longer served, which `--fix` can move.
fn old_cron_job(index: usize) -> String {
    format!(
        "---\napiVersion: batch/v1beta1\nkind: CronJob\nmetadata:\n  name: job-{index}\n  namespace: team-{}\n\
         spec:\n  schedule: '0 * * * *'\n  jobTemplate:\n    spec:\n      template:\n        spec:\n          \
         containers:\n            - {{name: job, image: 'registry.example.com/job:1.{index}'}}\n",
        index % 50
    )
}

/// Writes ten objects to each file. One object in ten has a finding.
fn write_tree(folder: &Folder, objects: usize) {
    for first in (0..objects).step_by(10) {
        let text = old_cron_job(first) + &(first + 1..first + 10).map(manifest).collect::<String>();
        folder.write(&format!("tree/{}/{first}.yaml", first / 500), text);
    }
}

const RULE_FILE: &str = "name: platform\nrules:\n  - id: many-replicas\n    kinds: [apps/Deployment]\n    \
    where: object.spec.replicas > 50\n    message: the Deployment has over 50 replicas\n    \
    remedy: Split it by zone.\n    timeline: {removed: '1.35'}\n";

/// Returns the milliseconds that each command takes in a tree with this many objects.
fn times(objects: usize) -> Vec<(String, f64)> {
    let folder = Folder::new();
    write_tree(&folder, objects);
    folder.write("rules.yaml", RULE_FILE);
    let saved = folder.foghorn(&["check", "tree", "-t1.35", "--format=json"]).exits(1);
    let fleet = Vec::from_iter((0..10).map(|index| format!("{index}.json")));
    fleet.iter().for_each(|name| drop(folder.write(name, &saved.stdout)));
    let formats = ["text", "json", "markdown", "html", "sarif", "junit", "github", "openreports"];
    let mut lines =
        Vec::from(formats.map(|format| (format!("check tree -t1.35 --format={format}"), 1)));
    lines.extend([
        ("check tree -t1.33,1.34,1.35,1.36".into(), 1),
        ("check tree -t1.35 --policy=rules.yaml".into(), 1),
        ("check tree -t1.35 --since=0.json".into(), 1),
        ("check tree -t1.35 --diff".into(), 1),
        ("report 0.json --format=html".into(), 1),
        (format!("report {}", fleet.join(" ")), 1),
        ("check tree -t1.35 --fix".into(), 0),
    ]);
    let time = |(line, code): (String, i32)| {
        let runs = (0..5).map(|_| {
            if line.ends_with("--fix") {
                write_tree(&folder, objects);
            }
            let mut command = foghorn();
            command
                .current_dir(folder.root())
                .args(line.split(' '))
                .stderr(std::process::Stdio::null());
            wall_time(&mut command, code)
        });
        (line.clone(), median(runs) * 1e3)
    };
    lines.into_iter().map(time).collect()
}

pub fn each() {
    println!("| Command | 10 objects, ms | 20,000 objects, ms |\n|---|---|---|");
    for ((line, small), (_, large)) in times(10).into_iter().zip(times(20_000)) {
        println!("| `{line}` | {small:.0} | {large:.0} |");
    }
}

/// Checks the repository in `FOGHORN_BENCH_REPOSITORY`. `FOGHORN_BENCH_EDIT` names a YAML file in it,
/// which gets one more comment before each warm run and is restored at the end.
pub fn rendering() {
    let variable = |name| std::path::PathBuf::from(std::env::var_os(name).expect(name));
    let repository = variable("FOGHORN_BENCH_REPOSITORY");
    let edited = repository.join(variable("FOGHORN_BENCH_EDIT"));
    let check = |targets: &str, cache: &Folder| -> Command {
        let mut command = foghorn();
        command.current_dir(&repository).env("FOGHORN_CACHE", cache.root());
        command.args(["check", ".", "--fail-on=never", "--target", targets]);
        command
    };
    let code = check("1.35", &Folder::new()).output().unwrap().status.code().unwrap();
    let [single, four] = alternate(3, |index| {
        cpu_of(&mut check(["1.35", "1.33,1.34,1.35,1.36"][index], &Folder::new()), code)
    })
    .map(median);
    println!("One target: {single:.1} s of CPU; four targets: {four:.1} s ({:.2}×)", four / single);

    let (cache, original) = (Folder::new(), std::fs::read_to_string(&edited).unwrap());
    let first = wall_time(&mut check("1.35", &cache), code);
    let second = median((0..5).map(|edit| {
        std::fs::write(&edited, format!("{original}\n# edit {edit}\n")).unwrap();
        wall_time(&mut check("1.35", &cache), code)
    }));
    std::fs::write(&edited, original).unwrap();
    println!("The first run: {first:.2} s; after one edit: {second:.2} s ({:.1}×)", first / second);
}
