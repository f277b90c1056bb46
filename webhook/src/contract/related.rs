//! The types with which a rule declares and queries the other objects that it needs, such as the
//! Deployments that a PodDisruptionBudget selects.

/// The kind of the synthetic objects in which `--fetch=images` passes image metadata to rules.
pub const IMAGE_KIND: &str = "foghorn.dev/Image";

#[derive(Clone, Debug, PartialEq)]
pub struct Need {
    /// The needed kind, as `group/Kind`, or `/Kind` for the core group.
    pub kind: String,
    pub spans_cluster: bool,
    pub reads: Vec<String>,
    pub is_optional: bool,
}

impl Need {
    pub fn group_and_kind(&self) -> (&str, &str) {
        self.kind.split_once('/').unwrap_or_default()
    }
}

pub enum Filter {
    All,
    Equals { pointer: String, text: String },
    SelectedBy { pointer: String, selector: String },
    Selecting { pointer: String, labels: String },
}

impl Filter {
    pub fn pointer(&self) -> Option<&str> {
        match self {
            Self::All => None,
            Self::Equals { pointer, .. }
            | Self::SelectedBy { pointer, .. }
            | Self::Selecting { pointer, .. } => Some(pointer),
        }
    }
}

pub struct Query {
    pub kind: String,
    pub namespace: Option<String>,
    pub filter: Filter,
    pub limit: Option<usize>,
}
