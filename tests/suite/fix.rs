//! `--fix` and `--diff`.

use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use crate::input::utf16;
use crate::support::{Folder, assert_has, fixture, foghorn, probe_file, run};

fn sample(name: &str) -> String {
    std::fs::read_to_string(fixture("fix").join(name)).unwrap()
}

#[test]
fn fixes_keep_comments_layout_and_encoding_and_a_second_run_changes_nothing() {
    let spellings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        utf16,
    ];
    let folder = Folder::new();
    for (spell, extension) in
        spellings.iter().flat_map(|spell| ["yaml", "json"].map(|extension| (spell, extension)))
    {
        let file = folder.write("manifest", spell(&sample(&format!("before.{extension}"))));
        for summary in ["Fixed 1 file.", "Fixed 0 files."] {
            assert_has(
                folder.foghorn(&["check", "manifest", "--fix", "--target", "1.34"]).exits(0).stderr,
                summary,
            );
            let fixed = std::fs::read(&file).unwrap();
            assert!(
                fixed == spell(&sample(&format!("after.{extension}"))),
                "{}",
                String::from_utf8_lossy(&fixed)
            );
        }
    }
}

#[test]
fn diff_prints_the_change_and_writes_nothing() {
    let folder = Folder::new();
    folder.write("a.json", sample("before.json"));
    assert_has(
        folder.foghorn(&["check", ".", "--diff"]).exits(1).stdout,
        "+  \"apiVersion\": \"networking.k8s.io/v1\",\n",
    );
    assert_eq!(folder.read("a.json"), sample("before.json"));
}

#[test]
fn a_fix_is_applied_only_if_it_works_at_every_target() {
    let folder = Folder::new();
    let budget = |version| {
        format!(
            "apiVersion: policy/{version}\nkind: PodDisruptionBudget\nspec: {{selector: {{matchLabels: {{a: b}}}}}}\n"
        )
    };
    folder.write("a.yaml", budget("v1beta1"));
    folder.foghorn(&["check", ".", "--fix", "--target", "1.20,1.25"]).exits(1);
    assert_eq!(folder.read("a.yaml"), budget("v1beta1"));
    folder.foghorn(&["check", ".", "--fix", "--target", "1.21,1.25"]).exits(0);
    assert_eq!(folder.read("a.yaml"), budget("v1"));
}

#[test]
fn a_value_that_an_anchor_shares_is_left_and_reported() {
    let folder = Folder::new();
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {labels: &os {beta.kubernetes.io/os: linux}}\nspec: {nodeSelector: *os}\n";
    folder.write("a.yaml", pod);
    assert_has(folder.foghorn(&["check", ".", "--fix"]).stdout, "was not applied");
    assert_eq!(folder.read("a.yaml"), pod);
}

