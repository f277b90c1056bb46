//! Images with no real layers, pushed to a registry on loopback.

use serde_json::{Value, json};

pub const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
pub const INDEX: &str = "application/vnd.oci.image.index.v1+json";

pub fn digest(text: &str) -> String {
    let hash = ring::digest::digest(&ring::digest::SHA256, text.as_bytes());
    format!("sha256:{}", String::from_iter(hash.as_ref().iter().map(|byte| format!("{byte:02x}"))))
}

pub fn descriptor(media_type: &str, text: &str) -> Value {
    json!({"mediaType": media_type, "digest": digest(text), "size": text.len()})
}

/// The config of an image that has this Java version, as Temurin's images show it.
pub fn java_config(version: &str, architecture: &str) -> Value {
    json!({"os": "linux", "architecture": architecture, "config": {"Env": [format!("JAVA_VERSION=jdk-{version}")]}})
}

/// The content of a fake layer, which Foghorn must never download.
pub const LAYER: &str = "layer";

pub fn manifest(config: &Value) -> Value {
    json!({
        "schemaVersion": 2,
        "mediaType": MANIFEST,
        "config": descriptor("application/vnd.oci.image.config.v1+json", &config.to_string()),
        "layers": [descriptor("application/vnd.oci.image.layer.v1.tar", LAYER)],
    })
}

/// Writes to a registry that speaks plain HTTP.
pub struct Pusher {
    host: String,
    client: reqwest::blocking::Client,
}

impl Pusher {
    pub fn new(host: &str) -> Self {
        Self { host: host.into(), client: super::client(&super::issued("a").0).build().unwrap() }
    }

    fn blob(&self, repository: &str, text: &str) {
        let started = self
            .client
            .post(format!("http://{}/v2/{repository}/blobs/uploads/", self.host))
            .send()
            .unwrap();
        let url =
            format!("{}&digest={}", started.headers()["location"].to_str().unwrap(), digest(text));
        self.client.put(url).body(text.to_owned()).send().unwrap().error_for_status().unwrap();
    }

    /// Pushes a manifest or an index, and returns its descriptor.
    pub fn manifest(&self, repository: &str, tag: &str, manifest: &Value) -> Value {
        let (media_type, text) = (manifest["mediaType"].as_str().unwrap(), manifest.to_string());
        let request =
            self.client.put(format!("http://{}/v2/{repository}/manifests/{tag}", self.host));
        request
            .header("content-type", media_type)
            .body(text.clone())
            .send()
            .unwrap()
            .error_for_status()
            .unwrap();
        descriptor(media_type, &text)
    }

    /// Pushes an image, and returns the descriptor of its manifest.
    pub fn image(&self, repository: &str, tag: &str, config: &Value) -> Value {
        self.blob(repository, LAYER);
        self.blob(repository, &config.to_string());
        self.manifest(repository, tag, &manifest(config))
    }
}
