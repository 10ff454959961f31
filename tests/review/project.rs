//! A game's folder, in which commands run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const BINARY: &str = env!("CARGO_BIN_EXE_dicewright");

/// Two dice score a point for a pair, which comes up one time in six.
pub const GAME: &str = r#"format = 1
model = "pool"
pool = { die = "d6", sizes = "2..3" }
patterns.pair = { same = 2, points = 1 }
abilities.reroll = { do = "reroll" }
abilities.choose = { do = "choose" }
"#;

pub const GOAL: &str = r#"
[goals.cheap]
table = "scores"
where = { dice = 2 }
column = "mean"
between = [0.1, 0.2]
"#;

pub struct Project(tempfile::TempDir);

#[derive(Debug)]
pub struct Done {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Done {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}{}", self.out, self.err);
        self
    }

    /// Checks that standard error has each of `words`.
    #[track_caller]
    pub fn tells(self, words: &[&str]) -> Self {
        words.iter().for_each(|it| assert!(self.err.contains(it), "no `{it}` in\n{}", self.err));
        self
    }

    /// Checks that standard output has each of `words`.
    #[track_caller]
    pub fn prints(self, words: &[&str]) -> Self {
        words.iter().for_each(|it| assert!(self.out.contains(it), "no `{it}` in\n{}", self.out));
        self
    }

    /// The lines under a CSV's header.
    pub fn rows(&self) -> Vec<&str> {
        self.out.lines().skip(1).collect()
    }
}

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "no `{old}` in {name}");
        self.write(name, self.read(name).replace(old, new));
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    /// Every file under `folder`, hidden ones too.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap) {
            let name = format!("{folder}/{}", entry.file_name().to_str().unwrap());
            match entry.file_type().unwrap().is_dir() {
                true => files.extend(self.files(&name)),
                false => drop(files.insert(name, fs::read(entry.path()).unwrap())),
            }
        }
        files
    }

    /// With our binary on the path, and with no git settings or repository but the project's own.
    pub fn command(&self, program: &str) -> Command {
        let others = std::env::var_os("PATH").unwrap();
        let ours = Path::new(BINARY).parent().unwrap().to_owned();
        let path = std::env::join_paths([ours].into_iter().chain(std::env::split_paths(&others)));
        let mut command = Command::new(if program == "dicewright" { BINARY } else { program });
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("GIT_")) {
            command.env_remove(name);
        }
        command
            .current_dir(self.0.path())
            .env("PATH", path.unwrap())
            .env("LC_ALL", "C")
            .env("GIT_CONFIG_GLOBAL", self.path("no-such-file"))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CEILING_DIRECTORIES", self.0.path().parent().unwrap());
        command
    }

    /// Runs a line as a shell would split it.
    pub fn shell(&self, line: &str) -> Done {
        let words = shlex::split(line).unwrap();
        let done = self.command(&words[0]).args(&words[1..]).output().unwrap();
        let [out, err] = [done.stdout, done.stderr].map(|it| String::from_utf8(it).unwrap());
        Done { code: done.status.code().unwrap_or(-1), out, err }
    }

    pub fn run(&self, args: &str) -> Done {
        self.shell(&format!("dicewright {args}"))
    }
}

/// Compares two files, `old.csv` and `new.csv`.
pub fn diff(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>, flags: &str) -> Done {
    let project = Project::with(&[]);
    project.write("old.csv", old);
    project.write("new.csv", new);
    project.run(&format!("diff old.csv new.csv {flags}"))
}

/// A CSV of ours as a spreadsheet in a German locale saves it after sorting.
pub fn resaved(csv: &str) -> String {
    let cell = |cell: &str| match cell.parse::<f64>() {
        Ok(number) => number.to_string().replace('.', ","),
        Err(_) if cell.parse::<bool>().is_ok() => cell.to_uppercase(),
        Err(_) => cell.to_owned(),
    };
    let line = |line: &str| line.split(',').map(cell).collect::<Vec<_>>().join(";") + "\r\n";
    let mut lines: Vec<String> = csv.lines().map(line).collect();
    lines[1..].sort_by(|a, b| b.cmp(a));
    format!("\u{feff}{}", lines.concat())
}
