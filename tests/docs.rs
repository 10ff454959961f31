//! The manual's examples run, and print what it shows.
//!
//! A `console` block is a command and its output on an 80-column terminal, where a line `…`
//! stands for any further lines. A page's `toml` blocks so far, joined, are its `game.toml`.

mod common;

use std::process::Command;

use common::{path, read, stems};

/// Each fenced block's language and text.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect()
}

#[test]
fn the_examples_print_what_the_manual_shows() {
    let manual = stems("docs", ".md").into_iter().map(|name| format!("docs/{name}.md"));
    let mut examples = 0;
    for name in manual.chain(["README.md".to_owned()]) {
        let (page, folder) = (read(&name), tempfile::tempdir().unwrap());
        let mut game = String::new();
        for (language, text) in blocks(&page) {
            if language == "toml" {
                game += text;
                std::fs::write(folder.path().join("game.toml"), &game).unwrap();
            } else if language == "console" {
                let (line, shown) = text.split_once('\n').unwrap();
                let line = line.replace("cargo run --release --", "dicewright");
                let output = Command::new(env!("CARGO_BIN_EXE_dicewright"))
                    .current_dir(if line.contains(" game.toml") {
                        folder.path().to_owned()
                    } else {
                        path("")
                    })
                    .args(line.strip_prefix("$ dicewright ").unwrap().split(' '))
                    .args(["--format", "table"].iter().filter(|_| !line.contains("--format")))
                    .output()
                    .unwrap();
                let printed = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
                let agrees = shown
                    .strip_suffix("…\n")
                    .map_or(printed == shown, |start| printed.starts_with(start));
                assert!(agrees, "{name}: `{line}` prints\n{printed}");
                examples += 1;
            }
        }
    }
    assert!(examples >= 10, "only {examples} examples were found");
}

#[test]
fn the_format_page_is_one_valid_design() {
    let page = read("docs/design-format.md");
    let text: String =
        blocks(&page).into_iter().filter(|block| block.0 == "toml").map(|block| block.1).collect();
    let design = dicewright::Design::parse("design-format.md", text.as_bytes(), &[])
        .unwrap_or_else(|e| panic!("{e}"));
    assert_eq!(design.warnings(), [""; 0]);
    assert_eq!(design.tables().len(), 8);
}
