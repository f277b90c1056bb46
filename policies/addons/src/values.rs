//! Reads the Helm values in a chart's declaration, which may override what the chart installs by
//! default.

use std::borrow::Cow;

use foghorn_sdk::Node;

use crate::data::Addon;
use crate::fit::Switch;

pub struct Values<'a> {
    /// Each scalar with the last segment of its key, so `image.tag=v1` gives `tag` and `v1`.
    settings: Vec<(&'a str, Cow<'a, str>)>,
    /// Whether there are also values or patches that the object does not show.
    is_partial: bool,
}

impl<'a> Values<'a> {
    /// Reads mappings, lists of `{name, value}` parameters, and YAML in strings.
    pub fn read(roots: impl Iterator<Item = Node<'a>>, is_partial: bool) -> Self {
        let mut values = Self { settings: Vec::new(), is_partial };
        for root in roots {
            // A string here, or directly in a list here, is a YAML document.
            let documents = root.children().filter(|_| root.is_list()).chain([root]);
            documents.filter_map(Node::as_str).for_each(|yaml| values.add_yaml(yaml));
            root.descendants().for_each(|node| values.add_node(node));
        }
        values
    }

    fn add_node(&mut self, node: Node<'a>) {
        if let Some((key, value)) = node.key().zip(node.scalar()) {
            self.add(key, value);
        }
        if let Some((name, value)) = node.text("name").zip(node.get("value")) {
            self.is_partial |= is_expression(name);
            self.add(name, value.scalar().unwrap_or_default());
        }
    }

    /// Only keys and scalars matter, so the text is split into `key: value` pairs and not parsed.
    fn add_yaml(&mut self, yaml: &'a str) {
        for line in yaml.lines() {
            let line = line.split(" #").next().unwrap_or_default().trim();
            if line.starts_with('#') {
                continue;
            }
            // An expression on a line by itself, such as Terraform's `file(...)`, can add any values.
            self.is_partial |= is_expression(line) && !line.contains(": ");
            for (key, value) in line.split(['{', ',']).filter_map(|pair| pair.split_once(':')) {
                // Splitting at braces cuts off a value such as `{{ tag }}` or `${tag}`.
                let value = value.trim_matches(is_punctuation);
                let is_cut = matches!(value, "" | "$") && is_expression(line);
                let value = if is_cut { line } else { value };
                self.add(key.trim_matches(is_punctuation), value.into());
            }
        }
    }

    fn add(&mut self, key: &'a str, value: Cow<'a, str>) {
        let key = key.rsplit('.').next().unwrap_or_default();
        // A computed list of environment variables may have any variable in it.
        let is_env_list = ["env", "Env", "Envs", "EnvVars"].iter().any(|end| key.ends_with(end));
        self.is_partial |= is_env_list && is_expression(&value);
        self.settings.push((key, value));
    }

    /// Whether the values may select another version than the chart's default, or run no Pods.
    pub fn may_change_workload(&self) -> bool {
        self.is_partial
            || self.settings.iter().any(|(key, value)| match *key {
                "replicas" | "replicaCount" => value == "0" || is_expression(value),
                _ => selects_image(key) && !value.is_empty(),
            })
    }

    /// The value of a key named `tag`, unless it is empty.
    pub fn tag(&self) -> Option<&str> {
        let mut tags =
            self.settings.iter().filter(|(key, value)| *key == "tag" && !value.is_empty());
        tags.next_back().map(|(_, value)| value.as_ref())
    }

    /// Whether the values set an environment variable that avoids a known failure of the add-on.
    pub fn switch(&self, addon: &Addon) -> Switch {
        let is_named = |variable: &str| {
            self.settings.iter().any(|(key, value)| *key == variable || value.contains(variable))
        };
        if addon.switches().any(is_named) {
            Switch::Set
        } else if self.is_partial {
            Switch::Unknown
        } else {
            Switch::Unset
        }
    }
}

/// Whether a key such as `tag`, `defaultImageTag`, `digest` or `linkerdVersion` may choose an image.
fn selects_image(key: &str) -> bool {
    let endings = ["tag", "Tag", "digest", "Digest", "image", "Image", "version", "Version"];
    endings.iter().any(|ending| key.ends_with(ending))
        && !matches!(key, "apiVersion" | "kubeVersion")
}

/// Whether text has a Terraform expression, a variable or a template action.
fn is_expression(text: &str) -> bool {
    text.contains("${") || text.contains("{{")
}

fn is_punctuation(c: char) -> bool {
    c.is_whitespace() || "\"'-[]}".contains(c)
}
