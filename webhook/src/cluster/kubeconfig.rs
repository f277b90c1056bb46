//! Loads kubeconfig files. An invalid kubeconfig is an error: Foghorn never falls back to a
//! different cluster.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use kube::Config;
use kube::config::{Cluster, ExecAuthCluster, Kubeconfig, KubeconfigError};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use super::proxy;
use crate::text::{printable, without_credentials};

/// Returns the kubeconfig files to read: those named by `--kubeconfig` or `KUBECONFIG`, even if
/// they do not exist, or else `~/.kube/config` if it exists and is not empty.
pub fn files(flag: Option<&Path>) -> Vec<PathBuf> {
    if let Some(file) = flag {
        return vec![file.into()];
    }
    let list = std::env::var_os("KUBECONFIG").unwrap_or_default();
    let listed: Vec<_> =
        std::env::split_paths(&list).filter(|file| !file.as_os_str().is_empty()).collect();
    if !listed.is_empty() {
        return listed;
    }
    let default_file = std::env::home_dir().map(|home| home.join(".kube/config"));
    default_file
        .into_iter()
        .filter(|file| file.metadata().is_ok_and(|file| file.len() > 0))
        .collect()
}

fn names(files: &[PathBuf]) -> String {
    Vec::from_iter(files.iter().map(|file| file.display().to_string())).join(", ")
}

/// Merges the files into one kubeconfig. Missing files are skipped, but at least one must exist.
fn merged(files: &[PathBuf]) -> Result<Kubeconfig> {
    let present = Vec::from_iter(files.iter().filter(|file| file.try_exists().unwrap_or(true)));
    ensure!(!present.is_empty(), "cannot read {}: there is no such file", names(files));
    let mut merged = Kubeconfig::default();
    for file in present {
        merged.current_context.take_if(|name| name.is_empty());
        merged = Kubeconfig::read_from(file)
            .and_then(|next| merged.merge(next))
            .map_err(without_input)
            .with_context(|| format!("cannot read {}", file.display()))?;
    }
    Ok(merged)
}

/// Replaces a parse error with a message that gives only the position. The parser's own message
/// includes the surrounding lines, which may contain a token.
fn without_input(error: KubeconfigError) -> anyhow::Error {
    let KubeconfigError::Parse(error) = error else { return error.into() };
    let place =
        error.location().map(|at| format!(" at line {}, column {}", at.line(), at.column()));
    anyhow!("it has a YAML error, or a value of the wrong type{}", place.unwrap_or_default())
}

/// Returns the name of every context in the files.
pub fn contexts(files: &[PathBuf]) -> Result<Vec<String>> {
    ensure!(!files.is_empty(), "--all-contexts needs a kubeconfig; give --kubeconfig");
    let contexts = merged(files)?.contexts;
    ensure!(!contexts.is_empty(), "the kubeconfig {} has no context", names(files));
    Ok(contexts.into_iter().map(|context| context.name).collect())
}

/// Returns the client config and the context name for `context`, or for the current context if that
/// is `None`.
pub fn load(files: &[PathBuf], context: Option<&String>) -> Result<(Config, Option<String>)> {
    let mut merged = merged(files)?;
    merged.current_context = context.cloned().or(merged.current_context);
    let config =
        current(&merged).with_context(|| format!("cannot use the kubeconfig {}", names(files)))?;
    Ok((config, merged.current_context.map(|name| printable(&without_credentials(&name)).into())))
}

fn non_empty(text: Option<&String>) -> Option<&str> {
    text.map(String::as_str).filter(|text| !text.is_empty())
}

/// Builds the client config for the current context. `Config::try_from` is not used, because it
/// rejects some `NO_PROXY` values that kubectl accepts.
fn current(kubeconfig: &Kubeconfig) -> Result<Config> {
    let name = non_empty(kubeconfig.current_context.as_ref())
        .context("it has no current context; give --context")?;
    let context = kubeconfig.contexts.iter().find(|entry| entry.name == name);
    let context = context
        .and_then(|entry| entry.context.as_ref())
        .with_context(|| format!("it has no context {name}"))?;
    let cluster = kubeconfig.clusters.iter().find(|entry| entry.name == context.cluster);
    let cluster = cluster
        .and_then(|entry| entry.cluster.as_ref())
        .with_context(|| format!("it has no cluster {}", context.cluster))?;
    let user =
        kubeconfig.auth_infos.iter().find(|entry| Some(&entry.name) == context.user.as_ref());
    let server = non_empty(cluster.server.as_ref()).context("its cluster has no server")?;

    let server = without_credentials(server).parse::<http::Uri>();
    let mut config = Config::new(server.context("its server is not a URL")?);
    config.root_cert = authorities(cluster).context("cannot read its certificate authority")?;
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify == Some(true);
    config.disable_compression = cluster.disable_compression == Some(true);
    config.tls_server_name = non_empty(cluster.tls_server_name.as_ref()).map(str::to_owned);
    config.proxy_url = proxy::choose(non_empty(cluster.proxy_url.as_ref()), &config.cluster_url)?;
    config.auth_info = user.and_then(|entry| entry.auth_info.clone()).unwrap_or_default();
    if let Some(exec) = config.auth_info.exec.as_mut().filter(|exec| exec.provide_cluster_info) {
        exec.cluster = Some(ExecAuthCluster::try_from(cluster)?);
    }
    Ok(config)
}

/// Returns the cluster's CA certificates in DER, or `None` to trust the system's CAs.
fn authorities(cluster: &Cluster) -> Result<Option<Vec<Vec<u8>>>> {
    let pem = if let Some(data) = non_empty(cluster.certificate_authority_data.as_ref()) {
        BASE64_STANDARD.decode(data.replace(['\r', '\n'], ""))?
    } else if let Some(file) = non_empty(cluster.certificate_authority.as_ref()) {
        std::fs::read(file).with_context(|| file.to_owned())?
    } else {
        return Ok(None);
    };
    let certificates = CertificateDer::pem_slice_iter(&pem).collect::<Result<Vec<_>, _>>();
    let certificates = certificates.ok().context("it is not valid PEM")?;
    Ok(Some(certificates.iter().map(|der| der.to_vec()).collect()))
}
