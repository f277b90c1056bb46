//! Recognizes source code that generates manifests or clusters. Foghorn cannot run such code, so it
//! reports it as not judged.
//!
//! A program counts if it imports a library such as Pulumi or cdk8s, or if it contains a literal
//! Kubernetes object. Tests, operators and user interfaces contain such objects too, but they do
//! not count.

use std::path::Path;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::file_type::FileType;
use super::paths::real;
use super::{Boundary, Input, classify};
use crate::syntax::typed::Origin;

/// Parts of the import names of the Kubernetes libraries of Pulumi, cdk8s, the AWS CDK and CDKTF,
/// in each language. Case is ignored.
const LIBRARIES: &str = "pulumi/kubernetes pulumi_kubernetes pulumi-kubernetes/sdk \
    pulumi.kubernetes pulumi/eks pulumi_eks pulumi-eks/sdk pulumi.eks cdk8s /aws-eks aws_eks \
    /awseks awscdk.services.eks cdk.aws.eks cdktf/provider-kubernetes cdktf/provider-helm \
    cdktf_cdktf_provider_kubernetes cdktf_cdktf_provider_helm cdktf-provider-kubernetes-go";

/// The constructors that create a cluster in Pulumi's general libraries for each cloud.
const PULUMI_CLUSTERS: &str = "eks.Cluster( eks.NewCluster( Eks.Cluster( eks.NodeGroup( \
    container.Cluster( container.NewCluster( Container.Cluster( ManagedCluster( KubernetesCluster(";

/// Signs of code that talks to an API server or draws a user interface.
const APPLICATIONS: &str = "k8s.io/client-go sigs.k8s.io/controller-runtime kopf pykube lightkube \
    kr8s load_incluster_config load_kube_config create_namespaced_ makeApiClient KubeConfig \
    \"react\" 'react' \"vue\" 'vue' @angular/";

const YAML_WRITERS: &str = "yaml.dump yaml.safe_dump yaml.safeDump yaml.stringify YAML.stringify \
    yaml.Marshal yaml.NewEncoder YAMLPrinter NewYAMLSerializer";

/// The files that mark the root of a project and list its dependencies.
const PROJECT_FILES: &str = "go.mod package.json pyproject.toml setup.py requirements.txt";

/// Words in the names of files and folders that hold tests or tools for developers.
const TEST_WORDS: &str = "test tests testing testdata testutil testutils conftest e2e fixture \
    fixtures mock mocks fake hack";

fn has_any(text: &str, words: &str) -> bool {
    words.split(' ').any(|word| text.contains(word))
}

/// Returns whether a program generates Kubernetes objects or clusters.
pub fn writes_manifests(input: &Input, text: &str, boundary: &Boundary) -> bool {
    if input.file_type == FileType::Program {
        return classify::mentions_kubernetes(text)
            || (text.contains("apiVersion") && text.contains("metadata"));
    }
    !is_test_file(input.file_name())
        && (imports_library(text) || generates_objects(input, text, boundary))
}

/// Returns whether a file is a Pulumi YAML program with Kubernetes resources.
pub fn is_pulumi_yaml(input: &Input, text: &str) -> bool {
    let types =
        ["kubernetes:", "eks:", "aws:eks", "gcp:container", "azure-native:containerservice"];
    matches!(input.file_name(), "Pulumi.yaml" | "Pulumi.yml" | "Main.yaml")
        && text.lines().filter_map(|line| line.trim().strip_prefix("type:")).any(|name| {
            types.iter().any(|start| name.trim_start_matches([' ', '"', '\'']).starts_with(start))
        })
}

/// Returns whether a file's name or folder shows that it is test code or developer tooling, as in
/// `e2e/`.
pub fn is_test(input: &Input, boundary: &Boundary) -> bool {
    let file = real(&input.real_path);
    let is_repository = |folder: &&Path| boundary.contains(folder) && folder.join(".git").exists();
    let root = project(&file, boundary).map(|(root, _)| root);
    // A test suite may be a project of its own. Start from the repository's root, so that the
    // suite's folder name is seen too.
    let root = file.ancestors().find(is_repository).or(root);
    is_test_file(input.file_name()) || has_test_path(&file, root)
}

/// Returns whether the path from the project's root to the file has a word such as `e2e`.
fn has_test_path(file: &Path, root: Option<&Path>) -> bool {
    // Folders above the project are irrelevant. If there is no project, only the file's own folder
    // is considered.
    let root = root.or(file.ancestors().nth(2));
    let inside = root.and_then(|root| file.strip_prefix(root).ok());
    let inside = inside.map(Path::to_string_lossy).unwrap_or_default();
    let mut words = inside.split(|c: char| !c.is_ascii_alphanumeric());
    words.any(|word| TEST_WORDS.split(' ').any(|test| test == word))
}

