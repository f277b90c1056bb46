//! Importing gates, flags and admission plugins.

use crate::support::{Folder, assert_says, feature_list};

/// A script that stands in for kube-apiserver. It accepts two flags that its help leaves out.
const API_SERVER: &str = r#"#!/bin/sh
case $1 in
--version) echo 'Kubernetes v1.40.2' ;;
--help)
  echo '      --fresh string   New.'
  echo '      --kept string    Comma-delimited list of admission plugins: Anchor, Buoy. Any order.'
  echo '      --old string     Old. (DEPRECATED: it does nothing)' ;;
--hidden=0) echo 'unknown flag: --stop-here' ;;
--hidden-old=0) echo 'Flag --hidden-old has been deprecated, no'; echo 'unknown flag: --stop-here' ;;
*) echo "unknown flag: ${1%=*}" ;;
esac
"#;

const KUBELET: &str = r#"#!/bin/sh
echo "$*" >> kubelet-runs
echo '      --port int   (DEPRECATED: This parameter should be set via the config file.)'
"#;

#[test]
fn gates_follow_the_list_and_go_only_if_the_last_list_had_them() {
    let folder = Folder::new();
    folder.table(
        "gates",
        &[
            "Client|*|1.30 beta on|s",
            "CustomCPUCFSQuotaPeriod|*|1.16 alpha off|s",
            "Gone|*|1.36 stable on locked, 1.40 removed planned|s",
            "Rising|*|1.38 beta on|s",
            "Rising|kube-proxy|1.39 beta on|s",
        ],
    );
    folder.write("old.yaml", feature_list(&[("Gone", &[("1.39", "GA", true, true)])]));
    folder.write(
        "new.yaml",
        feature_list(&[
            ("CPUCFSQuotaPeriod", &[("1.12", "Alpha", false, false)]),
            ("Fresh", &[("1.0", "GA", true, false), ("1.40", "Deprecated", false, false)]),
            ("Rising", &[("1.38", "Beta", true, false), ("1.40", "GA", true, true)]),
        ]),
    );

    let printed = folder.import("--features new.yaml --previous-features old.yaml");
    assert_eq!(
        folder.rows("gates"),
        [
            "Client|*|1.30 beta on|s",
            "CustomCPUCFSQuotaPeriod|*|1.16 alpha off|s",
            "Fresh|*|1.40 deprecated off|versioned_feature_list.yaml of 1.40",
            "Gone|*|1.36 stable on locked, 1.40 removed|s; versioned_feature_list.yaml of 1.40",
            "Rising|*|1.38 beta on, 1.40 stable on locked|s; versioned_feature_list.yaml of 1.40",
            "Rising|kube-proxy|1.39 beta on|s",
        ]
    );
    assert_says(&printed, "lacks Client. Are they removed");
    assert_says(&printed, "Check the spelling of Fresh.");
    assert_says(&printed, "Rising kube-proxy: the gate changed.");
}

#[test]
fn a_planned_state_gives_way_to_what_shipped_and_stays_a_plan_if_it_slipped() {
    let folder = Folder::new();
    folder.table(
        "gates",
        &[
            "Absent|*|1.40 alpha off planned|s",
            "Kept|*|1.38 beta on, 1.40 stable on locked planned|s",
            "Other|*|1.38 beta on, 1.40 stable on locked planned|s",
            "Slipped|*|1.38 beta on, 1.40 removed planned|s",
        ],
    );
    folder.write(
        "list.yaml",
        feature_list(&[
            ("Kept", &[("1.40", "GA", true, true)]),
            ("Other", &[("1.40", "GA", true, false)]),
            ("Slipped", &[("1.38", "Beta", true, false)]),
        ]),
    );

    let printed = folder.import("--features list.yaml");
    assert_eq!(
        folder.rows("gates"),
        [
            "Absent|*|1.40 alpha off planned|s",
            "Kept|*|1.38 beta on, 1.40 stable on locked|s; versioned_feature_list.yaml of 1.40",
            "Other|*|1.38 beta on, 1.40 stable on|s; versioned_feature_list.yaml of 1.40",
            "Slipped|*|1.38 beta on, 1.40 removed planned|s",
        ]
    );
    assert_says(&printed, "Absent *: no input confirms `1.40 alpha off planned`");
    assert_says(&printed, "Slipped *: no input confirms `1.40 removed planned`");
}

