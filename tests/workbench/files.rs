//! Listing, reading and saving designs, and nothing else.

use std::fs;

use serde_json::{Value, json};

use crate::common;
use crate::server::{PAIRS, Reply, Server};

fn read(server: &Server, name: &str) -> Reply {
    let encoded: String = name.bytes().map(|byte| format!("%{byte:02x}")).collect();
    server.get(&format!("/api/design?name={encoded}"))
}

fn save(server: &Server, name: &str, text: &str, replaces: &Value) -> Reply {
    server.post("save", json!({ "name": name, "text": text, "replaces": replaces }))
}

fn listed(server: &Server, part: &str) -> Vec<String> {
    let shelf = server.get("/api/designs").json();
    shelf[part].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().into()).collect()
}

#[test]
fn designs_are_listed_even_when_broken_and_other_files_are_not() {
    let server = Server::start();
    let files = [
        ("Broken.TOML", "format = 1\nmodel = pool ["),
        ("more/é d6.toml", PAIRS),
        ("Cargo.toml", "[package]\nformat = 1"),
        ("late.toml", "[pool]\nmodel = 'Pool' # too late"),
        ("unreadable.toml", "format = 1\0"),
        ("tool.toml", "# format = 1\n[chat]\nmodel = 'large'"),
        ("notes.txt", PAIRS),
        (".hidden/game.toml", PAIRS),
        ("target/game.toml", PAIRS),
    ];
    for (name, text) in files {
        let path = server.folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let designs = ["Broken.TOML", "late.toml", "pairs.toml", "unreadable.toml", "more/é d6.toml"];
    assert_eq!(listed(&server, "designs"), designs);
    assert!(read(&server, "unreadable.toml").body.contains("UTF-8"));
    assert_eq!(read(&server, "more/é d6.toml").json()["text"], PAIRS);
    let mut samples = listed(&server, "samples");
    samples.sort();
    assert_eq!(samples, common::stems("designs", ".toml"));

    assert_eq!(read(&server, "Cargo.toml").status, 403);
    assert_eq!(save(&server, "Cargo.toml", PAIRS, &Value::Null).status, 403);
    assert_eq!(save(&server, "rustfmt.toml", "max_width = 1", &Value::Null).status, 422);
    assert_eq!(read(&server, "absent.toml").status, 404);
}

#[test]
fn no_name_leads_out_of_the_folder() {
    let server = Server::start();
    let secret = server.outside.path().join("secret.toml");
    fs::write(&secret, PAIRS).unwrap();
    fs::create_dir(server.folder.join("folder.toml")).unwrap();
    let names = [
        "../secret.toml",
        "folder.toml/../../secret.toml",
        r"..\secret.toml",
        secret.to_str().unwrap(),
        "C:secret.toml",
        "pairs.toml:stream.toml",
        "pairs.toml.",
        "pairs.toml\0.toml",
        "NUL.toml",
        "com1 .x.toml",
        "script.sh",
        ".hidden.toml",
        "folder.toml",
        "absent/new.toml",
        "",
    ];
    for name in names {
        assert_eq!(read(&server, name).status, 403, "{name}");
        assert_eq!(save(&server, name, PAIRS, &Value::Null).status, 403, "{name}");
    }
    assert_eq!(fs::read_dir(&server.folder).unwrap().count(), 2);
    assert_eq!(fs::read_dir(server.outside.path()).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_inside_the_folder() {
    let server = Server::start();
    fs::write(server.outside.path().join("secret.toml"), PAIRS).unwrap();
    fs::write(server.folder.join("notes.txt"), PAIRS).unwrap();
    let links = [
        ("../secret.toml", "out.toml"),
        ("../absent.toml", "dangling.toml"),
        ("..", "up"),
        ("notes.txt", "notes.toml"),
        ("pairs.toml", "alias.toml"),
    ];
    for (target, name) in links {
        std::os::unix::fs::symlink(target, server.folder.join(name)).unwrap();
    }
    let version = &read(&server, "alias.toml").json()["version"];
    for name in ["out.toml", "dangling.toml", "up/secret.toml", "up/new.toml", "notes.toml"] {
        assert_eq!(read(&server, name).status, 403, "{name}");
        assert_eq!(save(&server, name, "format = 1", version).status, 403, "{name}");
    }
    assert_eq!(listed(&server, "designs"), ["alias.toml", "pairs.toml"]);
    save(&server, "alias.toml", "format = 1", version).json();
    assert_eq!(fs::read_to_string(server.folder.join("pairs.toml")).unwrap(), "format = 1");
}

#[test]
fn a_save_replaces_only_the_version_that_it_names() {
    let server = Server::start();
    let path = server.folder.join("pairs.toml");
    let [mine, theirs] = ["mine", "theirs"].map(|whose| format!("{PAIRS}# {whose}\n"));
    let first = &read(&server, "pairs.toml").json()["version"];
    fs::write(&path, &theirs).unwrap();
    for stale in [first, &Value::Null] {
        assert_eq!(save(&server, "pairs.toml", &mine, stale).status, 409);
        assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
    }
    let second = &read(&server, "pairs.toml").json()["version"];
    let third = save(&server, "pairs.toml", &mine, second).json();
    assert_eq!(read(&server, "pairs.toml").json(), json!({ "text": mine, "version": third }));
}

#[test]
fn of_saves_at_one_moment_one_wins() {
    let server = Server::start();
    let version = &read(&server, "pairs.toml").json()["version"];
    let texts: Vec<String> = (0..8).map(|tab| format!("{PAIRS}# {tab}\n")).collect();
    let begin = |text| {
        server.begin("save", &json!({ "name": "pairs.toml", "text": text, "replaces": version }))
    };
    let begun: Vec<_> = texts.iter().map(begin).collect();
    let won = begun
        .into_iter()
        .zip(&texts)
        .filter_map(|(stream, text)| (Reply::read(stream).status == 200).then_some(text.as_str()));
    let won: Vec<&str> = won.collect();
    assert_eq!(won, [fs::read_to_string(server.folder.join("pairs.toml")).unwrap()]);
}

#[test]
fn a_save_keeps_the_line_ends_and_the_encoding() {
    let server = Server::start();
    let path = server.folder.join("pairs.toml");
    let as_notepad = |text: &str| -> Vec<u8> {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    fs::write(&path, as_notepad(PAIRS)).unwrap();
    let stored = read(&server, "pairs.toml").json();
    assert_eq!(stored["text"], PAIRS);
    let edited = format!("{PAIRS}# dé\n");
    save(&server, "pairs.toml", &edited, &stored["version"]).json();
    assert_eq!(fs::read(&path).unwrap(), as_notepad(&edited));
}
