//! An API server that answers from a script, over plain HTTP on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::{Folder, Run};

pub enum Reply {
    Json(u16, Value),
    Text(String),
    /// 429, with `Retry-After` of this many seconds.
    Busy(u64),
    /// Nothing, until the client hangs up.
    Silence,
}

/// A function that answers a request. It is given the path with its query, and the number of
/// earlier requests for that path.
type Script = dyn Fn(&str, usize) -> Option<Reply> + Send + Sync;

pub struct Scripted {
    pub folder: Folder,
    pub url: String,
    /// `METHOD PATH` of each request, with its `authorization` header.
    requests: Arc<Mutex<Vec<(String, String)>>>,
}

/// Returns the default answer, for requests that the script does not handle. It describes an empty
/// 1.34 cluster with ConfigMaps, Secrets and Nodes.
fn usual(path: &str) -> Reply {
    let resource = |name, kind, namespaced| json!({"name": name, "kind": kind, "namespaced": namespaced, "verbs": ["list"]});
    let core = [
        resource("configmaps", "ConfigMap", true),
        resource("secrets", "Secret", true),
        resource("nodes", "Node", false),
    ];
    match path {
        "/version" => Reply::Json(200, json!({"gitVersion": "v1.34.3"})),
        "/metrics" => Reply::Text(String::new()),
        "/apis" => Reply::Json(200, json!({"groups": []})),
        "/api/v1" => Reply::Json(200, json!({"resources": core})),
        _ if path.contains("limit=") => {
            Reply::Json(200, json!({"metadata": {"resourceVersion": "1"}, "items": []}))
        }
        _ => Reply::Json(404, json!({"message": "not found"})),
    }
}

fn answer(
    mut stream: TcpStream,
    script: &Script,
    requests: &Mutex<Vec<(String, String)>>,
) -> std::io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let head: Vec<_> =
        (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let Some((request, _)) = head.first().and_then(|line| line.rsplit_once(' ')) else {
        return Ok(());
    };
    let authorization =
        head.iter().find_map(|line| line.strip_prefix("authorization: ")).unwrap_or_default();
    let before = {
        let mut requests = requests.lock().unwrap();
        requests.push((request.into(), authorization.into()));
        requests.iter().filter(|(earlier, _)| earlier == request).count() - 1
    };
    let path = request.split_once(' ').unwrap().1;
    let (status, header, body) = match script(path, before).unwrap_or_else(|| usual(path)) {
        Reply::Json(status, json) => (status, String::new(), json.to_string()),
        Reply::Text(text) => (200, String::new(), text),
        Reply::Busy(seconds) => (429, format!("retry-after: {seconds}\r\n"), String::new()),
        Reply::Silence => return reader.read_line(&mut String::new()).map(drop),
    };
    write!(
        stream,
        "HTTP/1.1 {status} X\r\n{header}connection: close\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    )
}

impl Scripted {
    pub fn start(script: impl Fn(&str, usize) -> Option<Reply> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let server = Self { folder: Folder::new(), url, requests: Arc::default() };
        let (script, requests) = (Arc::new(script), server.requests.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().map_while(Result::ok) {
                let (script, requests) = (script.clone(), requests.clone());
                std::thread::spawn(move || answer(stream, &*script, &requests));
            }
        });
        server.log_in(json!({}));
        server
    }

    /// Writes the file `kubeconfig`, whose context `scripted` has this user.
    pub fn log_in(&self, user: Value) {
        let config = json!({
            "clusters": [{"name": "c", "cluster": {"server": self.url}}],
            "users": [{"name": "u", "user": user}],
            "contexts": [{"name": "scripted", "context": {"cluster": "c", "user": "u"}}],
            "current-context": "scripted",
        });
        self.folder.write("kubeconfig", config.to_string());
    }

    /// `foghorn audit`, in JSON unless told otherwise.
    pub fn audit(&self, args: &[&str]) -> Run {
        let mut command = super::foghorn();
        command.env("FOGHORN_FORMAT", "json").env("KUBECONFIG", self.folder.path("kubeconfig"));
        super::run(command.arg("audit").args(args), "")
    }

    pub fn requests(&self) -> Vec<(String, String)> {
        self.requests.lock().unwrap().clone()
    }
}