/// Returns whether a file is named the way its language's test runner expects.
fn is_test_file(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.starts_with("test_")
        || ["_test", "_spec", ".test", ".spec", "Test", "Tests"]
            .iter()
            .any(|end| stem.ends_with(end))
}

fn imports_library(text: &str) -> bool {
    static SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).build(LIBRARIES.split(' ')).expect("the words are few")
    });
    let is_import = |line: &str| {
        let starts = ["import ", "from ", "using ", "open ", "} from ", "aws_eks as ", "aws_eks,"];
        let is_go = line.split(' ').take(2).any(|word| word.starts_with("\"github.com/"));
        is_go || line.contains("require(") || starts.iter().any(|start| line.starts_with(start))
    };
    let mut imports = text.lines().map(str::trim_start).filter(|line| is_import(line));
    let may_import = has_any(text, "ulumi cdk Cdk CDK");
    may_import
        && imports.any(|line| {
            !line.starts_with(['/', '#'])
                && (SEARCH.is_match(line)
                    || (line.contains("ulumi") && has_any(text, PULUMI_CLUSTERS)))
        })
}

fn generates_objects(input: &Input, text: &str, boundary: &Boundary) -> bool {
    let extension = input.file_name().rsplit('.').next().unwrap_or_default();
    let has_object = match extension {
        // In these languages, code that builds Kubernetes objects is nearly always an operator, and
        // not a manifest generator.
        "java" | "kt" | "scala" | "cs" | "fs" => false,
        "go" if text.contains("\"k8s.io/api/") && text.contains("ObjectMeta{") => true,
        _ => spells_out_object(text),
    };
    if !has_object || has_any(text, APPLICATIONS) {
        return false;
    }
    let project = project(&input.real_path, boundary);
    if has_test_path(&input.real_path, project.as_ref().map(|(root, _)| *root)) {
        return false;
    }
    // In a project that talks to an API server, only a command that prints YAML counts as a
    // generator.
    let is_command = extension != "go" || text.lines().any(|line| line == "package main");
    let mut dependencies = project.iter().flat_map(|(_, text)| text.lines());
    (is_command && has_any(text, YAML_WRITERS))
        || !dependencies.any(|line| !line.ends_with("// indirect") && has_any(line, APPLICATIONS))
}

/// Returns the root of the project that a file is in, and the text of the file that lists its
/// dependencies.
fn project<'p>(file: &'p Path, boundary: &Boundary) -> Option<(&'p Path, String)> {
    file.ancestors().skip(1).find_map(|folder| {
        let mut files = PROJECT_FILES.split(' ').map(|name| folder.join(name));
        let found = files.find(|file| boundary.has_file(file))?;
        Some((folder, Origin::open(&found).unwrap_or_default().text))
    })
}

/// Returns whether the text sets an object's API version, kind and metadata. They may be in a
/// literal, in a constructor's arguments or in embedded YAML.
fn spells_out_object(text: &str) -> bool {
    let sets = |keys: &str| keys.split(' ').any(|key| assigned(text, key).next().is_some());
    let is_version = |value: &str| {
        let value = value.trim_start_matches(['"', '\'', '`']);
        let mut parts = value.split(|c: char| !c.is_ascii_alphanumeric() && !"./-".contains(c));
        let version = parts.next().and_then(|name| name.rsplit('/').next()?.strip_prefix('v'));
        version.is_some_and(|number| number.starts_with(|c: char| c.is_ascii_digit()))
    };
    let keys = ["apiVersion", "api_version", "APIVersion"];
    let has_version = keys.iter().any(|key| assigned(text, key).any(is_version))
        || has_any(text, "\"apiVersion\": 'apiVersion':");
    has_version && sets("kind Kind") && sets("metadata ObjectMeta")
}

/// Returns the text after each `KEY:` or `KEY =`. The key may be quoted or in square brackets.
fn assigned<'t>(text: &'t str, key: &'t str) -> impl Iterator<Item = &'t str> {
    text.match_indices(key).filter_map(move |(at, _)| {
        let rest = text[at + key.len()..].trim_start_matches(['"', '\'', ']', ' ']);
        let value = rest.strip_prefix([':', '='])?;
        (!value.starts_with('=')).then(|| value.trim_start_matches(' '))
    })
}
