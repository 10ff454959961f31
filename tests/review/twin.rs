//! Random tables, written by the `csv` crate, against a diff that compares every row with every other.

use itertools::Itertools;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::project::diff;

const NAMES: [&str; 8] = ["flip", "a,b", "c;d", "say \"hi\"", "two\nlines", "x\ty", "é", "7"];

/// A name, a size, and a value in eighths.
type Row = (usize, usize, i32);

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn rows(&mut self) -> Vec<Row> {
        let row = |_| (self.below(NAMES.len()), self.below(3), self.below(5) as i32 * 3 - 6);
        (0..30).map(row).unique_by(|row| (row.0, row.1)).collect()
    }

    fn save(&mut self, rows: &[Row]) -> Vec<u8> {
        let quotes = [csv::QuoteStyle::Necessary, csv::QuoteStyle::Always][self.below(2)];
        let ends = [csv::Terminator::CRLF, csv::Terminator::Any(b'\n')][self.below(2)];
        let mut builder = csv::WriterBuilder::new();
        builder.delimiter(b",;\t"[self.below(3)]).quote_style(quotes).terminator(ends);
        let (mut writer, mark) = (builder.from_writer(Vec::new()), [".", ","][self.below(2)]);
        writer.write_record(["name", "size", "worth"]).unwrap();
        for &(name, size, eighths) in rows {
            let value = f64::from(eighths) / 8.0;
            let value = [format!("{value}"), format!("{value:.6}"), format!("{value:E}")];
            let size = [format!("{size}"), format!("{size}.0")][self.below(2)].replace('.', mark);
            writer
                .write_record([NAMES[name], &size, &value[self.below(3)].replace('.', mark)])
                .unwrap();
        }
        writer.into_inner().unwrap()
    }
}

#[test]
fn diff_agrees_with_comparing_all_rows() {
    for seed in 0..60 {
        let mut dice = Dice(ChaCha8Rng::seed_from_u64(seed));
        let sides = [dice.rows(), dice.rows()];
        let wanted = (0..NAMES.len()).cartesian_product(0..3).filter_map(|key| {
            let find =
                |rows: &Vec<Row>| rows.iter().find(|row| (row.0, row.1) == key).map(|row| row.2);
            let [old, new] = sides.each_ref().map(find);
            let change = old.zip(new).map(|(old, new)| new - old);
            (old != new)
                .then(|| (format!("name={} size={}", NAMES[key.0], key.1), [old, new, change]))
        });

        let done = diff(dice.save(&sides[0]), dice.save(&sides[1]), "").exits(1);
        let found = csv::Reader::from_reader(done.out.as_bytes()).into_records().map(|line| {
            let line = line.unwrap();
            let eighths = |at: usize| line[at].parse().ok().map(|value: f64| (value * 8.0) as i32);
            (line[1].to_owned(), [3, 4, 5].map(eighths))
        });
        assert_eq!(found.sorted().collect_vec(), wanted.sorted().collect_vec(), "seed {seed}");
    }
}

#[test]
fn no_jumble_of_csv_panics() {
    let scraps = [
        ",",
        ",",
        ";",
        "\t",
        "\n",
        "\n",
        "\r",
        "\"",
        "'",
        " ",
        "1",
        "0",
        ".",
        "-",
        "/",
        "e",
        "é",
        "−",
        "1,234",
        "sep=",
        "inf",
        "ability,defense,",
        "low,low_margin",
        "goal,lowest,highest,from,to,met\n",
    ];
    for seed in 0..150 {
        let mut dice = Dice(ChaCha8Rng::seed_from_u64(seed));
        let mut jumble = || (0..dice.below(14)).map(|_| scraps[dice.below(scraps.len())]).join("");
        let start = jumble();
        let [old, new] = [jumble(), jumble()].map(|rest| start.clone() + &rest);
        let done = diff(&old, &new, ["--format md", "--format json"][seed as usize % 2]);
        assert!((0..=2).contains(&done.code), "{old:?} {new:?}\n{}", done.err);
    }
}
