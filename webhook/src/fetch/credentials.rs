//! Reads the credentials that docker and helm have saved, and looks them up by host.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use anyhow::{Result, bail};
use docker_credential::{CredentialRetrievalError, DockerCredential};
use oci_client::secrets::RegistryAuth;
use reqwest::Url;
use serde::Deserialize;

use crate::syntax::first_document;
use crate::syntax::typed::Origin;

/// The special user name that tells a registry that the password is a refresh token.
const TOKEN_USER: &str = "00000000-0000-0000-0000-000000000000";

/// A chart repository that `helm repo add` has saved.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SavedRepository {
    pub name: String,
    pub url: String,
    pub username: String,
    pub password: String,
    pub ca_file: PathBuf,
    pub cert_file: PathBuf,
    pub key_file: PathBuf,
}

impl SavedRepository {
    /// Returns whether `url` has the same scheme, host and port as this repository. Only such URLs
    /// may receive the repository's credentials.
    pub fn is_host_of(&self, url: &Url) -> bool {
        Url::parse(&self.url).is_ok_and(|saved| saved.origin() == url.origin())
    }
}

/// Returns the path of the file `name` in helm's config folder. The environment variable `variable`
/// overrides the path if it is set.
fn helm_file(variable: &str, name: &str) -> Option<PathBuf> {
    let path = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let in_home = if cfg!(target_os = "macos") { "Library/Preferences" } else { ".config" };
    let config_home = || path("XDG_CONFIG_HOME").or_else(|| Some(path("HOME")?.join(in_home)));
    let folder = || path("HELM_CONFIG_HOME").or_else(|| Some(config_home()?.join("helm")));
    path(variable).or_else(|| Some(folder()?.join(name)))
}

pub fn saved_repositories() -> Vec<SavedRepository> {
    let file = helm_file("HELM_REPOSITORY_CONFIG", "repositories.yaml");
    let text = file.and_then(|file| Origin::open(&file).ok()).unwrap_or_default().text;
    let config = first_document(&text);
    let entries = config.get("repositories").items().iter();
    entries.filter_map(|entry| SavedRepository::deserialize(entry.to_value()).ok()).collect()
}

pub fn for_registry(registry: &str, includes_helm_logins: bool) -> Result<RegistryAuth> {
    let is_docker_hub = matches!(registry, "docker.io" | "registry-1.docker.io");
    let server = if is_docker_hub { "https://index.docker.io/v1/" } else { registry };
    let from_helm = helm_file("HELM_REGISTRY_CONFIG", "registry/config.json")
        .filter(|_| includes_helm_logins)
        .and_then(|file| File::open(file).ok())
        .and_then(|file| {
            docker_credential::get_credential_from_reader(BufReader::new(file), server).ok()
        });
    Ok(match from_helm.map_or_else(|| docker_credential::get_credential(server), Ok) {
        Ok(DockerCredential::UsernamePassword(user, password)) => {
            RegistryAuth::Basic(user, password)
        }
        Ok(DockerCredential::IdentityToken(token)) => RegistryAuth::Basic(TOKEN_USER.into(), token),
        Err(error @ CredentialRetrievalError::CredentialDecodingError) => {
            bail!("cannot read the Docker credentials for {server}: {error}")
        }
        // Treat other errors as "no credentials", because a Docker credential helper also fails
        // when it has no entry for the registry.
        Err(_) => RegistryAuth::Anonymous,
    })
}
