//! Gets bearer tokens from a kubeconfig, a token file or an exec plugin.
//!
//! The kube crate's own support is not used, because it runs plugins without limits, includes their
//! output in its errors, and panics on a token that ends in a newline.

use std::io::IsTerminal;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use http::HeaderValue;
use jiff::{SignedDuration, Timestamp};
use kube::config::{AuthInfo, ExecConfig, ExecInteractiveMode};
use secrecy::ExposeSecret;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Mutex;

use crate::process::{self, Limits};

/// Kubernetes asks clients to read a token file again at least this often.
const FILE_LIFETIME: SignedDuration = SignedDuration::from_mins(1);
/// A token is renewed this long before it expires.
const MARGIN: SignedDuration = SignedDuration::from_secs(10);
/// The minimum time limit for an interactive plugin, which may be waiting for a person to log in.
const LOGIN_TIME: Duration = Duration::from_mins(5);

/// The `Authorization` header for a cluster, renewed when it expires.
pub struct Credentials {
    renewal: Option<Renewal>,
    token: Mutex<Token>,
}

#[derive(Clone)]
enum Renewal {
    File(String),
    Plugin(Box<ExecConfig>, Duration),
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Token {
    token: String,
    expiration_timestamp: Option<String>,
    client_certificate_data: Option<String>,
    client_key_data: Option<String>,
}

impl Credentials {
    /// Moves the token settings out of `user`, so that the kube crate does not use them, and gets
    /// the first token. If a plugin issues a client certificate, that is stored in `user` for the
    /// TLS connection.
    pub async fn take_from(user: &mut AuthInfo, plugin_time: Duration) -> Result<Self> {
        let provider = user.auth_provider.as_ref();
        ensure!(
            provider.is_none_or(|provider| !provider.config.contains_key("cmd-path")),
            "its auth-provider runs a command, which kubectl has not supported since 1.26; use an exec plugin"
        );
        let inline = user.token.take().map(|token| token.expose_secret().to_owned());
        let inline = inline.filter(|token| !token.is_empty());
        let file = user.token_file.take().filter(|file| !file.is_empty()).map(Renewal::File);
        let plugin = user.exec.take().map(|exec| Renewal::Plugin(exec.into(), plugin_time));
        let renewal = file.or(plugin).filter(|_| inline.is_none());
        let mut token = match &renewal {
            Some(renewal) => renewal.fetch().await?,
            None => Token { token: inline.unwrap_or_default(), ..Token::default() },
        };
        if let (Some(certificate), Some(key)) =
            (token.client_certificate_data.take(), token.client_key_data.take())
        {
            user.client_certificate_data = Some(BASE64_STANDARD.encode(certificate));
            user.client_key_data = Some(BASE64_STANDARD.encode(key).into());
        }
        token.header()?;
        Ok(Self { renewal, token: token.into() })
    }

    pub async fn header(&self) -> Result<Option<HeaderValue>> {
        let mut token = self.token.lock().await;
        if let Some(renewal) = self.renewal.as_ref().filter(|_| token.expires_soon()) {
            *token = renewal.fetch().await?;
        }
        token.header()
    }
}

impl Token {
    fn expires_soon(&self) -> bool {
        let expiry = self.expiration_timestamp.as_ref().and_then(|text| text.parse().ok());
        expiry.is_some_and(|expiry: Timestamp| expiry.duration_since(Timestamp::now()) < MARGIN)
    }

    fn header(&self) -> Result<Option<HeaderValue>> {
        let token = self.token.trim();
        let mut header = HeaderValue::try_from(format!("Bearer {token}"))
            .map_err(|_| anyhow!("the token has a line break or a control character inside it"))?;
        header.set_sensitive(true);
        Ok((!token.is_empty()).then_some(header))
    }
}

impl Renewal {
    async fn fetch(&self) -> Result<Token> {
        let renewal = self.clone();
        let fetch = move || match renewal {
            Self::File(path) => Ok(Token {
                token: std::fs::read_to_string(&path)
                    .with_context(|| format!("cannot read the token file {path}"))?,
                expiration_timestamp: Some((Timestamp::now() + FILE_LIFETIME).to_string()),
                ..Token::default()
            }),
            Self::Plugin(exec, time) => run_plugin(&exec, time),
        };
        tokio::task::spawn_blocking(fetch).await?
    }
}

fn run_plugin(exec: &ExecConfig, time: Duration) -> Result<Token> {
    #[derive(Deserialize)]
    struct ExecCredential {
        status: Token,
    }

    let name = exec.command.as_deref().context("its exec plugin has no command")?;
    let is_interactive = exec.interactive_mode != Some(ExecInteractiveMode::Never)
        && std::io::stdin().is_terminal()
        && std::io::stderr().is_terminal();
    let mut spec = json!({"interactive": is_interactive});
    if let Some(cluster) = &exec.cluster {
        spec["cluster"] = json!(cluster);
    }
    let request = json!({"apiVersion": exec.api_version, "kind": "ExecCredential", "spec": spec});
    let variables = exec.env.iter().flatten();
    let mut command = Command::new(name);
    command
        .args(exec.args.iter().flatten())
        .envs(variables.filter_map(|entry| Some((entry.get("name")?, entry.get("value")?))))
        .env("KUBERNETES_EXEC_INFO", request.to_string());
    let time = if is_interactive { time.max(LOGIN_TIME) } else { time };
    let output = process::output(command, Limits { time, output_mib: 1, is_interactive })
        .map_err(|failure| anyhow!("the credential plugin {name} {failure}"))?;
    let output = String::from_utf8_lossy(&output);
    let answer = crate::syntax::first_document(&output);
    let credential = ExecCredential::deserialize(answer.to_value())
        .map_err(|_| anyhow!("the credential plugin {name} did not print an ExecCredential"))?;
    Ok(credential.status)
}
