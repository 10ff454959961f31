//! Turning a file's bytes into text, however an editor saved it.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Design;
use crate::error::{Problem, Result};

/// Decodes `bytes`, with every line ending in `\n`.
pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<String> {
    if bytes.len() > Design::MAX_BYTES {
        return Err(Problem::new(format!("`{name}` is too large: a design file has up to 1 MiB")));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    match text {
        Some(text) if !text.contains('\0') => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        _ => Err(Problem::new(format!("`{name}` isn't readable as {} text", encoding.name()))
            .help("a design is a plain text file: save it as UTF-8")),
    }
}

/// A design starts with an ASCII character, which in UTF-16 has one zero byte.
fn guess(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [0, 1..=127, ..] => UTF_16BE,
        [1..=127, 0, ..] => UTF_16LE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}
