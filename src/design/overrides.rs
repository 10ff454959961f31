//! `--set PATH=VALUE`: changing the parsed tree before it is checked.

use winnow::combinator::{alt, delimited, separated, terminated};
use winnow::stream::LocatingSlice;
use winnow::token::{take_till, take_while};
use winnow::{Parser, ascii::space0, error::EmptyError};

use super::tree::{Node, Value, parse_value};
use crate::error::{Place, Problem, Result};

/// No key of a design lies nearly this deep.
const DEEPEST: usize = 16;

pub(super) fn apply(root: &mut Node, source: usize, setting: &str) -> Result<()> {
    let whole = Place { source, span: 0..setting.len() };
    let malformed = |cause: &str| {
        Problem::at(&whole, format!("`--set` {cause}"))
            .help("write it like `--set patterns.run.points=3`")
    };
    let mut input = LocatingSlice::new(setting);
    let path = path(&mut input).map_err(|_| malformed("takes PATH=VALUE"))?;
    let text = input.trim();
    if text.is_empty() {
        return Err(malformed("has no value after `=`"));
    }
    if path.len() > DEEPEST {
        return Err(malformed("has too long a path"));
    }

    let mut node = root;
    for (key, span) in path {
        node = child(node, key, Place { source, span })?;
    }
    let offset = setting.trim_end().len() - text.len();
    let place = Place { source, span: offset..offset + text.len() };
    node.value = match parse_value(text, &node.key, &place, offset) {
        Some(parsed) => parsed.value,
        None => Value::Text(text.to_owned()),
    };
    node.place = place;
    Ok(())
}

type Step<'a> = (&'a str, std::ops::Range<usize>);

/// Dotted keys up to the `=`. A key with a dot in it goes in quotes.
fn path<'a>(input: &mut LocatingSlice<&'a str>) -> Result<Vec<Step<'a>>, EmptyError> {
    let key = alt((
        delimited('"', take_till(0.., '"'), '"'),
        delimited('\'', take_till(0.., '\''), '\''),
        take_while(1.., |c| !matches!(c, '.' | '=' | '"')).map(str::trim_end),
    ));
    terminated(separated(1.., delimited(space0, key.with_span(), space0), '.'), '=')
        .parse_next(input)
}

/// The entry `key` of a table, added if it is new, or that item of a list.
fn child<'a>(node: &'a mut Node, key: &str, place: Place) -> Result<&'a mut Node> {
    let parent = &node.key;
    match &mut node.value {
        Value::Table(entries) => {
            let index = entries.iter().position(|entry| entry.key == key).unwrap_or_else(|| {
                let value = Value::Table(Vec::new());
                entries.push(Node { key: key.to_owned(), key_place: place.clone(), place, value });
                entries.len() - 1
            });
            Ok(&mut entries[index])
        }
        Value::List(items) => {
            let count = items.len();
            let index = key.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
            index.and_then(|index| items.get_mut(index)).ok_or_else(|| {
                Problem::at(&place, format!("the list `{parent}` has no item `{key}`"))
                    .help(format!("items are numbered from 1, and this list has {count}"))
            })
        }
        _ => Err(Problem::at(
            &place,
            format!("`{parent}` is a single value, with no `{key}` inside"),
        )
        .help(format!("end the path at `{parent}`"))),
    }
}
