//! Remote resources, as kustomize reads their URLs:
//! <https://github.com/kubernetes-sigs/kustomize/blob/master/api/internal/git/repospec.go>.

use percent_encoding::percent_decode_str;

use crate::fetch::{Download, Remote};
use crate::source::{Gap, Located, Renderer, classify};

/// Returns whether an entry that is not a local file looks like a remote address.
pub fn is_address(entry: &str) -> bool {
    let host = entry.split_once(['/', ':']).map_or("", |(host, _)| host);
    entry.contains("://") || host.trim_start_matches('.').contains(['.', '@'])
}

/// Splits a remote entry into its git repository and the path inside that repository.
pub fn in_git(entry: &str) -> Option<(Remote, &str)> {
    let (address, query) = entry.trim_start_matches("git::").split_once('?').unzip();
    let address = address.unwrap_or(entry.trim_start_matches("git::"));
    let parameter = |key: &str| query?.split('&').find_map(|pair| pair.strip_prefix(key));
    let revision = parameter("ref=").or(parameter("version=")).unwrap_or_default();
    let (host, path) = match address.split_once("://") {
        Some((scheme, rest)) => {
            rest.split_once('/').map(|(host, path)| (format!("{scheme}://{host}/"), path))?
        }
        None => match address.split_once([':', '/'])? {
            (host, path) if host.contains('@') => (format!("{host}:"), path),
            (host, path) => (format!("https://{host}/"), path),
        },
    };
    let slash_after = |start: usize| path[start..].find('/').map_or(path.len(), |at| start + at);
    let end = (path.find("_git/").map(|at| slash_after(at + 5)))
        .or_else(|| path.find("//"))
        .or_else(|| path.find(".git/").map(|at| at + 4))
        .or_else(|| path.ends_with(".git").then_some(path.len()))
        .or_else(|| path.find('/').map(|at| slash_after(at + 1)))?;
    let revision = percent_decode_str(revision).decode_utf8_lossy().into();
    Some((Remote::Git { url: host + &path[..end], revision }, &path[end..]))
}

/// Downloads the file or folder that an entry names. Many URLs could be either, so the more likely
/// kind is tried first.
pub fn download(entry: &str, renderer: &Renderer) -> Result<Located, Gap> {
    let (address, query) = entry.split_once('?').unwrap_or((entry, ""));
    let after_scheme = address.strip_prefix("https://").or(address.strip_prefix("http://"));
    let is_git =
        |rest: &str| rest.contains("//") || rest.contains(".git/") || rest.ends_with(".git");
    let folder = || download_folder(entry, renderer);
    if after_scheme.is_none_or(is_git) {
        return folder();
    }
    let file = || {
        let checkout = renderer.download(Some(Remote::File(entry.into())), Gap::REMOTE_BASE)?;
        Ok(checkout.at(Download::FILE_NAME))
    };
    let is_manifest = |file: &Located| {
        std::fs::read(&file.path).is_ok_and(|bytes| classify::mentions_object(&bytes))
    };
    if [".yaml", ".yml", ".json"].iter().any(|ending| address.ends_with(ending)) {
        file()
    } else if query.split('&').any(|pair| pair.starts_with("ref=") || pair.starts_with("version="))
    {
        folder().or_else(|gap| file().map_err(|_| gap))
    } else {
        match file() {
            Ok(file) if is_manifest(&file) => Ok(file),
            Ok(file) => folder().or(Ok(file)),
            Err(gap) if in_git(entry).is_none() => Err(gap),
            Err(_) => folder(),
        }
    }
}

fn download_folder(entry: &str, renderer: &Renderer) -> Result<Located, Gap> {
    let (remote, path) = in_git(entry).unzip();
    let found = renderer.download(remote, Gap::REMOTE_BASE)?.at(path.unwrap_or_default());
    match found.is_inside() && found.path.exists() {
        true => Ok(found),
        false => Err(Gap::REMOTE_BASE.because("the repository does not have that path")),
    }
}

#[cfg(test)]
mod tests {
    use super::{Remote, in_git};

    #[test]
    fn an_entry_is_split_into_a_repository_a_path_and_a_revision() {
        for (entry, url, path, revision) in [
            ("github.com/a/b/c/d?ref=v1", "https://github.com/a/b", "/c/d", "v1"),
            ("https://h.io/a/b/c//d?timeout=9&ref=x%2Fy", "https://h.io/a/b/c", "//d", "x/y"),
            ("git::https://h.io/a/b/c.git/d?version=2", "https://h.io/a/b/c.git", "/d", "2"),
            ("git@h.io:a/b.git", "git@h.io:a/b.git", "", ""),
            ("ssh://git@h.io:22/a/b/_git/c/d", "ssh://git@h.io:22/a/b/_git/c", "/d", ""),
        ] {
            let remote = Remote::Git { url: url.into(), revision: revision.into() };
            assert_eq!(in_git(entry), Some((remote, path)), "{entry}");
        }
    }
}
