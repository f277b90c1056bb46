//! Verifies the signatures that `cosign sign --key` stores in a registry: the `.sig` tag of cosign
//! 2, or the Sigstore bundle of cosign 3. The transparency log is not checked.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use ring::signature::{ECDSA_P256_SHA256_ASN1, UnparsedPublicKey};
use rustls::pki_types::SubjectPublicKeyInfoDer;
use rustls::pki_types::pem::PemObject;
use serde_json::Value;
use x509_parser::prelude::{FromDer, SubjectPublicKeyInfo};

use super::repository::{Repository, layers};

const SIGNATURE_BYTES: u64 = 1 << 20;
/// The maximum number of signatures that are checked for one artifact.
const MAX_SIGNATURES: usize = 32;
const SIGNING: &str = "https://sigstore.dev/cosign/sign/v1";

/// The public keys whose signatures are trusted. If there are none, signatures are not required.
pub struct Keys(Vec<UnparsedPublicKey<Vec<u8>>>);

fn decoded(text: &Value) -> Vec<u8> {
    BASE64_STANDARD.decode(text.as_str().unwrap_or_default()).unwrap_or_default()
}

fn parsed(bytes: &[u8]) -> Value {
    serde_json::from_slice(bytes).unwrap_or_default()
}

impl Keys {
    pub fn read(files: &[PathBuf]) -> Result<Self> {
        let point = |pem: &[u8]| {
            let der = SubjectPublicKeyInfoDer::from_pem_slice(pem).ok()?;
            Some(SubjectPublicKeyInfo::from_der(&der).ok()?.1.subject_public_key.data.to_vec())
                .filter(|point| point.len() == 65)
        };
        let keys = super::read_all(files)?.into_iter().zip(files).map(|(pem, file)| {
            let point = point(&pem).with_context(|| format!("{} is not an ECDSA P-256 public key in PEM, as `cosign generate-key-pair` writes", file.display()))?;
            Ok(UnparsedPublicKey::new(&ECDSA_P256_SHA256_ASN1, point))
        });
        keys.collect::<Result<_>>().map(Self)
    }

    fn is_valid_signature(&self, signature: &[u8], message: &[u8]) -> bool {
        self.0.iter().any(|key| key.verify(message, signature).is_ok())
    }

    /// Fails unless one of the keys has signed the manifest with this digest.
    pub fn verify(&self, repository: &Repository, digest: &str) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let mut verdicts = Vec::new();
        if let Ok((manifest, _)) = repository.manifest(&format!("{}.sig", digest.replace(':', "-")))
        {
            for layer in layers(&manifest).take(MAX_SIGNATURES) {
                let payload = repository.blob(layer, SIGNATURE_BYTES)?;
                let signature =
                    decoded(&layer["annotations"]["dev.cosignproject.cosign/signature"]);
                verdicts.push(
                    self.is_valid_signature(&signature, &payload)
                        && parsed(&payload)["critical"]["image"]["docker-manifest-digest"]
                            == digest,
                );
            }
        }
        if !verdicts.contains(&true)
            && let Ok(referrers) = repository.referrers(digest)
        {
            for referrer in referrers.iter().take(MAX_SIGNATURES) {
                let (manifest, _) =
                    repository.manifest(referrer["digest"].as_str().unwrap_or_default())?;
                let is_bundle = |layer: &&Value| {
                    layer["mediaType"]
                        .as_str()
                        .is_some_and(|kind| kind.starts_with("application/vnd.dev.sigstore.bundle"))
                };
                if let Some(layer) = layers(&manifest).find(is_bundle) {
                    verdicts.push(self.is_signed_envelope(
                        &parsed(&repository.blob(layer, SIGNATURE_BYTES)?)["dsseEnvelope"],
                        digest,
                    ));
                }
            }
        }
        match verdicts.contains(&true) {
            true => Ok(()),
            false if verdicts.is_empty() => bail!("{digest} is not signed"),
            false => bail!("{digest} is signed, but not with any of the public keys"),
        }
    }

    /// Returns whether a DSSE envelope is a cosign signature of `digest` by one of the keys. Other
    /// kinds of attestation do not count.
    fn is_signed_envelope(&self, envelope: &Value, digest: &str) -> bool {
        let (payload, kind) =
            (decoded(&envelope["payload"]), envelope["payloadType"].as_str().unwrap_or_default());
        let message =
            [format!("DSSEv1 {} {kind} {} ", kind.len(), payload.len()).as_bytes(), &payload]
                .concat();
        let statement = parsed(&payload);
        let mut subjects = statement["subject"].as_array().into_iter().flatten();
        statement["predicateType"] == SIGNING
            && subjects.any(|subject| {
                subject["digest"]["sha256"].as_str() == digest.strip_prefix("sha256:")
            })
            && envelope["signatures"]
                .as_array()
                .into_iter()
                .flatten()
                .any(|entry| self.is_valid_signature(&decoded(&entry["sig"]), &message))
    }
}
