//! A workbench of the test's own, and plain HTTP to it, in which any header can be forged.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::command_in;

/// Two dice show a pair one time in six, and with a reroll 11 times in 36.
pub const PAIRS: &str = r#"# Two dice.
format = 1
model = "pool"
pool = { die = "d6", sizes = 2 }

[patterns]
pair = { same = 2, points = 1 } # the only one

[abilities]
reroll = { do = "reroll" }
"#;

pub struct Server {
    child: Child,
    pub port: u16,
    /// Holds the served folder, so that there is an outside to keep it from.
    pub outside: TempDir,
    pub folder: PathBuf,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Reply {
    pub fn read(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        // A server that refuses a body resets the connection, after it has answered.
        let ended = stream.read_to_end(&mut bytes);
        let text = String::from_utf8(bytes).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap_or_else(|| panic!("{ended:?}"));
        Self { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    #[track_caller]
    pub fn json(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }
}

impl Server {
    /// Serves a folder that holds `pairs.toml`.
    pub fn start() -> Self {
        Self::with(&[])
    }

    pub fn with(flags: &[&str]) -> Self {
        let outside = TempDir::new().unwrap();
        let folder = outside.path().join("served");
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(folder.join("pairs.toml"), PAIRS).unwrap();
        let mut command = command_in(outside.path(), &["serve", "served", "--port", "0"]);
        command.args(flags);
        let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut server = Self { child, port: 0, outside, folder };
        let mut line = String::new();
        BufReader::new(server.child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let port = line.strip_prefix("http://127.0.0.1:").and_then(|rest| rest.strip_suffix("/\n"));
        server.port = port.unwrap_or_else(|| panic!("it said {line:?}")).parse().unwrap();
        server
    }

    pub fn host(&self) -> String {
        format!("Host: 127.0.0.1:{}", self.port)
    }

    /// Sends a request, and leaves its answer to be read.
    pub fn send(&self, line: &str, headers: &[&str], body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let ending = format!("Connection: close\r\nContent-Length: {}\r\n\r\n", body.len());
        // The server may answer and close before it has read everything.
        let _ = stream.write_all(format!("{line} HTTP/1.1\r\n{headers}{ending}{body}").as_bytes());
        stream
    }

    pub fn get(&self, path: &str) -> Reply {
        Reply::read(self.send(&format!("GET {path}"), &[&self.host()], ""))
    }

    pub fn begin(&self, route: &str, body: &Value) -> TcpStream {
        let headers = [&self.host(), "Content-Type: application/json"];
        self.send(&format!("POST /api/{route}"), &headers, &body.to_string())
    }

    pub fn post(&self, route: &str, body: Value) -> Reply {
        Reply::read(self.begin(route, &body))
    }

    /// Posts `body` with a ticket in a lane of its own.
    pub fn ask(&self, route: &str, mut body: Value) -> Reply {
        static LANES: AtomicU64 = AtomicU64::new(0);
        let lane = LANES.fetch_add(1, Ordering::Relaxed).to_string();
        body["ticket"] = json!({ "lane": lane, "turn": 1 });
        self.post(route, body)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn run(text: &str, table: &str) -> Value {
    json!({ "command": "run", "text": text, "table": table })
}
