//! The flags that allow downloads, for `check` and `audit`.

use anyhow::Result;

use crate::config::Config;
use crate::fetch::Images;

/// The kinds of download that `--fetch` can allow.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Fetch {
    /// Remote Helm charts, Kustomize bases and git repositories
    Sources,
    /// The manifest and config of each container image. Layers are never downloaded
    Images,
}

#[derive(clap::Args)]
pub struct Mirrors {
    /// With --fetch=images, read a registry's images from a mirror, such as
    /// docker.io=mirror.example.com/hub
    #[arg(long, env = "FOGHORN_IMAGE_MIRROR", value_name = "REGISTRY=MIRROR", value_delimiter = ',', value_parser = mirror)]
    image_mirror: Vec<(String, String)>,
}

fn mirror(text: &str) -> Result<(String, String), &'static str> {
    let pair = text.split_once('=').filter(|(from, to)| !from.is_empty() && !to.is_empty());
    pair.map(|(from, to)| (from.into(), to.into())).ok_or("expected REGISTRY=MIRROR")
}

impl Mirrors {
    /// Returns a client that reads image metadata, or `None` if `allowed` does not include images.
    pub fn images(&self, allowed: &[Fetch], config: &Config) -> Result<Option<Images>> {
        let mirrors =
            config.file.image_mirrors.clone().into_iter().chain(self.image_mirror.clone());
        let open = || Images::new(config.registry_access(), mirrors.collect());
        allowed.contains(&Fetch::Images).then(open).transpose()
    }
}
