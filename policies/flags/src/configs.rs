//! Finds components' config files, whether they stand alone or are nested in an installer's object.

use foghorn_installers::SettingKind;
use foghorn_sdk::{Node, Subject};

use crate::Component;
use crate::installers::{self, Value, is_deleted};

/// The content of each config file in a subject.
pub fn config_files<'a>(subject: &'a Subject<'_>) -> impl Iterator<Item = (Component, Value<'a>)> {
    installers::values(subject, SettingKind::ConfigFile)
        .filter_map(|file| Some((file.component?, file)))
}

/// Whether a field holds more than the zero values with which kubeadm fills the files it writes.
pub fn is_set(field: Node<'_>) -> bool {
    let mut scalars = field.descendants().filter_map(Node::scalar);
    !is_deleted(field) && scalars.any(|value| !matches!(&*value, "" | "0" | "0s" | "false"))
}
