//! Reports a `caBundle` in which every certificate has expired.

use base64::prelude::{BASE64_STANDARD, Engine};
use foghorn_sdk::{Interest, Node, Report, Rule, Subject, Timeline, now};
use yasna::tags::TAG_UTCTIME;
use yasna::{ASN1Result, BERReader, BERReaderSeq, Tag};

use crate::conversion_webhook_down::CRD;
use crate::{api_service_down, webhook};

const CONVERSION: &str = "/spec/conversion/webhook/clientConfig/caBundle";

pub const RULE: Rule = Rule {
    id: "expired-ca-bundle",
    summary: "Every certificate in the caBundle of a webhook or an aggregated API has expired",
    manual: r#"
The API server checks the certificate of a webhook or an aggregated API against its `caBundle`. An
expired bundle can go unnoticed while a connection stays open. An upgrade restarts both ends of the
connection, and then every call fails.

### What to do

Issue a new certificate and put its CA in `caBundle`, or let cert-manager inject the CA.

```yaml
# Before
webhooks: [{clientConfig: {caBundle: LS0tLS1CRUdJTi...}}]
# After, with cert-manager
metadata: {annotations: {cert-manager.io/inject-ca-from: guard/guard-certificate}}
```

### What is matched

The rule reads fail-closed admission webhooks, conversion webhooks and APIServices. A bundle passes
if at least one of its certificates has not expired. The rule ignores a bundle that it cannot parse,
and a manifest that asks cert-manager to inject a new bundle.

An add-on may replace the bundle from its manifest when it starts, as MetalLB does in its CRDs. For
that reason a finding in a file is only likely, and conversion webhooks are reported only in a live
cluster.
"#,
    sources: &[webhook::API_SOURCE, "https://cert-manager.io/docs/concepts/ca-injector/"],
    timeline: Some(|| Timeline::always("the API server cannot connect to it after a restart")),
    interests: || {
        vec![
            webhook::interest("caBundle"),
            Interest::object().kinds([api_service_down::KIND]).at("/spec/caBundle"),
            Interest::object().kinds([CRD]).at(CONVERSION),
        ]
    },
    check,
};

/// A point in time, as a Unix timestamp and as a date for messages, such as `2021-03-04`.
type Moment = (i64, String);

fn read_time(reader: BERReader) -> ASN1Result<Moment> {
    let time = match reader.lookahead_tag()? {
        TAG_UTCTIME => *reader.read_utctime()?.datetime(),
        _ => *reader.read_generalized_time()?.datetime(),
    };
    Ok((time.unix_timestamp(), time.date().to_string()))
}

/// Consumes the remaining fields of an ASN.1 sequence, because the parser rejects unread fields.
fn skip_rest(fields: &mut BERReaderSeq) -> ASN1Result<()> {
    while fields.read_optional(|field| field.read_der())?.is_some() {}
    Ok(())
}

/// Reads the expiry time (`notAfter`) from a certificate's `tbsCertificate` sequence. RFC 5280,
/// section 4.1, defines the order of the fields.
fn read_not_after(fields: &mut BERReaderSeq) -> ASN1Result<Moment> {
    fields.read_optional(|version| {
        version.read_tagged(Tag::context(0), |tagged| tagged.read_der())
    })?;
    for _ in ["serialNumber", "signature", "issuer"] {
        fields.next().read_der()?;
    }
    let not_after = fields.next().read_sequence(|validity| {
        validity.next().read_der()?;
        read_time(validity.next())
    })?;
    skip_rest(fields).map(|()| not_after)
}

/// Returns the latest expiry time among a bundle's certificates, or `None` if the bundle cannot be
/// parsed.
fn expiry(bundle: Node<'_>) -> Option<Moment> {
    let text = BASE64_STANDARD.decode(bundle.as_str()?.replace(['\r', '\n'], "")).ok()?;
    let blocks = pem::parse_many(text).ok()?;
    let expiry_times = blocks.iter().filter(|block| block.tag() == "CERTIFICATE").map(|block| {
        yasna::parse_der(block.contents(), |certificate| {
            certificate.read_sequence(|fields| {
                let not_after = fields.next().read_sequence(read_not_after)?;
                skip_rest(fields).map(|()| not_after)
            })
        })
    });
    expiry_times.collect::<Result<Vec<_>, _>>().ok()?.into_iter().max()
}

fn is_live(subject: &Subject) -> bool {
    subject.at("/metadata/uid").is_some()
}

/// Returns true for a manifest whose `caBundle` cert-manager will replace once it is applied.
fn awaits_injection(subject: &Subject) -> bool {
    let mut keys = subject.select("/metadata/annotations/*").into_iter().filter_map(Node::key);
    !is_live(subject) && keys.any(|key| key.starts_with("cert-manager.io/inject-"))
}

fn check(subject: &Subject, report: &mut Report) {
    if awaits_injection(subject) {
        return;
    }
    let mut bundles = Vec::from_iter(
        webhook::fail_closed(subject)
            .map(|hook| (hook.at("/clientConfig/caBundle"), webhook::title(hook))),
    );
    if subject.is_one_of(&[api_service_down::KIND]) {
        bundles.push((subject.at("/spec/caBundle"), "the aggregated API".into()));
    } else if subject.is_one_of(&[CRD]) && is_live(subject) {
        bundles.push((subject.at(CONVERSION), "the conversion webhook".into()));
    }
    bundles.dedup_by_key(|(bundle, _)| bundle.and_then(Node::as_str));
    for (bundle, owner) in bundles {
        if let Some(bundle) = bundle
            && let Some((seconds, day)) = expiry(bundle)
            && seconds < now().cast_signed()
        {
            let message = format!("the caBundle of {owner} expired on {day}");
            report
                .flag(bundle, message, "Issue a new certificate, and put its CA in caBundle.")
                .likely_if(!is_live(subject));
        }
    }
}
