//! Parses and validates an entry of a fault's `exposed`, and generates the Rust code for its
//! `Exposure`.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exposure {
    pub message: String,
    subject: Option<Subject>,
    #[serde(default)]
    kinds: Vec<String>,
    inside: Option<Owner>,
    each: Option<String>,
    #[serde(default)]
    all: Vec<Condition>,
    proxy_mode: Option<String>,
    gate: Option<String>,
    gate_off: Option<String>,
    setting: Option<Setting>,
    metrics: Option<Vec<String>>,
    #[serde(default)]
    unless_nodes: Vec<Layout>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Layout {
    SingleControlPlane,
    ClusterApi,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Subject {
    Object,
    Pod,
    Document,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Owner {
    kinds: Vec<String>,
    #[serde(default)]
    names: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Condition {
    path: String,
    is: Option<Vec<String>>,
    is_not: Option<Vec<String>>,
    contains: Option<Vec<String>>,
    has_key: Option<Vec<String>>,
    #[serde(default)]
    present: bool,
    #[serde(default)]
    absent: bool,
    absent_or: Option<Vec<String>>,
    more_than: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Setting {
    component: Component,
    flag: Option<String>,
    field: Option<String>,
    is: Option<Vec<String>>,
    contains: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
enum Component {
    #[serde(rename = "kube-apiserver")]
    ApiServer,
    #[serde(rename = "kube-controller-manager")]
    ControllerManager,
    #[serde(rename = "kube-scheduler")]
    Scheduler,
    #[serde(rename = "kubelet")]
    Kubelet,
    #[serde(rename = "kube-proxy")]
    KubeProxy,
}

impl Exposure {
    pub fn code(&self) -> Result<String> {
        let has_fields = self.subject.is_some()
            || self.inside.is_some()
            || self.each.is_some()
            || !self.kinds.is_empty()
            || !self.all.is_empty();
        let gate = |name: &String, on: bool| Ok(format!("Gate {{ name: {name:?}, on: {on} }}"));
        let signs = [
            has_fields.then(|| self.fields()),
            self.proxy_mode.as_deref().map(proxy_mode),
            self.gate.as_ref().map(|name| gate(name, true)),
            self.gate_off.as_ref().map(|name| gate(name, false)),
            self.setting.as_ref().map(|setting| setting.code().context("`setting`")),
            self.metrics.as_ref().map(|prefixes| with_texts("Metrics", "metrics", prefixes)),
        ];
        let sign = exactly_one(signs, "all, proxy_mode, gate, gate_off, setting and metrics")??;
        let layouts = self.unless_nodes.iter().map(|layout| format!("Layout::{layout:?}, "));
        Ok(format!(
            "Exposure {{ message: {:?}, sign: Sign::{sign}, unless_nodes: &[{}] }}",
            self.message,
            String::from_iter(layouts)
        ))
    }

    fn fields(&self) -> Result<String> {
        let subject = self.subject.unwrap_or(Subject::Object);
        let each = self.each.as_deref().unwrap_or_default();
        check_path(each).context("`each`")?;
        ensure!(!self.all.is_empty() || !self.kinds.is_empty(), "it needs `all` or `kinds`");
        let mut conditions = Vec::new();
        for Condition { path, .. } in &self.all {
            check_path(path).and(check_path(&format!("{each}{path}"))).context("`all`")?;
        }
        for condition in &self.all {
            let path = &condition.path;
            let test = condition.test().with_context(|| format!("the test of `{path}`"))?;
            conditions.push(format!("Condition {{ path: {path:?}, test: Test::{test} }}"));
        }
        let (owner_kinds, owner_names) = match &self.inside {
            Some(_) if subject != Subject::Document => {
                bail!("`inside` needs `subject = \"document\"`")
            }
            Some(Owner { kinds, names }) => (&kinds[..], &names[..]),
            None => Default::default(),
        };
        Ok(format!(
            "Fields(Fields {{ subject: SubjectKind::{subject:?}, kinds: &{:?}, \
             owner_kinds: &{owner_kinds:?}, owner_names: &{owner_names:?}, each: {each:?}, \
             all: &[{}] }})",
            self.kinds,
            conditions.join(", ")
        ))
    }

    /// Returns the words that should make the host parse embedded text that has no `kind`. The
    /// policy adds the words for kube-proxy's mode itself.
    pub fn embedded_words(&self) -> Vec<&str> {
        let gates = self.gate.iter().chain(&self.gate_off).map(String::as_str);
        let mut words = Vec::from_iter(gates);
        if let Some(Setting { flag, field, .. }) = &self.setting {
            words.extend(flag.as_deref());
            words.extend(field.as_deref().and_then(longest_key));
        }
        let may_lack_kind = self.kinds.is_empty() || self.kinds.iter().any(|kind| kind == "/");
        // The host parses Helm values whatever words they have.
        let holds_values = |owner: &Owner| owner.kinds.iter().all(|kind| kind.contains("Helm"));
        let is_values = self.inside.as_ref().is_some_and(holds_values);
        if self.subject == Some(Subject::Document) && may_lack_kind && !is_values {
            // All the conditions must hold, so it is enough to search for the words of any one of
            // them.
            let in_each = self.each.as_deref().and_then(longest_key).map(|key| vec![key]);
            let choices = self.all.iter().flat_map(Condition::required_words).chain(in_each);
            let choices = choices.filter(|choice| choice.iter().all(|word| is_distinctive(word)));
            let shortest = |choice: &Vec<&str>| choice.iter().map(|word| word.len()).min();
            words.extend(choices.max_by_key(shortest).unwrap_or_default());
        }
        words.retain(|word| is_distinctive(word));
        words
    }
}

impl Condition {
    fn test(&self) -> Result<String> {
        let texts = |name, key, texts: &Option<Vec<String>>| {
            texts.as_ref().map(|texts| with_texts(name, key, texts))
        };
        let tests = [
            texts("Is", "is", &self.is),
            texts("IsNot", "is_not", &self.is_not),
            texts("Contains", "contains", &self.contains),
            texts("HasKey", "has_key", &self.has_key),
            texts("AbsentOr", "absent_or", &self.absent_or),
            self.present.then(|| Ok("Present".into())),
            self.absent.then(|| Ok("AbsentOr(&[])".into())),
            self.more_than.map(|limit| Ok(format!("MoreThan({limit})"))),
        ];
        exactly_one(
            tests,
            "is, is_not, contains, has_key, present, absent, absent_or and more_than",
        )?
    }

    /// Returns lists of words. A text that meets the condition contains a word from each list.
    fn required_words(&self) -> Vec<Vec<&str>> {
        if self.absent || self.absent_or.is_some() {
            return Vec::new();
        }
        let values = self.is.iter().chain(&self.contains).chain(&self.has_key);
        let values = values.map(|texts| texts.iter().map(String::as_str).collect());
        values.chain(longest_key(&self.path).map(|key| vec![key])).collect()
    }
}

impl Setting {
    fn code(&self) -> Result<String> {
        let Self { component, flag, field, .. } = self;
        ensure!(flag.is_some() || field.is_some(), "it needs `flag` or `field`");
        let is_flag = |flag: &String| {
            !flag.is_empty() && !flag.starts_with('-') && !flag.contains(['_', '/'])
        };
        ensure!(flag.iter().all(is_flag), "`flag` must be a name such as cpu-manager-policy");
        field
            .iter()
            .try_for_each(|field| check_path(&format!("/**{field}")).and(check_path(field)))?;
        let test = match (&self.is, &self.contains) {
            (None, None) => "Present".into(),
            (Some(texts), None) => with_texts("Is", "is", texts)?,
            (None, Some(words)) => with_texts("Contains", "contains", words)?,
            (Some(_), Some(_)) => bail!("it cannot have both `is` and `contains`"),
        };
        Ok(format!(
            "Setting(Setting {{ component: Component::{component:?}, flag: {flag:?}, \
             field: {field:?}, test: Test::{test} }})"
        ))
    }
}

fn proxy_mode(mode: &str) -> Result<String> {
    let is_known = ["iptables", "ipvs", "nftables"].contains(&mode);
    ensure!(is_known, "`proxy_mode` must be iptables, ipvs or nftables");
    Ok(format!("ProxyMode({mode:?})"))
}

/// Returns the Rust code for an enum variant that holds a list of strings. `key` names the list in
/// the error if it is empty.
fn with_texts(variant: &str, key: &str, texts: &[String]) -> Result<String> {
    ensure!(!texts.is_empty(), "`{key}` must not be empty");
    Ok(format!("{variant}(&{texts:?})"))
}

fn exactly_one<T, const N: usize>(choices: [Option<T>; N], keys: &str) -> Result<T> {
    let mut given = choices.into_iter().flatten();
    given
        .next()
        .filter(|_| given.next().is_none())
        .with_context(|| format!("it needs exactly one of {keys}"))
}

fn check_path(path: &str) -> Result<()> {
    ensure!(path.is_empty() || path.starts_with('/'), "`{path}` is not a JSON pointer");
    ensure!(path.matches("/**").count() <= 2, "`{path}` has more `**` than the host allows");
    Ok(())
}

/// Returns the longest key of a path, skipping keys with JSON pointer escapes.
fn longest_key(path: &str) -> Option<&str> {
    path.split('/').filter(|key| !key.contains('~')).max_by_key(|key| key.len())
}

/// Whether a word is rare enough to search for. A short or ordinary word, such as `extensions`,
/// would make the host parse many applications' config files.
fn is_distinctive(word: &str) -> bool {
    word.len() >= 10 && !word.bytes().all(|byte| byte.is_ascii_lowercase())
}
