//! What `check` reads: spellings, records of requests, folders, charts and limits.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::check::IPVS;
use crate::support::{
    Folder, assert_has, check, fixture, foghorn, probe_file, root, rows, run, skip, tool,
};

const CRON: &str = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: digest}\n";

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packer, bytes.as_ref()).unwrap();
    packer.finish().unwrap()
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn places(findings: &[Value]) -> Vec<String> {
    findings
        .iter()
        .map(|finding| {
            format!("{}:{}", finding["source"]["file"].as_str().unwrap(), finding["source"]["line"])
        })
        .collect()
}

#[test]
fn encodings_and_line_endings_change_nothing() {
    let expected = check(IPVS, &[]).findings();
    let crlf = IPVS.replace('\n', "\r\n");
    for bytes in [
        utf16(&crlf),
        format!("\u{feff}{crlf}").into(),
        IPVS.replace('\n', "\r").into(),
        IPVS.trim_end().into(),
    ] {
        assert_eq!(check(bytes, &[]).exits(0).findings(), expected);
    }
}

#[test]
fn streams_are_cut_into_their_documents() {
    let line = r#"{"apiVersion": "batch/v1beta1", "kind": "CronJob"}"#;
    let table = [
        (format!("{CRON}---# next\n{CRON}"), vec![1, 5]),
        (
            r#"{"kind": "CronJobList", "apiVersion": "batch/v1beta1", "metadata": {"name": "a"}, "items": [{"metadata": {}}]}"#.into(),
            vec![1],
        ),
        (format!("{line}\n{line}\n\n{line}{line}"), vec![1, 2, 4, 4]),
        (format!("[{line},\n{line}]"), vec![1, 2]),
        (
            format!("%YAML 1.1\n---\n{CRON}...\n--- # next\n\n---\n{CRON}--- {line}\n"),
            vec![3, 10, 13],
        ),
        (format!("{CRON}\u{feff}---\n{CRON}"), vec![1, 5]),
        (
            r#"{"kind": "CronJobList", "apiVersion": "batch/v1beta1", "items": [{}]}"#.into(),
            vec![1],
        ),
    ];
    for (input, lines) in table {
        let lines: Vec<_> = lines.iter().map(|line| format!("<stdin>:{line}")).collect();
        assert_eq!(places(&check(&input, &[]).exits(1).findings()), lines, "{input}");
    }
    let truncated = check(format!("{line}\n{{\"apiVersion\": \"ba\n{line}\n"), &[]).exits(2);
    assert_eq!(
        (truncated.findings().len(), &truncated.json()["problems"][0]["source"]["line"]),
        (2, &json!(2))
    );
}