#[test]
fn links_permissions_and_broken_neighbours_survive() {
    let folder = Folder::new();
    let broken = "---\napiVersion: v1\nkind: [\n";
    let file = folder.write("real", sample("before.yaml") + broken);
    std::fs::set_permissions(&file, std::fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real", folder.path("link.yaml")).unwrap();
    folder.foghorn(&["check", "link.yaml", "--fix", "--target", "1.34"]).exits(2);
    assert_eq!(folder.read("real"), sample("after.yaml") + broken);
    assert_eq!(std::fs::metadata(file).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn what_a_fix_would_break_or_decide_is_left() {
    let ingress = "apiVersion: extensions/v1beta1\nkind: Ingress";
    let pod = "apiVersion: v1\nkind: Pod";
    for text in [
        format!("{ingress}\nspec: {{backend: {{serviceName: a, servicePort: '${{PORT}}'}}}}"),
        format!(
            "{ingress}List\nitems: [{{spec: {{backend: {{serviceName: a, servicePort: 80}}}}}}]"
        ),
        format!(
            "{pod}\nmetadata: {{annotations: {{seccomp.security.alpha.kubernetes.io/pod: runtime/default}}}}\nspec: {{os: {{name: windows}}, containers: [{{name: a}}]}}"
        ),
        format!("{pod}\nspec: {{tolerations: [{{key: a, operator: exists, value: b}}]}}"),
        format!("{pod}\nspec: {{tolerations: [{{operator: equal}}]}}"),
    ] {
        let folder = Folder::new();
        folder.write("a.yaml", &text);
        folder.foghorn(&["check", ".", "--fix", "--target=1.34"]).exits(1);
        assert_eq!(folder.read("a.yaml"), text);
    }
}

#[test]
fn what_a_kustomize_patch_or_target_names_is_left_and_the_rest_is_fixed() {
    let cron = |version: &str, label: &str| {
        format!(
            "apiVersion: batch/{version}\nkind: CronJob\nspec: {{nodeSelector: {{{label}/os: linux}}}}\n"
        )
    };
    let (old, new) = ("beta.kubernetes.io", "kubernetes.io");
    let patch = "apiVersion: batch/v1beta1\nkind: CronJob\n";
    for (overlay, version, label) in [
        ("patches: [{target: {version: v1beta1}, patch: '[]'}]", "v1beta1", new),
        (
            "transformers: ['{kind: PatchTransformer, target: {kind: CronJob, version: v1beta1}}']",
            "v1beta1",
            new,
        ),
        (
            "patches: [{target: {group: example.com, version: v1beta1}}, {target: {kind: Job, version: v1beta1}}]",
            "v1",
            new,
        ),
        ("patchesStrategicMerge: [patch.txt]", "v1beta1", new),
        (
            "patches: [{target: {}, patch: '[{op: remove, path: /spec/nodeSelector/beta.kubernetes.io~1os}]'}]",
            "v1",
            old,
        ),
        (
            "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\npatches: [{target: {kind: CronJob}}]",
            "v1",
            new,
        ),
    ] {
        let folder = Folder::new();
        folder.write("base/a.yaml", cron("v1beta1", old));
        folder.write("prod/patch.txt", patch);
        folder.write("prod/kustomization.yaml", overlay);
        let stdout =
            folder.foghorn(&["check", ".", "--no-render", "--fix", "--target=1.34"]).stdout;
        assert_eq!(folder.read("base/a.yaml"), cron(version, label), "{overlay}");
        assert_eq!(stdout.contains("a kustomize patch names it"), (version, label) != ("v1", new));
    }
}

#[test]
fn an_object_stays_in_the_group_that_a_kustomize_target_names() {
    let folder = Folder::new();
    let ingress = "apiVersion: extensions/v1beta1\nkind: Ingress\n";
    folder.write("a.yaml", ingress);
    for (group, status) in [("extensions", 1), ("example.com", 0)] {
        folder.write(
            "kustomization.yaml",
            format!("patches: [{{target: {{group: {group}, kind: Ingress}}}}]"),
        );
        folder.foghorn(&["check", "a.yaml", "--fix", "--target=1.34"]).exits(status);
    }
}

#[test]
fn every_backend_of_a_large_ingress_is_fixed_and_a_block_scalars_comment_is_kept() {
    let folder = Folder::new();
    let ingress = |version: &str, path: &str| {
        let rules = format!("  - http:\n      paths:\n      - backend:\n{path}").repeat(200);
        format!("apiVersion: {version}\nkind: Ingress\nspec:\n  rules:\n{rules}")
    };
    folder.write(
        "a.yaml",
        ingress("extensions/v1beta1", "          serviceName: a\n          servicePort: 80\n"),
    );
    folder.write("b.yaml", "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  annotations:\n    a: b\n    volume.beta.kubernetes.io/storage-class: >- # why\n      fast\nspec: {}\n");
    folder.foghorn(&["check", ".", "--fix", "--target=1.34"]).exits(0);
    let fixed = "          service:\n            name: a\n            port:\n              number: 80\n        pathType: ImplementationSpecific\n";
    assert_eq!(folder.read("a.yaml"), ingress("networking.k8s.io/v1", fixed));
    assert_has(folder.read("b.yaml"), "    # why\nspec: {storageClassName: fast}");
}

const CRON: &str = "apiVersion: batch/v1beta1\nkind: CronJob\n";

#[test]
fn what_an_edit_would_harm_is_left_with_the_true_reason() {
    let pattern = "apiVersion: kyverno.io/v1\nkind: Policy\nspec: {pattern: {nodeSelector: {beta.kubernetes.io/os: linux}}}\n";
    for (text, mode, message) in [
        (
            format!("{CRON}---\napiVersion: v1\nkind: Secret\nsops: {{mac: a}}\n"),
            0o644,
            "applied: SOPS",
        ),
        (CRON.to_owned(), 0o444, "applied: the file is read-only"),
        (CRON.replace("batch", "&a batch"), 0o644, "applied: an anchor shares the value\n"),
        (pattern.to_owned(), 0o644, "(likely)"),
    ] {
        let folder = Folder::new();
        let file = folder.write("a.yaml", &text);
        std::fs::set_permissions(file, std::fs::Permissions::from_mode(mode)).unwrap();
        assert_has(folder.foghorn(&["check", ".", "--fix"]).stdout, message);
        assert_eq!(folder.read("a.yaml"), text);
    }
}

#[test]
fn the_owner_is_kept_and_a_file_that_cannot_be_written_stops_no_other() {
    let folder = Folder::new();
    let (open, closed) = (folder.write("z.yaml", CRON), folder.write("closed/a.yaml", CRON));
    let mut command = foghorn();
    // Root can change a file's owner, and must switch to another user to be denied access.
    if rustix::process::geteuid().is_root() {
        std::os::unix::fs::chown(&open, Some(4242), Some(4243)).unwrap();
        folder.foghorn(&["check", "z.yaml", "--fix"]).exits(0);
        let kept = std::fs::metadata(&open).unwrap();
        assert_eq!((kept.uid(), kept.gid()), (4242, 4243));
        std::fs::write(&open, CRON).unwrap();
        std::os::unix::fs::chown(folder.root(), Some(4242), None).unwrap();
        // The binary may lie in a folder that only root can enter.
        run(
            std::process::Command::new("cp")
                .arg(command.get_program())
                .arg(folder.path("foghorn.bin")),
            "",
        )
        .exits(0);
        command = std::process::Command::new(folder.path("foghorn.bin"));
        command.uid(4242).gid(4243);
    }
    let set_mode = |mode| {
        std::fs::set_permissions(folder.path("closed"), std::fs::Permissions::from_mode(mode))
    };
    set_mode(0o555).unwrap();
    let ran = run(command.current_dir(folder.root()).args(["check", ".", "--fix"]), "").exits(2);
    set_mode(0o755).unwrap();
    assert_has(ran.stdout, "problem: closed/a.yaml: cannot write");
    assert_has(ran.stderr, "fixed: z.yaml\nFixed 1 file.");
    assert_eq!(std::fs::read_to_string(closed).unwrap(), CRON);
}

#[test]
fn an_interrupted_fix_leaves_no_temporary_file() {
    let folder = Folder::new();
    (0..400).for_each(|index| drop(folder.write(&format!("{index}.yaml"), CRON)));
    let mut command = foghorn();
    command.current_dir(folder.root()).args(["check", ".", "--fix"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(child.stderr.as_mut().unwrap(), &mut [0; 20]).unwrap();
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&child),
        rustix::process::Signal::INT,
    )
    .unwrap();
    child.wait().unwrap();
    assert_eq!(std::fs::read_dir(folder.root()).unwrap().count(), 400);
}

#[test]
fn a_policys_fix_that_leaves_its_finding_in_place_is_not_written() {
    let folder = Folder::new();
    let probe = |remove: &str| {
        format!(
            "apiVersion: example.com/v1\nkind: Probe\nspec:\n  do: fix\n  remove: {remove}\n  bad: 1\n  good: 1\n"
        )
    };
    let fix = || folder.foghorn(&["check", "a.yaml", "--fix", "--policy", probe_file()]);
    folder.write("a.yaml", probe("/spec/good"));
    let run = fix().exits(1);
    assert_has(&run.stderr, "Fixed 0 files.");
    assert_has(run.stdout + &run.stderr, "would leave the finding in place");
    assert_eq!(folder.read("a.yaml"), probe("/spec/good"));

    folder.write("a.yaml", probe("/spec/bad"));
    assert_has(fix().exits(0).stderr, "Fixed 1 file.");
}
