//! The what-if scripts run, and the figures in their answers are those that they print.

use std::path::Path;
use std::process::Command;

use crate::common::{path, read, stems};
use crate::{BINARY, Folder, Ran};

fn decimals(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split([' ', ',', '\n', ':', ';']).map(|word| word.trim_end_matches('.'));
    words.filter(|word| word.contains('.') && word.parse::<f64>().is_ok())
}

#[test]
fn each_script_prints_the_figures_that_its_answer_quotes() {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let own = Path::new(BINARY).parent().unwrap().to_owned();
    let search = std::env::join_paths([own].into_iter().chain(std::env::split_paths(&inherited)));
    let (search, names) = (search.unwrap(), stems("designs/what-if", ".sh"));
    assert!(names.len() >= 4);
    for name in names {
        let (file, elsewhere) = (format!("designs/what-if/{name}.sh"), Folder::empty());
        let mut shell = Command::new("sh");
        let ran =
            Ran::of(shell.arg(path(&file)).env("PATH", &search).current_dir(elsewhere.path("")));
        assert_eq!((ran.code, ran.err.as_str()), (0, ""), "{name}");

        let script = read(&file);
        let quoted: Vec<&str> = decimals(script.split("set -e").next().unwrap()).collect();
        assert!(!quoted.is_empty(), "{name} gives no answer");
        for figure in quoted {
            let places = figure.len() - figure.find('.').unwrap() - 1;
            let is_it = |cell: &str| format!("{:.places$}", cell.parse::<f64>().unwrap()) == figure;
            assert!(decimals(&ran.out).any(is_it), "{name} doesn't print {figure}:\n{}", ran.out);
        }
    }
}
