//! A web server on loopback, for chart repositories, plain files and `git http-backend`.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Folder;

/// Serves the files in its folder. A file `NAME.redirect` holds the URL to which `NAME` redirects,
/// and paths under `/git/` are git repositories.
pub struct Website {
    pub folder: Folder,
    pub url: String,
    state: Arc<State>,
    listening: Option<JoinHandle<()>>,
}

struct State {
    root: PathBuf,
    /// The `authorization` header that it demands, if any.
    login: Option<String>,
    requests: Mutex<Vec<(String, String)>>,
    is_stopped: AtomicBool,
}

impl Website {
    /// With a login, which is `USER:PASSWORD`, it refuses every request that lacks it.
    pub fn start(login: Option<&str>) -> Self {
        let (listener, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), Folder::new());
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::new(State {
            root: folder.root().into(),
            login: login.map(|login| format!("Basic {}", BASE64_STANDARD.encode(login))),
            requests: Mutex::default(),
            is_stopped: false.into(),
        });
        let shared = state.clone();
        let listening = std::thread::spawn(move || {
            let streams = listener.incoming().map_while(Result::ok);
            for stream in streams.take_while(|_| !shared.is_stopped.load(SeqCst)) {
                let state = shared.clone();
                std::thread::spawn(move || answer(&stream, &state));
            }
        });
        Self { folder, url, state, listening: Some(listening) }
    }

    /// The target and the `authorization` header of each request since the last call.
    pub fn take_requests(&self) -> Vec<(String, String)> {
        std::mem::take(&mut self.state.requests.lock().unwrap())
    }

    /// Closes its port.
    pub fn stop(&mut self) {
        if let Some(listening) = self.listening.take() {
            self.state.is_stopped.store(true, SeqCst);
            drop(TcpStream::connect(self.url.trim_start_matches("http://")));
            listening.join().unwrap();
        }
    }
}

impl Drop for Website {
    fn drop(&mut self) {
        self.stop();
    }
}

fn answer(mut stream: &TcpStream, state: &State) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    // A registry client tries TLS first, and falls back to HTTP when it gets a plain answer.
    if reader.fill_buf()?.starts_with(&[0x16]) {
        return write!(stream, "HTTP/1.1 400 X\r\n\r\n");
    }
    let lines = (&mut reader).lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let header = |name: &str| {
        let mut fields = head.iter().filter_map(|line| line.split_once(": "));
        fields.find(|(key, _)| key.eq_ignore_ascii_case(name)).map_or("", |(_, value)| value)
    };
    let Some(target) = head.first().and_then(|line| line.split(' ').nth(1)) else { return Ok(()) };
    let mut body = vec![0; header("content-length").parse().unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let login = header("authorization");
    state.requests.lock().unwrap().push((target.into(), login.into()));

    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let file = format!("{}{path}", state.root.display());
    let (status, rest) = if state.login.as_ref().is_some_and(|wanted| wanted != login) {
        // Imitate a careless server that quotes the login that it refuses.
        (401, format!("www-authenticate: Basic realm=\"tests\"\r\n\r\n{login}").into())
    } else if let Ok(location) = std::fs::read_to_string(format!("{file}.redirect")) {
        (302, format!("location: {location}\r\n\r\n").into())
    } else if path.starts_with("/git/") {
        git_backend(&state.root, [path, query, header("git-protocol")], &body)?
    } else {
        std::fs::read(file).map_or((404, "\r\n".into()), |bytes| (200, [b"\r\n", &*bytes].concat()))
    };
    write!(stream, "HTTP/1.1 {status} X\r\nconnection: close\r\n")?;
    stream.write_all(&rest)
}

/// The status of git's answer, and its headers and body.
fn git_backend(
    root: &Path,
    [path, query, protocol]: [&str; 3],
    body: &[u8],
) -> io::Result<(u16, Vec<u8>)> {
    let mut git = Command::new("git");
    git.arg("http-backend").env("GIT_PROJECT_ROOT", root).envs([
        ("GIT_HTTP_EXPORT_ALL", "1"),
        ("GIT_PROTOCOL", protocol),
        ("PATH_INFO", path),
        ("QUERY_STRING", query),
        ("REQUEST_METHOD", if body.is_empty() { "GET" } else { "POST" }),
        ("CONTENT_TYPE", "application/x-git-upload-pack-request"),
    ]);
    let mut git = git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    git.stdin.take().unwrap().write_all(body)?;
    let output = git.wait_with_output()?.stdout;
    Ok((if output.starts_with(b"Status: ") { 404 } else { 200 }, output))
}
