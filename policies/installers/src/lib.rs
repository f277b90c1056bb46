//! Knows where the installers and distributions of Kubernetes keep their settings. Policies use
//! this crate directly, and [`teach`] gives the host the part that it needs.
//!
//! The data is in five tables in `data/`. The tables that rules read are compiled into constants.
//! Each row has a `source`, and a cell of `-` is empty.
//!
//! | Table | Column | Holds |
//! |---|---|---|
//! | `kinds.tsv` | `holder` | A name for the kinds that have the same fields |
//! | | `kind` | `Kind` in any group, `group/Kind`, `/Kind` with no group, `group/*`, or `/` for a file with no kind. Only a holder with no settings may use `*.group/*` |
//! | | `role` | `cluster` for [`describes_cluster`], or `component-config` for [`is_component_config`] |
//! | `settings.tsv` | `says` | What the field sets: a [`SettingKind`], such as `proxy-mode` |
//! | | `holder` | One from `kinds.tsv`, or `*` if the key is unmistakable in anything |
//! | | `component` | The name of a [`Component`]'s binary |
//! | | `path` | A pointer, in which `*` is any key or index and `**` any number of them |
//! | | `spelling` | A [`Spelling`], such as `shell-words`, `capitals:PREFIX_` or `default:VALUE` |
//! | | `overridden_by` | An [`Override`]: `--config`, or the path of a field beside this one |
//! | | `only_if` | [`Condition`]s without which the installer does not use the field |
//! | | `certain_if` | [`Condition`]s without which a finding is only likely, or `never` |
//! | `marks.tsv` | `installer` | Whose config file it is |
//! | | `marks` | What a file with no kind must all have: `/pointer`, `/pointer=text`, or `/pointer=` for a list or mapping |
//! | `images.tsv` | `image` | The name of an image that holds several of upstream's components |
//! | `node-images.tsv` | all | The fields of a [`NodeImage`]. `cgroup` is `v1` if it boots that, and `containerd` is `1` if the move to `instead` brings containerd 2 |
//!
//! A Terraform resource has the kind `terraform/TYPE`, and a module call `terraform/module`.
//!
//! ```
//! use foghorn_installers::{SettingKind, describes_cluster, fields};
//!
//! assert!(describes_cluster("kind.x-k8s.io/v1alpha4", "Cluster"));
//! let mut modes = fields(SettingKind::ProxyMode);
//! let kind = modes.find(|field| field.kinds == ["kind.x-k8s.io/Cluster"]);
//! assert_eq!(kind.map(|field| field.path), Some("/networking/kubeProxyMode"));
//! ```

pub mod cgroup_v1;
mod component;
mod condition;
pub mod containerd;
mod ending;
mod field;
mod kinds;
mod node_image;
mod teach;

pub use component::{Component, is_kubernetes_image};
pub use condition::{Condition, Test};
pub use ending::Ending;
pub use field::{Field, Override, SettingKind, Spelling, fields};
pub use kinds::{describes_cluster, is_component_config};
pub use node_image::{NODE_IMAGES, NodeImage};
pub use teach::teach;
