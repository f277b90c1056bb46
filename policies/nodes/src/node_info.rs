//! Reads a Node's `status.nodeInfo`, which lists the software that the node runs.

use foghorn_sdk::{Interest, Node, Subject, SubjectKind};

use crate::version::Version;

/// The label in which an OpenShift node gives the `ID` of its operating system.
pub const OPENSHIFT_OS: &str = "node.openshift.io/os_id";

/// Returns a rule filter for every Node that has this field in `status.nodeInfo`.
pub fn interest(name: &str) -> Interest {
    Interest::object().kinds(["/Node"]).at(format!("/status/nodeInfo/{name}"))
}

/// Returns `status.nodeInfo`, if the subject is a Node. A Node that is embedded in another object
/// does not count.
pub fn all<'a>(subject: &'a Subject) -> Option<Node<'a>> {
    subject.at("/status/nodeInfo").filter(|_| is_node(subject))
}

/// A field and its text, if the subject is a Node.
pub fn field<'a>(subject: &'a Subject, name: &str) -> Option<(Node<'a>, &'a str)> {
    let field = all(subject)?.get(name)?;
    Some((field, field.as_str()?))
}

/// The text of a field, or the empty string.
pub fn text<'a>(subject: &'a Subject, name: &str) -> &'a str {
    field(subject, name).map_or("", |(_, text)| text)
}

/// A label and its text, if the subject is a Node.
pub fn label<'a>(subject: &'a Subject, key: &str) -> Option<(Node<'a>, &'a str)> {
    let value = subject.at("/metadata/labels").filter(|_| is_node(subject))?.get(key)?;
    Some((value, value.as_str()?))
}

/// The name in `osImage`, such as `Amazon Linux` or `Red Hat Enterprise Linux CoreOS`.
pub fn os_name<'a>(subject: &'a Subject) -> &'a str {
    split_image(text(subject, "osImage")).0
}

/// The version in `osImage`.
pub fn os_version(subject: &Subject) -> Option<Version> {
    split_image(text(subject, "osImage")).1
}

/// Splits an `osImage` into its name and version. A service pack, as in `15 SP5`, is the minor number.
pub fn split_image(image: &str) -> (&str, Option<Version>) {
    let name = image.split(|c: char| c.is_ascii_digit() || c == '(').next().unwrap_or_default();
    let numbers = image.trim_start_matches(|c: char| !c.is_ascii_digit());
    (name.trim_end(), Version::parse(&numbers.replace(" SP", ".")))
}

/// Whether the node runs Bottlerocket, as those of EKS Auto Mode do too.
pub fn is_bottlerocket(subject: &Subject) -> bool {
    os_name(subject).starts_with("Bottlerocket")
}

/// Whether the subject is a real Node that does not run Windows.
pub fn is_linux_node(subject: &Subject) -> bool {
    is_node(subject) && system(subject) == "linux" && !os_name(subject).starts_with("Windows")
}

/// An annotation and its text, if the subject is a Node.
pub fn annotation<'a>(subject: &'a Subject, key: &str) -> Option<(Node<'a>, &'a str)> {
    let value = subject.at("/metadata/annotations").filter(|_| is_node(subject))?.get(key)?;
    Some((value, value.as_str()?))
}

fn is_node(subject: &Subject) -> bool {
    subject.is("", "Node")
        && subject.subject_kind() == SubjectKind::Object
        && !is_virtual(subject.root())
}

/// Whether a Node belongs to a virtual kubelet. Such a Node runs no real node software, and reports
/// the version of a library.
pub fn is_virtual(node: Node) -> bool {
    let text = |path| node.text(path).unwrap_or_default();
    text("metadata/labels/type") == "virtual-kubelet"
        || text("status/nodeInfo/kubeletVersion").contains("-vk-")
}

/// The kubelet's version, as written and as numbers.
pub fn kubelet<'a>(subject: &'a Subject) -> Option<(Node<'a>, &'a str, Version)> {
    let (field, text) = field(subject, "kubeletVersion")?;
    Some((field, text, Version::of_kubernetes(text)?))
}

/// The version of a Linux kernel, as written and as numbers.
pub fn kernel<'a>(subject: &'a Subject) -> Option<(Node<'a>, &'a str, Version)> {
    let (field, text) = field(subject, "kernelVersion").filter(|_| system(subject) == "linux")?;
    Some((field, text, Version::parse(text).filter(|version| version.0 >= 2)?))
}

/// `linux` or `windows`.
pub fn system<'a>(subject: &'a Subject) -> &'a str {
    let reported = field(subject, "operatingSystem").map(|(_, name)| name);
    let labelled = || subject.root().text("metadata/labels/kubernetes.io~1os");
    reported.filter(|name| !name.is_empty()).or_else(labelled).unwrap_or("linux")
}
