//! Finds the operating system images that a subject chooses for nodes.

use foghorn_installers::{NODE_IMAGES, NodeImage, SettingKind, fields};
use foghorn_sdk::{Finding, Interest, Node, Release, Report, Subject};

use crate::name::Name;
use crate::source_line::{self, Setting, SourceLine};
use crate::{installers, scripts, shapes};

/// The kinds that are searched for general-purpose images such as Ubuntu, in addition to the table
/// of installers.
const MACHINES: [&str; 3] = ["/", "terraform/*", "infrastructure.cluster.x-k8s.io/*"];

/// A place where a field or a command chooses the operating system image for nodes.
#[derive(Debug)]
pub struct ImageChoice<'a> {
    /// The chosen image.
    pub image: &'static NodeImage,
    node: Node<'a>,
    /// The image's name as written, if `node` is a whole script.
    excerpt: Option<&'a str>,
    is_default: bool,
    certain: bool,
}

impl ImageChoice<'_> {
    /// Reports the choice, as only likely unless it is certain. `more` is appended to the message.
    pub fn report<'r>(
        &self,
        report: &'r mut Report,
        more: &str,
        remedy: impl Into<String>,
    ) -> &'r mut Finding {
        let verb = if self.is_default { "defaults to" } else { "is" };
        let message = format!("the node image {verb} {}{more}", self.image.system);
        let finding = report.flag(self.node, message, remedy).likely_if(!self.certain);
        finding.excerpt = self.excerpt.map(Into::into);
        finding
    }
}

/// Returns rule filters for the objects that may choose a node image which `wanted` accepts.
pub fn interests(wanted: fn(&NodeImage) -> bool) -> Vec<Interest> {
    let mentions = |has_keys: bool| {
        let images = NODE_IMAGES.iter().filter(|image| wanted(image));
        let images = images.filter(|image| image.keys.is_empty() != has_keys);
        let words: Vec<_> =
            images.map(|image| image.word).filter(|word| !word.is_empty()).collect();
        (!words.is_empty()).then(|| Interest::object().at("/**").contains(words))
    };
    // Some image names are too common to search for, so find those by their keys.
    let anywhere = mentions(true).into_iter().chain([Interest::object().at("/**/amiFamily")]);
    let machines = mentions(false).map(|interest| interest.kinds(MACHINES));
    let free_form = Interest::object().kinds(shapes::FREE_FORM).at("/**");
    let free_form =
        [free_form.clone().has_key(["ami_", "Ami"]), free_form.contains(["ami-family"])];
    let listed = fields(SettingKind::NodeImage).map(installers::interest);
    let interests = anywhere.chain(machines).chain(free_form).chain(listed);
    interests.flat_map(|interest| interest.outside_parts().bare_or_embedded()).collect()
}

/// Returns rule filters for lines of source code that may name a node image which `wanted` accepts.
pub fn source_line_interests(wanted: fn(&NodeImage) -> bool) -> Vec<Interest> {
    let images = NODE_IMAGES.iter().filter(|image| wanted(image) && !image.word.is_empty());
    let (of_providers, general): (Vec<_>, Vec<_>) =
        images.partition(|image| !image.keys.is_empty());
    let words = |images: Vec<&NodeImage>| {
        let words = Vec::from_iter(images.iter().map(|image| image.word));
        (!words.is_empty()).then_some(words)
    };
    let general = words(general).map(source_line::interest_near_kubernetes);
    words(of_providers).map(source_line::interest).into_iter().chain(general).collect()
}

/// The image that a line of a program gives to nodes.
pub fn chosen_in(line: SourceLine<'_>) -> Option<&'static NodeImage> {
    let image = |Setting { name, value }| {
        // A constant such as `NodegroupAmiType.AL2_ARM_64` ends with the image's name.
        let ends = value.match_indices(['.', '_']).map(|(at, _)| &value[at + 1..]).take(4);
        let key = name.rsplit('.').next()?;
        let image = [value].into_iter().chain(ends).find_map(|name| NodeImage::named(key, name))?;
        let name = Name::of_keys([name]);
        let is_for_nodes = shapes::names_image(name.words())
            && name.words().has(shapes::NODE)
            && line.mentions_kubernetes();
        (!image.keys.is_empty() || is_for_nodes).then_some(image)
    };
    line.settings().into_iter().filter(|_| !line.may_be_prose()).find_map(image)
}

/// Reports a line of source code as "not judged", because it seems to give nodes this cgroup v1
/// image.
pub fn report_line(line: SourceLine<'_>, image: &NodeImage, report: &Report, since: Release) {
    let setting = format!("gives nodes {}, which boots on cgroup v1", image.system);
    line.report(report, "node-image-in-code", &setting, Some(since));
}

/// Returns each place where a field or a command line chooses one of the known node images.
pub fn choices<'a>(subject: &'a Subject<'_>) -> impl Iterator<Item = ImageChoice<'a>> {
    let in_fields = installers::values(subject, SettingKind::NodeImage).filter_map(|value| {
        let image = match value.field {
            Some(field) => NodeImage::named(field.path.rsplit('/').next()?, value.choice()?)?,
            None => shapes::image_in(value.node)?.1,
        };
        let (is_default, certain) = (value.is_default(), value.certain);
        Some(ImageChoice { image, node: value.node, excerpt: None, is_default, certain })
    });
    let in_scripts = scripts::command_lines(subject).flat_map(|line| {
        line.assignments().filter_map(move |(name, value)| {
            let image = NodeImage::named(name, value).filter(|image| !image.keys.is_empty())?;
            let excerpt = Some(value);
            Some(ImageChoice { image, node: line.node, excerpt, is_default: false, certain: false })
        })
    });
    in_fields.chain(in_scripts)
}
