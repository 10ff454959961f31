//! Cancelling, progress, and the bounds on work.

use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

use crate::server::{PAIRS, Reply, Server, run};

/// As many as the server works on at once.
const PLACES: usize = 3;

/// Takes far longer than any test waits.
fn endless() -> String {
    let sampled = "format = 1\nmethod = 'sampled'\nsamples = 300_000_000";
    PAIRS.replace("format = 1", sampled).replace("sizes = 2", "sizes = '2..6'")
}

fn begin(server: &Server, lane: &str, turn: u64, text: &str) -> TcpStream {
    let ticket = json!({ "lane": lane, "turn": turn });
    server.begin("table", &json!({ "ticket": ticket, "question": run(text, "values") }))
}

fn progress(server: &Server, lane: &str) -> Value {
    server.get(&format!("/api/progress?name={lane}")).json()
}

fn under_way(server: &Server, lane: &str, turn: u64) -> TcpStream {
    let stream = begin(server, lane, turn, &endless());
    let has_moved = |_| {
        std::thread::sleep(Duration::from_millis(20));
        progress(server, lane).as_f64().is_some_and(|done| done > 0.0 && done < 1.0)
    };
    assert!((0..3000).any(has_moved), "{lane} never showed progress");
    stream
}

#[test]
fn a_newer_request_stops_the_older_of_its_own_lane_only() {
    let server = Server::with(&["--threads", "1"]);
    let [first, _second, _third]: [_; PLACES] =
        std::array::from_fn(|tab| under_way(&server, &format!("tab{tab}"), 1));
    // Text is still read while every place for tables is taken.
    server.post("outline", json!({ "name": "", "text": PAIRS })).json();
    // This gets a place only if the run that it replaces really stops.
    let newer = Reply::read(begin(&server, "tab0", 2, PAIRS)).json();
    assert_eq!(newer["lines"][0][3]["text"], "0.138889");
    assert_eq!(Reply::read(first).status, 410);
    assert!(progress(&server, "tab0").is_null());
    assert!(progress(&server, "tab1").is_number() && progress(&server, "tab2").is_number());
}

#[test]
fn a_request_that_arrives_late_stops_nothing() {
    let server = Server::with(&["--threads", "1"]);
    let _newer = under_way(&server, "tab", 5);
    assert_eq!(Reply::read(begin(&server, "tab", 4, PAIRS)).status, 410);
    assert!(progress(&server, "tab").is_number());
}

#[test]
fn a_closed_connection_stops_its_run() {
    let server = Server::with(&["--threads", "1"]);
    for tab in 0..PLACES {
        drop(under_way(&server, &format!("tab{tab}"), 1));
    }
    assert_eq!(Reply::read(begin(&server, "last", 1, PAIRS)).status, 200);
}

#[test]
fn work_past_the_memory_cap_is_refused() {
    let server = Server::with(&["--max-memory", "1M"]);
    let text = PAIRS.replace(r#"die = "d6", sizes = 2"#, r#"die = "d12", sizes = 12"#);
    let refused = server.ask("table", json!({ "question": run(&text, "values") }));
    assert!(refused.status == 422 && refused.body.contains("--method sampled"), "{}", refused.body);
}
