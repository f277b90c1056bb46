//! Pushes policies to OCI registries and pulls them. A policy is either a YAML rule file or a Wasm
//! module, which is stored in the CNCF Wasm artifact layout.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use http::HeaderValue;
use oci_client::client::{Certificate, CertificateEncoding, ClientConfig, ClientProtocol};
use oci_client::manifest::OCI_IMAGE_MEDIA_TYPE;
use oci_client::{Client, Reference, RegistryOperation};
use serde_json::json;
use tokio::time::timeout;

use super::http::CONNECT_TIMEOUT;
use super::registry::{Purpose, Registries};
use super::repository::{Repository, layers, version_of};
use super::{Access, SCHEME, certificates, credentials, digest_of, signature};
use crate::engine::{MAX_POLICY_FILE, Policy};

const PUSH_MINUTES: u64 = 30;
const CONFIG: &str = "application/vnd.wasm.config.v0+json";
const LAYER: &str = "application/wasm";
const RULE_FILE_CONFIG: &str = "application/vnd.foghorn.rules.config.v1+json";
const RULE_FILE_LAYER: &str = "application/vnd.foghorn.rules.v1+yaml";

/// Uploads a policy's Wasm module or rule file, and returns a reference to it by digest.
pub fn push(reference: &str, access: &Access, policy: &Policy, wasm: &[u8]) -> Result<String> {
    let (imports, exports) = policy.interfaces();
    let config = json!({
        "created": jiff::Timestamp::now().strftime("%FT%TZ").to_string(),
        "architecture": "wasm",
        "os": "wasip2",
        "layerDigests": [digest_of(wasm)],
        "component": {"imports": imports, "exports": exports},
    });
    let (config, config_type, layer_type) = match policy.rule_file {
        Some(_) => (json!({"created": config["created"]}), RULE_FILE_CONFIG, RULE_FILE_LAYER),
        None => (config, CONFIG, LAYER),
    };
    let config = config.to_string().into_bytes();
    let title = json!({"org.opencontainers.image.title": policy.file_name()});
    let manifest = json!({
        "schemaVersion": 2,
        "mediaType": OCI_IMAGE_MEDIA_TYPE,
        "config": {"mediaType": config_type, "digest": digest_of(&config), "size": config.len()},
        "layers": [{"mediaType": layer_type, "digest": digest_of(wasm), "size": wasm.len(), "annotations": title}],
        "annotations": {"org.opencontainers.image.version": policy.manifest.version},
    });
    let (manifest, reference) = (manifest.to_string(), parse(reference)?);
    let attempt = async |protocol| {
        let upload = upload(&reference, access, protocol, [wasm, &config], &manifest);
        timeout(Duration::from_mins(PUSH_MINUTES), upload).await.with_context(|| {
            format!("the registry took longer than the limit of {PUSH_MINUTES} minutes")
        })?
    };
    let host = reference.registry();
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        match attempt(ClientProtocol::Https).await {
            Err(error) if format!("{error:#}").contains("InvalidContentType") => {
                ensure!(
                    access.allows_plain_http(host),
                    "the registry does not use TLS; allow that with --plain-http {host}"
                );
                attempt(ClientProtocol::Http).await
            }
            outcome => outcome,
        }
    })?;
    Ok(reference.clone_with_digest(digest_of(manifest.as_bytes())).whole())
}

fn parse(reference: &str) -> Result<Reference> {
    let text = reference.strip_prefix(SCHEME).unwrap_or(reference);
    text.parse().with_context(|| {
        format!("`{text}` is not a reference such as registry.example.com/policies/mine:1.0")
    })
}

async fn upload(
    reference: &Reference,
    access: &Access,
    protocol: ClientProtocol,
    blobs: [&[u8]; 2],
    manifest: &str,
) -> Result<()> {
    let extra_root_certificates = (certificates(&access.ca_files)?.iter())
        .map(|der| Certificate { encoding: CertificateEncoding::Der, data: der.to_vec() })
        .collect();
    let client = Client::try_from(ClientConfig {
        protocol,
        extra_root_certificates,
        connect_timeout: Some(CONNECT_TIMEOUT),
        use_monolithic_push: true,
        ..Default::default()
    })?;
    let auth = credentials::for_registry(reference.registry(), false)?;
    timeout(CONNECT_TIMEOUT, client.auth(reference, &auth, RegistryOperation::Push))
        .await
        .with_context(|| {
            format!("the registry gave no answer within {} s", CONNECT_TIMEOUT.as_secs())
        })??;
    for blob in blobs {
        client.push_blob(reference, blob.to_vec(), &digest_of(blob)).await?;
    }
    let media_type = HeaderValue::from_static(OCI_IMAGE_MEDIA_TYPE);
    client.push_manifest_raw(reference, manifest.to_owned(), media_type).await?;
    Ok(())
}

/// A downloaded policy whose digest has been verified, and also its signature if public keys are
/// configured.
pub struct Pulled {
    /// The digest of the policy's OCI manifest.
    pub digest: String,
    pub wasm: Vec<u8>,
}

/// Downloads and verifies a policy. Returns `None` if the digest of its OCI manifest equals
/// `known`, which means that the caller's copy is up to date.
pub fn pull(reference: &str, access: &Access, known: Option<&str>) -> Result<Option<Pulled>> {
    let keys = signature::Keys::read(&access.public_keys)?;
    let reference = parse(reference)?;
    let pull = || {
        let repository =
            Repository::of(&Registries::new(access.clone(), Purpose::Policies), &reference)?;
        let (manifest, digest) = repository.manifest(version_of(&reference))?;
        if known == Some(&digest) {
            return Ok(None);
        }
        keys.verify(&repository, &digest)?;
        let kinds = || {
            layers(&manifest)
                .map(|layer| layer["mediaType"].to_string())
                .collect::<Vec<_>>()
                .join(", ")
        };
        let layer = layers(&manifest)
            .find(|layer| layer["mediaType"] == LAYER || layer["mediaType"] == RULE_FILE_LAYER)
            .with_context(|| {
                format!(
                    "found layers of type {}; expected one of {LAYER} or {RULE_FILE_LAYER}",
                    kinds()
                )
            })?;
        Ok(Some(Pulled { wasm: repository.blob(layer, MAX_POLICY_FILE)?, digest }))
    };
    // Pull on a separate thread, because the blocking HTTP client cannot run inside an async
    // runtime, and the caller may be in one.
    std::thread::scope(|scope| scope.spawn(pull).join())
        .unwrap_or_else(|_| Err(anyhow!("the registry client failed")))
}
