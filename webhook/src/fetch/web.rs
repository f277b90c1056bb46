//! Downloads a file over HTTP or HTTPS, using the credentials that helm has saved for its
//! repository.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use reqwest::blocking::{Client, RequestBuilder};
use reqwest::{Identity, Method, Url};

use super::credentials::{SavedRepository, saved_repositories};
use super::http::{self, MAX_BYTES};
use super::{failure, read_all};
use crate::threads::Memo;

pub struct Web {
    ca_files: Vec<PathBuf>,
    saved: Vec<SavedRepository>,
    /// The HTTP clients. A saved repository with its own certificates has a client under its URL,
    /// and all other requests share the client under the empty key.
    clients: Memo<String, Result<Client, String>>,
}

impl Web {
    pub fn new(ca_files: &[PathBuf]) -> Self {
        Self { ca_files: ca_files.into(), saved: saved_repositories(), clients: Memo::default() }
    }

    /// Returns the URL of the repository that `helm repo add` has saved under this name.
    pub fn repository_named(&self, name: &str) -> Option<&str> {
        self.saved.iter().find(|saved| saved.name == name).map(|saved| &*saved.url)
    }

    fn new_client(&self, saved: &SavedRepository) -> Result<Client> {
        let is_given = |file: &PathBuf| !file.as_os_str().is_empty();
        let ca_files = self.ca_files.iter().chain([&saved.ca_file]).filter(|file| is_given(file));
        let mut builder = http::client(&Vec::from_iter(ca_files.cloned()))?;
        if is_given(&saved.cert_file) {
            let pem = read_all(&[saved.cert_file.clone(), saved.key_file.clone()])?.join(&b'\n');
            builder = builder.identity(Identity::from_pem(&pem)?);
        }
        Ok(builder.build()?)
    }

    /// Downloads `url`. The saved credentials of `repository` are sent only to that repository's
    /// host.
    pub fn get(&self, url: &Url, repository: &str) -> Result<Vec<u8>> {
        let is_inside = |saved: &&SavedRepository| {
            let rest = repository.strip_prefix(saved.url.trim_end_matches('/'));
            saved.is_host_of(url)
                && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let anonymous = SavedRepository::default();
        let saved = self.saved.iter().filter(is_inside).max_by_key(|saved| saved.url.len());
        let saved = saved.unwrap_or(&anonymous);
        let has_files = [&saved.ca_file, &saved.cert_file] != [&anonymous.ca_file; 2];
        let key = if has_files { saved.url.clone() } else { String::new() };
        let client =
            self.clients.get(key, || self.new_client(saved).map_err(|e| failure::describe(&e)));
        let client = client.map_err(|cause| anyhow!(cause))?;
        let with_login = |url: &Url, request: RequestBuilder| match !saved.username.is_empty()
            && saved.is_host_of(url)
        {
            true => request.basic_auth(&saved.username, Some(&saved.password)),
            false => request,
        };
        let response = http::send(&client, &Method::GET, url.clone(), with_login)?;
        http::read_body(response.error_for_status()?, MAX_BYTES)
    }
}
