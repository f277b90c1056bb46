//! Creates and rotates a private certificate authority (CA) and the serving certificate that it
//! signs.
//!
//! A new CA is added to the trust bundle some time before it signs anything, and an old CA stays
//! there until it expires. So the certificate of every replica is always trusted.

use anyhow::Result;
use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair,
    KeyUsagePurpose,
};
use time::{Duration, OffsetDateTime};
use x509_parser::pem::Pem;

/// A CA is valid this many times as long as a serving certificate.
const AUTHORITY_LIVES: i32 = 4;
/// Certificates are backdated by this much, in case a client's clock is behind.
const SKEW: Duration = Duration::minutes(10);

/// A certificate and its key, in PEM. Either may be empty or corrupt.
#[derive(Clone, Default, PartialEq)]
pub struct Pair {
    pub certificate: String,
    pub key: String,
}

/// The content of the TLS Secret.
#[derive(Clone, Default, PartialEq)]
pub struct Material {
    pub serving: Pair,
    pub signer: Pair,
    /// The CA that will sign next.
    pub successor: Pair,
    /// The certificate of the previous CA.
    pub retired: String,
}

fn inspect<T>(
    pem: &str,
    look: impl FnOnce(&x509_parser::certificate::X509Certificate) -> T,
) -> Option<T> {
    Some(look(&Pem::iter_from_buffer(pem.as_bytes()).next()?.ok()?.parse_x509().ok()?))
}

/// Returns the expiry time of the first certificate in PEM text.
pub fn expiry(pem: &str) -> Option<OffsetDateTime> {
    inspect(pem, |certificate| certificate.validity().not_after.to_datetime())
}

impl Pair {
    /// Returns the time until the certificate expires, or zero if the pair is unusable.
    fn remaining(&self, now: OffsetDateTime) -> Duration {
        let is_whole =
            super::keys::certified(self.certificate.as_bytes(), self.key.as_bytes()).is_ok();
        expiry(&self.certificate).filter(|_| is_whole).map_or(Duration::ZERO, |end| end - now)
    }

    fn authority(now: OffsetDateTime, life: Duration) -> Result<Self> {
        let (key, mut params) = (KeyPair::generate()?, CertificateParams::default());
        params
            .distinguished_name
            .push(DnType::CommonName, format!("foghorn-{}", now.unix_timestamp_nanos()));
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        (params.not_before, params.not_after) = (now - SKEW, now + life);
        Ok(Self { certificate: params.self_signed(&key)?.pem(), key: key.serialize_pem() })
    }

    fn issue(&self, host: &str, now: OffsetDateTime, life: Duration) -> Result<Self> {
        let (key, mut params) = (KeyPair::generate()?, CertificateParams::new([host.into()])?);
        params.distinguished_name.push(DnType::CommonName, "foghorn");
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        (params.not_before, params.not_after) = (now - SKEW, now + life);
        let issuer = Issuer::from_ca_cert_pem(&self.certificate, KeyPair::from_pem(&self.key)?)?;
        Ok(Self { certificate: params.signed_by(&key, &issuer)?.pem(), key: key.serialize_pem() })
    }

    fn has_issued(&self, certificate: &str, host: &str) -> bool {
        let fits = |issuer: &x509_parser::certificate::X509Certificate| {
            inspect(certificate, |issued| {
                let names = issued.subject_alternative_name().ok().flatten();
                issued.verify_signature(Some(issuer.public_key())).is_ok()
                    && names.is_some_and(|names| {
                        names
                            .value
                            .general_names
                            .contains(&x509_parser::extensions::GeneralName::DNSName(host))
                    })
            })
        };
        inspect(&self.certificate, fits).flatten() == Some(true)
    }
}

impl Material {
    /// Returns the CA certificates that clients must trust.
    pub fn bundle(&self) -> String {
        [&self.signer.certificate, &self.successor.certificate, &self.retired]
            .map(String::as_str)
            .concat()
    }

    /// Performs the rotation steps that are due. `is_trusted` returns whether clients already have
    /// a CA's certificate.
    pub fn advance(
        &mut self,
        host: &str,
        life: Duration,
        is_trusted: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let (now, long_life) = (OffsetDateTime::now_utc(), life * AUTHORITY_LIVES);
        let [mut signer_left, mut successor_left] =
            [&self.signer, &self.successor].map(|pair| pair.remaining(now));
        if signer_left < long_life / 3 && !successor_left.is_positive() {
            (self.successor, successor_left) = (Pair::authority(now, long_life)?, long_life);
        }
        let overlap = (life / 3_i32).min(Duration::HOUR);
        let waited = long_life - successor_left;
        if !signer_left.is_positive()
            || (!self.successor.key.is_empty()
                && waited > overlap
                && is_trusted(&self.successor.certificate))
        {
            self.retired = std::mem::replace(&mut self.signer, std::mem::take(&mut self.successor))
                .certificate;
            signer_left = successor_left;
        }
        if expiry(&self.retired).is_none_or(|end| end < now) {
            self.retired.clear();
        }
        if self.serving.remaining(now) < life.min(signer_left) / 2
            || !self.signer.has_issued(&self.serving.certificate, host)
        {
            self.serving = self.signer.issue(host, now, life.min(signer_left))?;
        }
        Ok(())
    }
}
