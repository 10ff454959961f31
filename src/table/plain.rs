//! The formats that give every row and column as they are: CSV, JSON and Markdown.

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::cell::PLACES;
use super::{Cell, Style, Table};

/// A cell's text, with `escape` applied if it is a name.
fn written(cell: &Cell, style: &Style, escape: fn(&str) -> String) -> String {
    let text = cell.format(PLACES, style.fractions);
    if cell.is_text() { escape(&text) } else { text }
}

pub(super) fn csv(table: &Table, style: &Style) -> String {
    const IN_MEMORY: &str = "rows of one length always write to memory";
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(table.columns.iter().map(|name| defuse(name))).expect(IN_MEMORY);
    for row in &table.rows {
        writer.write_record(row.iter().map(|cell| written(cell, style, defuse))).expect(IN_MEMORY);
    }
    String::from_utf8_lossy(&writer.into_inner().expect(IN_MEMORY)).into_owned()
}

/// Keeps a spreadsheet from running a name as a formula.
pub(crate) fn defuse(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    format!("{guard}{text}")
}

#[derive(Serialize)]
struct JsonTable<'a> {
    table: &'a str,
    method: &'a str,
    columns: &'a [String],
    rows: Vec<JsonRow<'a>>,
}

struct JsonRow<'a> {
    columns: &'a [String],
    cells: &'a [Cell],
    style: &'a Style,
}

/// Numbers go out as their own digits, so that none is rounded again through a float.
#[derive(Serialize)]
#[serde(untagged)]
enum JsonCell {
    Bare(Box<RawValue>),
    Text(String),
    Empty,
}

impl Serialize for JsonRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.columns.iter().zip(self.cells.iter().map(|cell| {
            let text = cell.format(PLACES, self.style.fractions);
            match RawValue::from_string(text.clone()) {
                _ if cell.is_empty() => JsonCell::Empty,
                Ok(value) if !cell.is_text() => JsonCell::Bare(value),
                _ => JsonCell::Text(text),
            }
        })))
    }
}

pub(super) fn json(table: &Table, style: &Style) -> String {
    // A row can't have a key twice, as it would with `--vary ac=…`.
    let name = |(at, name): (usize, &String)| match at < table.varied {
        true if table.columns[at + 1..].contains(name) => format!("{name} (varied)"),
        _ => name.clone(),
    };
    let columns = &table.columns.iter().enumerate().map(name).collect_vec();
    let rows = table.rows.iter().map(|cells| JsonRow { columns, cells, style }).collect();
    let json = JsonTable { table: table.name(), method: table.accuracy.name(), columns, rows };
    serde_json::to_string_pretty(&json).expect("every key is a string") + "\n"
}

pub(super) fn markdown(table: &Table, style: &Style) -> String {
    let line = |cells: &mut dyn Iterator<Item = String>| format!("| {} |\n", cells.join(" | "));
    let is_text = |column| table.rows.first().is_none_or(|row| Cell::is_text(&row[column]));
    let align = |column| if is_text(column) { ":---" } else { "---:" }.to_owned();
    let mut text = format!("**{}**\n\n", escape_markdown(table.heading().trim()));
    text += &line(&mut table.columns.iter().map(|name| escape_markdown(name)));
    text += &line(&mut (0..table.columns.len()).map(align));
    for row in &table.rows {
        text += &line(&mut row.iter().map(|cell| written(cell, style, escape_markdown)));
    }
    text
}

pub(crate) fn escape_markdown(text: &str) -> String {
    let chars: Vec<char> = text.chars().collect();
    let in_word = |at: usize| chars.get(at).is_some_and(|c| c.is_alphanumeric());
    let mut escaped = String::new();
    for (at, &c) in chars.iter().enumerate() {
        match c {
            // Inside a word, as in `p_zero`, an underscore is no emphasis.
            '_' if at > 0 && in_word(at - 1) && in_word(at + 1) => escaped.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', c]),
            // An address would become a link, in which escapes show.
            ':' if chars[at + 1..].starts_with(&['/', '/']) => escaped.extend(['\\', c]),
            '.' if chars[..at].ends_with(&['w'; 3]) => escaped.extend(['\\', c]),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            _ if c.is_control() => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}
