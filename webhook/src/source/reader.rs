//! Turns the values parsed from one piece of a file (a `Page`, usually one YAML document) into
//! items to check or report.

use std::cell::OnceCell;
use std::sync::Arc;

use super::input::Kind;
use super::page::{At, Page};
use super::tools::{declarations, helmfile};
use super::{Gap, Item, Role, Site, classify};
use crate::budget::Budget;
use crate::knowledge::Knowledge;
use crate::subject::Object;
use crate::syntax::template;

/// A piece of a file that is being read, usually one YAML document, with the limits on the time and
/// memory that reading it may take.
pub struct Reader {
    pub page: Arc<Page>,
    pub budget: Budget,
    pub known: Arc<Knowledge>,
    mentions_kubernetes: OnceCell<bool>,
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.page.drop_index();
    }
}

impl Reader {
    pub fn new(page: Page, known: &Arc<Knowledge>) -> Self {
        let budget = Budget::for_size(page.text.len());
        Self {
            page: page.into(),
            budget,
            known: known.clone(),
            mentions_kubernetes: OnceCell::new(),
        }
    }

    pub fn mentions_kubernetes(&self) -> bool {
        *self.mentions_kubernetes.get_or_init(|| classify::mentions_kubernetes(&self.page.text))
    }

    /// Returns whether the page has complete objects. Patches and templates do not, so the rules of
    /// other objects must not rely on them.
    pub fn has_whole_objects(&self) -> bool {
        !self.page.is_partial() || matches!(self.page.input.kind, Kind::Rendered(..))
    }

    /// Returns the item for an object, preceded by items for any charts and folders that the object
    /// deploys.
    pub fn object<'r>(&'r self, mut object: Object<'r>, at: At, mut role: Role) -> Vec<Item<'r>> {
        let page = &self.page;
        let is_template = page.is_template();
        if page.is_partial() {
            object.mark_partial("");
        }
        if is_template {
            for name in [&mut object.identity.name, &mut object.identity.namespace] {
                *name = template::shown(name);
            }
        }
        role = match role {
            Role::Object if self.has_whole_objects() && !object.identity.kind.is_empty() => {
                Role::Object
            }
            Role::Alone { is_related, is_optional } => {
                Role::Alone { is_related, is_optional: is_optional || is_template }
            }
            _ => Role::Alone { is_related: true, is_optional: is_template },
        };
        let declared = declarations(&object, page, &at).into_iter();
        let mut items = Vec::from_iter(declared.map(|found| Item::Declaration(found.into())));
        let repositories = helmfile::repositories(&object, page).into_iter();
        items.extend(repositories.map(|repository| Item::Referent(repository.into())));
        if let Some([namespace, name]) = page.input.rendered.names.clone() {
            (object.identity.namespace, object.identity.name) = (namespace, name);
        }
        items.push(Item::object(object, Site::Page(page.clone(), at), role, &self.budget));
        items
    }

    /// Returns an item for something that was not judged. Returns None in a template, because the
    /// whole template is already reported.
    pub fn unjudged<'r>(&self, gap: Gap, at: &At) -> Option<Item<'r>> {
        (!self.page.is_template()).then(|| Item::unjudged(gap, self.page.source(at)))
    }

    /// Returns an item for a problem. Returns None in a template, because a template does not have
    /// to be a valid manifest.
    pub fn problem<'r>(&self, message: &str, at: &At) -> Option<Item<'r>> {
        (!self.page.is_template()).then(|| Item::problem(self.page.source(at), message))
    }
}