#[test]
fn flags_and_plugins_follow_the_binaries() {
    let folder = Folder::new();
    folder.write("bin/kube-apiserver", API_SERVER);
    folder.write("bin/kubelet", KUBELET);
    folder.table(
        "flags",
        &[
            "backported|kube-apiserver|1.40 available|all||s",
            "gone|kube-apiserver|1.30 deprecated|all|Use `--kept`.|s",
            "gone|kube-proxy|always|all||s",
            "gone|kubelet|always|all||s",
            "hidden|kube-apiserver|always|all||s",
            "hidden-old|kube-apiserver|always|all||s",
            "kept|kube-apiserver|1.40 removed planned|all||s",
            "old|kube-apiserver|always|all||s",
            "port|kubelet|always|all||s",
            "service|kubelet|always|windows||s",
        ],
    );
    folder.table("plugins", &["Buoy|always||s", "Cork|always||s"]);

    let printed = folder.import("--binaries bin");
    assert_eq!(
        folder.rows("flags"),
        [
            "backported|kube-apiserver|1.40 available|all||s",
            "fresh|kube-apiserver|1.40 available|all|Leave the flag out until the upgrade that adds it.|binary of 1.40",
            "gone|kube-apiserver|1.30 deprecated, 1.40 removed|all|Use `--kept`.|s; binary of 1.40",
            "gone|kube-proxy|always|all||s",
            "gone|kubelet|1.40 removed|all||s; binary of 1.40",
            "hidden|kube-apiserver|always|all||s",
            "hidden-old|kube-apiserver|1.40 deprecated|all||s; binary of 1.40",
            "kept|kube-apiserver|1.40 removed planned|all||s",
            "old|kube-apiserver|1.40 deprecated|all||s; binary of 1.40",
            "port|kubelet|always|all||s",
            "service|kubelet|always|windows||s",
        ]
    );
    assert_eq!(
        folder.rows("plugins"),
        [
            "Anchor|1.40 available|Leave it out until the upgrade that adds it.|binary of 1.40",
            "Buoy|always||s",
            "Cork|1.40 removed||s; binary of 1.40",
        ]
    );
    assert_says(&printed, "--backported: the binary lacks it.");
    assert_says(&printed, "kept kube-apiserver: no input confirms `1.40 removed planned`");
    assert_says(&printed, "no server was asked");
    assert!(folder.read("kubelet-runs").lines().all(|arguments| arguments == "--help"));
}

#[test]
fn a_removal_that_did_not_happen_is_taken_back() {
    let folder = Folder::new();
    folder.write("bin/kube-apiserver", API_SERVER);
    folder.table("plugins", &["Anchor|1.38 removed||s", "Buoy|1.40 removed||s"]);
    assert_says(&folder.import("--binaries bin"), "plugin Buoy: the binary accepts it");
    let rows = ["Anchor|1.38 removed, 1.40 available||s; binary of 1.40", "Buoy|always||s"];
    assert_eq!(folder.rows("plugins"), rows);
}

#[test]
fn binaries_of_another_release_are_refused() {
    let folder = Folder::new();
    folder.write("bin/kube-apiserver", API_SERVER.replace("1.40.2", "1.39.0"));
    assert_says(&folder.error("--binaries bin"), "kube-apiserver is 1.39.0, not 1.40");
}

#[test]
fn a_server_that_ends_is_reported_in_its_own_words() {
    let folder = Folder::new();
    folder.write("bin/kube-apiserver", API_SERVER);
    folder.write("bin/etcd", "#!/bin/sh\necho 'no room'\n");
    folder.write("bin/kubectl", "#!/bin/sh\n/bin/sleep 1\nexit 1\n");
    assert_says(&folder.error("--binaries bin"), "etcd ended: no room");
}
