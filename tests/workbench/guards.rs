//! Who is answered, and how much may be asked.

use serde_json::json;

use crate::common::run_in;
use crate::server::{PAIRS, Reply, Server};

#[test]
fn only_this_machines_names_are_answered() {
    let server = Server::start();
    let status = |path: &str, headers: &[&str]| {
        Reply::read(server.send(&format!("GET {path}"), headers, "")).status
    };
    let port = server.port;
    for host in [format!("127.0.0.1:{port}"), format!("LocalHost:{port}"), "localhost".into()] {
        assert_eq!(status("/", &[&format!("Host: {host}")]), 200, "{host}");
    }
    let foreign = [
        format!("example.com:{port}"),
        format!("localhost.example.com:{port}"),
        format!("127.0.0.1.example.com:{port}"),
        format!("localhost:{port}@example.com"),
        String::new(),
    ];
    for host in foreign {
        for path in ["/", "/page.js", "/api/designs", "/nothing"] {
            assert_eq!(status(path, &[&format!("Host: {host}")]), 403, "{host} {path}");
        }
    }
    assert_eq!(status("/", &[]), 403);
    assert_eq!(status("/", &[&server.host(), "Host: example.com"]), 403);
}

#[test]
fn another_site_cannot_save() {
    let server = Server::start();
    let body = json!({ "name": "new.toml", "text": PAIRS }).to_string();
    let save = |header: &str, kind: &str| {
        let headers = [&server.host(), header, &format!("Content-Type: {kind}")];
        Reply::read(server.send("POST /api/save", &headers, &body)).status
    };
    let foreign = [
        "Origin: http://example.com".to_owned(),
        "Origin: null".to_owned(),
        format!("Origin: http://127.0.0.1:{}", server.port ^ 1),
        format!("Origin: https://127.0.0.1:{}", server.port),
        "Sec-Fetch-Site: cross-site".to_owned(),
        "Sec-Fetch-Site: same-site".to_owned(),
    ];
    for header in foreign {
        assert_eq!(save(&header, "application/json"), 403, "{header}");
    }
    let own = format!("Origin: http://127.0.0.1:{}", server.port);
    assert_eq!(save(&own, "text/plain"), 415, "a form can send that type unasked");
    assert!(!server.folder.join("new.toml").exists());
    assert_eq!(save(&own, "application/json"), 200);
}

#[test]
fn the_page_may_run_only_its_own_files() {
    let server = Server::start();
    let [first, second] = [server.get("/"), server.get("/")];
    assert!(first.head.contains("default-src 'none'; script-src 'self';"), "{}", first.head);
    assert!(first.head.contains("frame-ancestors 'none'") && !first.head.contains("unsafe"));
    assert!(first.head.contains("x-content-type-options: nosniff"));
    assert_ne!(first.body, second.body, "each has a nonce of its own");
    let paths: Vec<&str> = first.body.split('"').filter(|part| part.starts_with('/')).collect();
    assert_eq!(paths.len(), 5);
    for path in paths {
        assert_eq!(server.get(path).status, 200, "{path}");
    }
}

#[test]
fn requests_and_designs_have_a_largest_size() {
    let server = Server::start();
    let padded =
        |bytes| json!({ "name": "big.toml", "text": PAIRS.to_owned() + &"#".repeat(bytes) });
    assert_eq!(server.post("save", padded(5 << 20)).status, 413);
    let refused = server.post("save", padded(1 << 20));
    assert!(refused.status == 422 && refused.body.contains("1 MiB"), "{}", refused.body);
    assert!(!server.folder.join("big.toml").exists());
}

#[test]
fn a_missing_folder_or_a_taken_port_is_an_error() {
    let server = Server::start();
    let complaint = |folder: &str, port: u16| {
        let (code, out, err) =
            run_in(&server.folder, &["serve", folder, "--port", &port.to_string()]);
        assert_eq!((code, out.as_str()), (2, ""));
        err
    };
    assert!(complaint("nowhere", 0).contains("can't open the folder `nowhere`"));
    assert!(complaint("pairs.toml", 0).contains("can't open the folder `pairs.toml`"));
    assert!(complaint(".", server.port).contains("`--port 0` takes a free one"));
}
