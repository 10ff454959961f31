//! Random tables, written by the `csv` crate, against a diff that compares every row with every other.

use itertools::Itertools;

use crate::common::{Random, scale};
use crate::project::diff;

const NAMES: [&str; 8] = ["flip", "a,b", "c;d", "say \"hi\"", "two\nlines", "x\ty", "é", "7"];

/// A name, a size, and a value in eighths.
type Row = (usize, usize, i32);

fn rows(random: &mut Random) -> Vec<Row> {
    let row = |_| (random.below(NAMES.len()), random.below(3), random.between(-2, 2) as i32 * 3);
    (0..30).map(row).unique_by(|row| (row.0, row.1)).collect()
}

fn save(random: &mut Random, rows: &[Row]) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(random.pick(b",;\t"))
        .quote_style(random.pick(&[csv::QuoteStyle::Necessary, csv::QuoteStyle::Always]))
        .terminator(random.pick(&[csv::Terminator::CRLF, csv::Terminator::Any(b'\n')]))
        .from_writer(Vec::new());
    let mark = random.pick(&[".", ","]);
    writer.write_record(["name", "size", "worth"]).unwrap();
    for &(name, size, eighths) in rows {
        let value = f64::from(eighths) / 8.0;
        let value = [format!("{value}"), format!("{value:.6}"), format!("{value:E}")];
        let value = value[random.below(3)].replace('.', mark);
        let size = format!("{size}{}", random.pick(&["", ".0"])).replace('.', mark);
        writer.write_record([NAMES[name], &size, &value]).unwrap();
    }
    writer.into_inner().unwrap()
}

#[test]
fn diff_agrees_with_comparing_all_rows() {
    for seed in 0..60 * scale() {
        let random = &mut Random::new(seed);
        let sides = [rows(random), rows(random)];
        let wanted = (0..NAMES.len()).cartesian_product(0..3).filter_map(|key| {
            let find =
                |rows: &Vec<Row>| rows.iter().find(|row| (row.0, row.1) == key).map(|row| row.2);
            let [old, new] = sides.each_ref().map(find);
            let change = old.zip(new).map(|(old, new)| new - old);
            (old != new)
                .then(|| (format!("name={} size={}", NAMES[key.0], key.1), [old, new, change]))
        });

        let done = diff(save(random, &sides[0]), save(random, &sides[1]), "").exits(1);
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
    for seed in 0..150 * scale() {
        let random = &mut Random::new(seed);
        let mut jumble = || (0..random.below(14)).map(|_| random.pick(&scraps)).join("");
        let start = jumble();
        let [old, new] = [jumble(), jumble()].map(|rest| start.clone() + &rest);
        let done = diff(&old, &new, ["--format md", "--format json"][seed as usize % 2]);
        assert!((0..=2).contains(&done.code), "{old:?} {new:?}\n{}", done.err);
    }
}
