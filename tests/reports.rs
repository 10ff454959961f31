//! `reports/` holds every table of every shipped design, as the product writes it today.
//!
//! `UPDATE_REPORTS=1 cargo test --test reports` writes them anew.

mod common;

use common::{csv, exact, open, path, read, stems};
use itertools::Itertools;

#[test]
fn the_reports_are_current() {
    let updating = std::env::var_os("UPDATE_REPORTS").is_some();
    let names = stems("designs", ".toml");
    for name in &names {
        let design = open(&format!("designs/{name}.toml"), &[]);
        assert_eq!(design.warnings(), [""; 0], "{name}");
        let folder = format!("reports/{name}");
        for table in design.tables() {
            let (file, current) = (format!("{folder}/{table}.csv"), csv(&exact(&design, table)));
            if updating {
                std::fs::create_dir_all(path(&folder)).unwrap();
                std::fs::write(path(&file), &current).unwrap();
            }
            assert!(
                read(&file) == current,
                "{file} is stale: UPDATE_REPORTS=1 cargo test --test reports"
            );
        }
        assert_eq!(
            stems(&folder, ".csv"),
            design.tables().into_iter().sorted().collect_vec(),
            "left over in {folder}"
        );
    }
    assert_eq!(stems("reports", ""), names, "left over in reports");
}
