//! The parts of a URL that points into a git repository or a download site.

/// A URL in lower case, with no scheme or user. All of GitHub's forms have the address
/// `github.com/OWNER/REPOSITORY`.
pub struct Remote {
    address: String,
    /// The tag, branch or commit. Empty if the URL names none.
    revision: String,
    /// A path in the repository, or the name of a release asset.
    path: String,
}

impl Remote {
    pub fn parse(url: &str) -> Self {
        let url = url.trim().to_lowercase().replace("%2f", "/");
        let (url, query) = url.split_once('?').unwrap_or((&url, ""));
        let url = url.split_once("://").map_or(url.trim_start_matches("git::"), |(_, rest)| rest);
        let (authority, rest) = url.split_once('/').unwrap_or((url, ""));
        let host = authority.rsplit('@').next().unwrap_or(authority).trim_start_matches("www.");
        // In `git@github.com:OWNER/REPOSITORY`, the owner is where a port would be.
        let (host, owner) = host.split_once(':').unwrap_or((host, ""));
        let owner = Some(owner).filter(|owner| owner.parse::<u16>().is_err());
        let segments: Vec<_> = owner
            .into_iter()
            .chain(rest.split('/'))
            .filter(|part| !matches!(*part, "" | "."))
            .collect();

        let ("github.com" | "raw.githubusercontent.com", [owner, repository, rest @ ..]) =
            (host, &segments[..])
        else {
            let address = format!("{host}/{}", segments.join("/"));
            return Self { address, revision: String::new(), path: String::new() };
        };
        let in_query = |key| query.split('&').find_map(|pair| pair.strip_prefix(key));
        let (revision, path) = match rest {
            _ if host != "github.com" => split_revision(rest),
            ["releases", "latest", "download", asset @ ..] => ("", asset),
            ["releases", "download", rest @ ..] | ["raw" | "blob" | "tree", rest @ ..] => {
                split_revision(rest)
            }
            _ => (in_query("ref=").or(in_query("version=")).unwrap_or_default(), rest),
        };
        Self {
            address: format!("github.com/{owner}/{}", repository.trim_end_matches(".git")),
            revision: revision.into(),
            path: path.join("/"),
        }
    }

    /// Returns the ways to read this URL as a revision and a path under `address`. On a download
    /// site, the first segment after the address is usually the version, but not always.
    pub fn readings(&self, address: &str) -> Vec<(&str, &str)> {
        match self.address.strip_prefix(address).map(|rest| (rest, rest.strip_prefix('/'))) {
            Some(("", _)) => vec![(&self.revision, &self.path)],
            Some((_, Some(rest))) => vec![rest.split_once('/').unwrap_or((rest, "")), ("", rest)],
            _ => Vec::new(),
        }
    }
}

fn split_revision<'a, 'b>(segments: &'b [&'a str]) -> (&'a str, &'b [&'a str]) {
    match segments {
        ["refs", "tags" | "heads", revision, path @ ..] | [revision, path @ ..] => (revision, path),
        [] => ("", segments),
    }
}