#[test]
fn yaml_means_what_it_means_to_kubectl() {
    let Some(kubectl) = tool("kubectl") else { return };
    let input = "apiVersion: v1
kind: ConfigMap
metadata: {name: x, labels: {echo: ''}}
one: &one {a: one, b: one}
two: &two {b: two, c: two}
merged: {a: before, <<: [*one, *two], c: after}
repeated: {k: 1, k: 2}
scalars: [yes, No, off, y, ~, 0777, 0x1f, 0o17, 1_000, +1, 1.5, 1:30, 2001-01-01, 1.2.3, 'yes', !!str 1]
on: key
lenient: [\"it\\'s\", a:, {b:, c: d}]
loose: [
\"a
b\"
]
";
    let found = check(input, &["--no-builtin", "--policy", probe_file()]).findings();
    let shown = found[0]["message"]
        .as_str()
        .unwrap()
        .strip_prefix("SubjectKind::Object ")
        .unwrap()
        .rsplit_once(';')
        .unwrap()
        .0;
    let from_kubectl = run(
        std::process::Command::new(kubectl).args([
            "label",
            "--local",
            "--overwrite",
            "-f",
            "-",
            "-o",
            "json",
            "echo=",
        ]),
        input,
    );
    assert_eq!(serde_json::from_str::<Value>(shown).unwrap(), from_kubectl.exits(0).json());
}

#[test]
fn yaml_limits_hold_on_both_sides() {
    let nested =
        |depth: usize| format!("{CRON}deep: {}{}", "[".repeat(depth - 1), "]".repeat(depth - 1));
    let aliased =
        |times: usize| format!("{CRON}a: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(times));
    let bomb = (1..30).fold(format!("{CRON}a0: &a0 [x]\n"), |text, level| {
        format!("{text}a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9))
    });
    let chain = (1..300)
        .fold(format!("{CRON}pad: {}\na0: &a0 []\n", "x".repeat(9000)), |text, level| {
            format!("{text}a{level}: &a{level} [*a{}]\n", level - 1)
        });
    let padded = |text: &str| format!("{text}\npadding: {}", "x".repeat(1 << 20));
    // Use an object that no policy is interested in, because this one would not fit in a sandbox.
    check(padded(&aliased(330)).replace("batch/v1beta1", "batch/v1"), &[]).exits(0);
    for within in [nested(256), aliased(95)] {
        check(within, &[]).exits(1);
    }
    for (beyond, limit) in [
        (nested(257), "256"),
        (nested(1_000_000), "256"),
        (chain, "256"),
        (aliased(430), "40 MiB"),
        (padded(&aliased(520)), "48 MiB"),
    ] {
        assert_has(&check(beyond, &[]).exits(2).json()["problems"], &format!("limit of {limit}"));
    }
    for beyond in [padded(&bomb), bomb] {
        assert_has(&check(beyond, &[]).exits(2).json()["problems"], "more values than the limit");
    }
}

#[test]
fn a_file_past_512_mib_is_refused_unread() {
    let folder = Folder::new();
    let file = std::fs::File::create(folder.path("huge.yaml")).unwrap();
    file.set_len((512 << 20) + 1).unwrap();
    assert_has(folder.foghorn(&["check", "huge.yaml"]).exits(2).stdout, "file limit of 512 MiB");
    // A file exactly at the limit is read, and then fails because it is not text.
    std::io::Write::write_all(&mut &file, b"a: \xff").unwrap();
    file.set_len(512 << 20).unwrap();
    assert_has(folder.foghorn(&["check", "huge.yaml"]).exits(2).stdout, "not UTF-8");
}

#[test]
fn a_saved_review_is_judged_as_its_client_wrote_it() {
    let mut review: Value = serde_json::from_slice(
        &std::fs::read(fixture("reviews/hpa-create-v1-sent-as-v2.json")).unwrap(),
    )
    .unwrap();
    check(review.to_string(), &[]).exits(0);
    review["request"]["requestKind"]["version"] = json!("v2beta2");
    assert_has(
        &check(review.to_string(), &[]).exits(1).findings()[0]["message"],
        "autoscaling/v2beta2",
    );
}

#[test]
fn an_audit_log_names_each_caller_of_a_dead_version_once() {
    let event = |user: &str, version: &str| {
        let target = json!({"apiGroup": "batch", "apiVersion": version, "resource": "cronjobs"});
        format!(
            "{}\n",
            json!({"kind": "Event", "apiVersion": "audit.k8s.io/v1", "user": {"username": user}, "userAgent": "sync/1.0 (linux)", "objectRef": target})
        )
    };
    let log = [
        event("ci", "v1"),
        event("system:kube-controller-manager", "v1beta1"),
        event("ci", "v1beta1").repeat(2000),
        event("ops", "v1beta1"),
    ];
    let found = check(log.concat(), &["--target", "1.25"]).exits(1).findings();
    let seen: Vec<_> = found
        .iter()
        .map(|finding| json!([finding["owner"], finding["count"], finding["source"]["line"]]))
        .collect();
    assert_eq!(seen, [json!(["ci with sync/1.0", 2000, 3]), json!(["ops with sync/1.0", 1, 2003])]);

    let cut = event("ci", "v1beta1").repeat(3).split_off(40);
    let report = check(gzip(cut), &["--target", "1.25"]).exits(1).json();
    assert_eq!(report["findings"][0]["count"], 2);
    assert_has(&report["notices"], "first line is incomplete");
}

#[test]
fn a_walk_skips_what_is_not_a_manifest_and_survives_links() {
    let folder = Folder::new();
    for name in [
        "app/cron.yaml",
        ".hidden/cron.yml",
        "ignored/cron.yaml",
        "app/vendor/cron.yaml",
        "app/cron.txt",
    ] {
        folder.write(name, CRON);
    }
    folder.write(".gitignore", "ignored/");
    folder.write("values.yaml", "replicas: 3");
    folder.write("tsconfig.json", "{/* loose */ \"a\": [}");
    folder.write(
        "template.yaml",
        "{{- if .Values.on }}\napiVersion: v1\nkind: {{ .Kind }}\n{{- end }}",
    );
    symlink(folder.root(), folder.path("app/loop")).unwrap();
    symlink(folder.path("app"), folder.path("again")).unwrap();
    symlink("nowhere", folder.path("dead")).unwrap();
    let walked = folder.foghorn(&["check", ".", "--exclude", "vendor", "--format=json"]).exits(1);
    assert_eq!(places(&walked.findings()), [".hidden/cron.yml:1", "app/cron.yaml:1"]);
    assert_eq!(walked.json()["summary"]["skipped"], 3);
    folder.foghorn(&["check", "app/cron.txt"]).exits(1);
    assert_has(folder.foghorn(&["check", "template.yaml"]).exits(2).stdout, "this is a template");
}

#[test]
fn a_walk_never_skips_a_broken_manifest() {
    let folder = Folder::new();
    folder.write("fine.yaml", IPVS);
    for broken in [
        format!("{CRON}alert: '{{{{ $value }}}}'\na: 1\nb: 2\nc: [\n"),
        "kind: Pod\nmetadata: {name: a}".into(),
    ] {
        folder.write("broken.yaml", broken);
        assert_has(folder.foghorn(&["check", "."]).exits(2).stdout, "problem: broken.yaml:");
    }
}

fn chart_and_kustomization() -> Folder {
    let folder = Folder::new();
    folder.write("chart/Chart.yaml", "{apiVersion: v2, name: mail, version: 1.0.0}");
    folder.write(
        "chart/templates/cron.yaml",
        "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata:\n  name: {{ .Chart.Name }}\n",
    );
    folder.write("site/kustomization.yaml", "namePrefix: site-\nresources: [cron.yaml]");
    folder.write("site/cron.yaml", CRON);
    folder
}

#[test]
fn charts_and_kustomizations_are_rendered() {
    let (Some(_), Some(_)) = (tool("helm"), tool("kustomize")) else { return };
    let folder = chart_and_kustomization();
    let found = folder.foghorn(&["check", ".", "--format=json"]).exits(1).findings();
    let seen: Vec<_> = found
        .iter()
        .map(|finding| json!([finding["object"]["name"], finding["source"]["origin"]]))
        .collect();
    assert_eq!(
        seen,
        [
            json!(["mail", "chart/templates/cron.yaml"]),
            json!(["site-digest", "site/kustomization.yaml"])
        ]
    );
    folder.write("chart/templates/cron.yaml", "{{ required \"give a name\" .Values.name }}");
    assert_has(
        folder.foghorn(&["check", "chart"]).exits(2).stdout,
        "at chart/templates/cron.yaml:1: a template calls `required` or `fail`",
    );
    assert_has(folder.foghorn(&["check", "chart", "--verbose"]).stderr, "give a name");
}

#[test]
fn without_helm_one_line_says_how_to_pipe_a_chart() {
    let folder = chart_and_kustomization();
    let stdout =
        run(foghorn().current_dir(folder.root()).env("PATH", "").args(["check", "chart"]), "")
            .exits(0)
            .stdout;
    assert_has(&stdout, "in CronJob {{...}}");
    assert_has(&stdout, "not judged: a chart could not be rendered");
    assert_has(stdout, "helm template './chart' | foghorn check -");
    let piped = check(format!("---\n# Source: mail/templates/cron.yaml\n{CRON}"), &[]).findings();
    assert_eq!(piped[0]["source"]["origin"], "mail/templates/cron.yaml");
}

#[test]
fn the_shared_cases_hold_and_the_corpus_is_read() {
    let shared = root().join("../shared");
    if !shared.join("cases").is_dir() {
        return skip("there is no ../shared");
    }
    let check = |path: &str, target: &str| {
        run(
            foghorn().arg("check").arg(shared.join(path)).args([
                "--format=json",
                "--target",
                target,
            ]),
            "",
        )
    };
    for row in rows(&shared.join("cases/expected.tsv")) {
        let found =
            check(&format!("cases/{}", row[0]), &row[1]).exits(row[2].parse().unwrap()).findings();
        let pair = |finding: &Value| {
            format!(
                "{}:{}",
                finding["policy"].as_str().unwrap(),
                finding["levels"][&row[1]].as_str().unwrap()
            )
        };
        let expected: Vec<_> = row[3].split([' ', ',']).filter(|pair| !pair.is_empty()).collect();
        let pairs: Vec<_> =
            found.iter().map(pair).filter(|pair| !pair.ends_with(":note")).collect();
        assert!(
            pairs
                .iter()
                .all(|pair| expected.iter().any(|allowed| allowed.trim_start_matches('?') == pair)),
            "{row:?}: {pairs:?}"
        );
        assert!(
            expected
                .iter()
                .all(|wanted| wanted.starts_with('?') || pairs.iter().any(|pair| pair == wanted)),
            "{row:?}: {pairs:?}"
        );
    }
    for folder in [
        "trust",
        "wrong",
        "forms",
        "addons",
        "releases",
        "drain",
        "platforms",
        "deployed",
        "runtimes",
    ] {
        let mut cases = std::process::Command::new(shared.join("tools/check-cases"));
        let cases = cases.arg(env!("CARGO_BIN_EXE_foghorn")).arg(shared.join("cases").join(folder));
        if tool("helm").is_some() && tool("kustomize").is_some() {
            run(cases, "").exits(0);
        }
    }
    assert_eq!(check("corpus", "1.35").exits(1).json()["summary"]["skipped"], 0);
}

#[test]
fn slips_of_typing_are_named_and_never_pass_for_clean() {
    let table = [
        (CRON.replace("CronJob", "cronjob"), "the kind is not valid"),
        (CRON.replace("CronJob", "'CronJob '"), "the kind is not valid"),
        (CRON.replace("batch", "Batch"), "is not an API version"),
        (format!("{CRON}spec:\n\tsuspend: true"), "not tabs"),
        (format!("```yaml\n{CRON}```"), "Markdown code fence"),
        (CRON.replacen(' ', "\u{a0}", 1), "no-break space"),
    ];
    for (input, cause) in table {
        assert_has(
            check(input, &[]).exits(2).json()["problems"][0]["message"].as_str().unwrap(),
            cause,
        );
    }
}

#[test]
fn a_walk_tells_templates_from_broken_manifests_that_only_quote_one() {
    let wide: Vec<_> = CRON.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let text = |rest: &str| format!("{CRON}{rest}\n").into_bytes();
    for (content, status) in [
        (text("a: {{ .Values.name }}"), 0),
        (text(r#"a: "{{ include "name" . }}""#), 0),
        (text(r#"a: "{{ x | replace('\.', '-') }}""#), 0),
        (text("a: \"{{ .Values.x\n  | default \"y\" }}\""), 0),
        (text("a: don't {{ x: y }}"), 0),
        (text("a: \"{{ $labels.job }}\"\n  b: c"), 2),
        (text("a: [\"%{http_code}\""), 2),
        (br#"{"apiVersion": "batch/v1beta1", "a": "{{ index . \"x\" }}", "ki"#.into(), 2),
        (
            b"apiVersion: v1\nkind: List\nitems: {apiVersion: batch/v1beta1, kind: CronJob}".into(),
            2,
        ),
        (b"apiversion: batch/v1beta1\nKind: CronJob".into(), 2),
        (wide, 2),
        (text(""), 1),
    ] {
        let folder = Folder::new();
        folder.write("a.yaml", &content);
        folder.write("b.yaml", "apiVersion: v1\nkind: Pod");
        // Only .gitignore is honoured.
        folder.write(".ignore", "a.yaml");
        let ran = folder.foghorn(&["check", "."]);
        assert_eq!(ran.code, status, "{}\n{}", String::from_utf8_lossy(&content), ran.stdout);
    }
}

#[test]
fn every_walked_file_is_judged_or_listed_or_named_as_skipped() {
    let contents: [&[u8]; 8] = [
        b"",
        CRON.as_bytes(),
        b"# only a comment",
        b"a: b",
        b"a: [",
        b"{{ if .a }}\nkind: {{ .b }}\n{{ end }}",
        b"kube-proxy --proxy-mode=ipvs",
        b"\xff\xfe\x00\xd8\0\0",
    ];
    let endings =
        ["", ".yaml", ".json", ".yaml.j2", ".tf", ".toml", ".sh", ".jsonnet", ".png", ".gz"];
    let folder = Folder::new();
    folder.write("app/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}");
    let mut names = Vec::new();
    for (parent, ending) in
        ["plain", "app"].iter().flat_map(|parent| endings.map(|ending| (parent, ending)))
    {
        for (index, content) in contents.iter().enumerate() {
            names.push(format!("{parent}/file-{index}{ending}"));
            folder.write(&names[names.len() - 1], content);
        }
    }
    let report = folder.foghorn(&["check", ".", "--list-skipped", "--format=json"]).stdout;
    names.retain(|name| !report.contains(&format!("{name}\"")));
    assert_eq!(names, [""; 0]);
}
