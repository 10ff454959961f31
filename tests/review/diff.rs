//! What `diff` counts as a difference, and how it lists them.

use dicewright::{Diff, Format, Style};
use serde_json::{Value, json};

use crate::common::{csv, design, exact};
use crate::project::{GAME, GOAL, Project, diff, resaved};

const VALUES: &str = "ability,dice,defense,value\nflip,5,0,1.500000\nflip,5,1,1.000000\n";

#[test]
fn a_changed_cell_is_a_line() {
    let done =
        diff(VALUES, "ability,dice,defense,value\nflip,5,1,1\nflip,5.0,0,1.25\n", "").exits(1);
    assert_eq!(
        done.out,
        "file,key,column,old,new,change\n\
         new.csv,ability=flip dice=5 defense=0,value,1.500000,1.250000,-0.250000\n"
    );
    assert_eq!(diff(VALUES, VALUES, "").exits(0).out, "file,key,column,old,new,change\n");
}

#[test]
fn what_is_on_one_side_only_has_the_other_empty() {
    let done = diff("id,a,b\n1,5,6\n2,7,8\n", "id,c,a\n3,=x,9\n1,4,5\n", "").exits(1);
    let lines =
        ["id=1,b,6,,", "id=1,c,,4,", "id=2,a,7,,", "id=2,b,8,,", "id=3,a,,9,", "id=3,c,,'=x,"];
    assert_eq!(done.rows(), lines.map(|line| format!("new.csv,{line}")));
    assert_eq!(diff("id\n1\n", "id\n1\n2\n", "").exits(1).rows(), ["new.csv,id=2,,,id=2,"]);
    assert_eq!(diff("id,a\n1,\n", "id\n1\n", "").exits(1).rows(), ["new.csv,,a,a,,"]);
}

#[test]
fn folders_are_compared_by_their_csv_files() {
    let project = Project::with(&[
        ("a/g/values.csv", VALUES),
        ("a/g/README.md", "old"),
        ("a/gone.csv", "id,n\n1,2\n"),
        ("a/same.csv", "id\n1\n1\n"),
        ("b/same.csv", "id\n1\n1\n"),
        ("b/g/values.csv", &VALUES.replace("1.5", "2.5")),
        ("b/g/._values.csv", "\0"),
        ("b/g/blank.CSV", "id,n\n"),
        ("c/notes.txt", ""),
    ]);
    let lines = [
        "g/blank.CSV,,,,g/blank.CSV,",
        "g/values.csv,ability=flip dice=5 defense=0,value,1.500000,2.500000,1.000000",
        "gone.csv,id=1,n,2,,",
    ];
    assert_eq!(project.run("diff a b").exits(1).rows(), lines);
    project.run("diff a b/same.csv").exits(2).tells(&["a file with a folder"]);
    project.run("diff a d").exits(2).tells(&["can't read `d`"]);
    project.run("diff c c").exits(2).tells(&["no CSV file"]);
    project.run("diff a").exits(2).tells(&["OLD and NEW"]);
}

#[test]
fn the_key_is_the_shortest_that_serves_both_files() {
    let (old, new) = ("a,b,c\nx,1,5\ny,1,6\n", "a,b,c\nx,1,7\nx,2,6\ny,1,6\n");
    assert_eq!(diff(old, new, "").rows(), ["new.csv,a=x b=1,c,5,7,2", "new.csv,a=x b=2,c,,6,"]);
    assert_eq!(diff(old, old.replace('x', "z"), "--key C").rows(), ["new.csv,c=5,a,x,z,"]);
    diff(old, old, "--key b,cc").exits(2).tells(&["no column `cc`", "did you mean `c`?"]);
}

#[test]
fn names_that_spell_one_number_are_still_apart() {
    let old = "roll,mean,sd,min,median,max\n1.1,1,0,1,1,1\n1.10,2,0,2,2,2\n";
    let changed = diff(old, old.replace("1.10,2", "1.10,3"), "").exits(1);
    assert_eq!(changed.rows(), ["new.csv,roll=1.10,mean,2,3,1"]);
}

#[test]
fn duplicate_keys_are_refused_with_both_lines() {
    let twice = format!("{VALUES}\nflip,5.0,0,9\n");
    diff(VALUES, &twice, "").exits(2).tells(&[
        "new.csv",
        "duplicate",
        "lines 2 and 5",
        "ability=flip",
    ]);
    diff(&twice, &twice, "").exits(2).tells(&["old.csv", "lines 2 and 5"]);
    diff("a,b\n1,2\n1,2\n", "a,b\n", "").exits(2).tells(&["lines 2 and 3", "a=1 b=2"]);
    diff("a,b\n1,2\n1,3\n", "a,b\n", "--key a").exits(2).tells(&["lines 2 and 3"]);
}

#[test]
fn our_tables_keep_their_keys_where_fewer_would_do() {
    let cases = [
        ("ability,defense,low\nflip,0,N", "ability=flip defense=0,low"),
        ("pool.die,ability,defense,low\nd8,flip,0,N", "pool.die=d8 ability=flip defense=0,low"),
        ("value,defense,dice,ability\nN,0,3,flip", "ability=flip dice=3 defense=0,value"),
        ("ac,build,from_ac,to_ac\n9,a,0,N", "ac=9 build=a from_ac=0,to_ac"),
        (
            "difficulty,dice,difficulty,success,edge_on_success\n1,2,1,N,",
            "difficulty=1 dice=2 difficulty=1,success",
        ),
        ("a.b,c.d,goals_missed,distance\n1,2,0,N", "a.b=1 c.d=2,distance"),
        ("name,ability,defense\nogre,smash,N", "name=ogre,defense"),
    ];
    for (text, line) in cases {
        let done = diff(text.replace('N', "1"), text.replace('N', "3"), "");
        assert_eq!(done.rows(), [format!("new.csv,{line},1,3,2")]);
    }
}

#[test]
fn a_table_with_other_keys_is_replaced_whole() {
    let swept = "pool.die,ability,dice,defense,value\nd6,flip,5,0,1\nd8,flip,5,0,2\n";
    assert_eq!(diff(VALUES, swept, "").exits(1).rows().len(), 4);
    diff("a,b\n1,2\n", "c,d\n1,2\n", "--format table").exits(1).prints(&["key columns changed"]);
}

#[test]
fn numbers_compare_exactly() {
    let cells = |old: &str, new: &str, flags| {
        let done = diff(format!("k,v\nx,{old}\n"), format!("k,v\nx,{new}\n"), flags);
        done.rows().concat().replace("new.csv,k=x,v,", "")
    };
    assert_eq!(
        cells("9007199254740992", "9007199254740993", ""),
        "9007199254740992,9007199254740993,1"
    );
    assert_eq!(
        cells("0.1", "0.10000000000000000001", ""),
        "0.100000,0.10000000000000000001,0.00000000000000000001"
    );
    assert_eq!(cells("1/3", "1/2", ""), "1/3,1/2,1/6");
    assert_eq!(cells("1/8", "0.125000", ""), "");
    assert_eq!(cells("43/9", "4.777778", "--tolerance 1e-6"), "");
    // In floats, 1.1 − 1.0 is more than 0.1.
    assert_eq!(cells("1.0", "1.1", "--tolerance 0.1"), "");
    assert_eq!(cells("1.0", "1.100001", "--tolerance 0.1"), "1.000000,1.100001,0.100001");
    assert_eq!(cells("-inf", "-3", "--tolerance 99"), "-inf,-3,");
    assert_eq!(cells("", "0", "--tolerance 1"), ",0,");
    assert_eq!(cells("Flip", "flip", ""), "Flip,flip,");
    for tolerance in ["-1", "nan", "inf", "much"] {
        diff(VALUES, VALUES, &format!("--tolerance {tolerance}")).exits(2).tells(&["0 or more"]);
    }
}

#[test]
fn sampled_cells_compare_within_their_margins() {
    let sampled = |cells| format!("ability,dice,defense,value,margin\nflip,5,0,{cells}\n");
    diff(sampled("1.0,0.1"), sampled("1.3,0.2"), "").exits(0);
    assert_eq!(diff(sampled("1.0,0.1"), sampled("1.31,0.2"), "").exits(1).rows().len(), 1);
    let exact = "ability,dice,defense,value\nflip,5,0,1\n";
    diff(exact, sampled("1.1,0.1"), "").exits(0);
    diff(exact, sampled("1.11,0.1"), "--format json").exits(1).prints(&["\"method\": \"sampled\""]);

    let tiers =
        |cells| format!("ability,defense,low,high,low_margin,high_margin\nflip,0,{cells},1,0\n");
    let done = diff(tiers("1,1"), tiers("2,2"), "");
    assert_eq!(done.rows(), ["new.csv,ability=flip defense=0,high,1,2,1"]);
    // In another's table, a margin may be a profit.
    assert_eq!(
        diff("item,price,margin\na,1,5\n", "item,price,margin\na,2,6\n", "").rows().len(),
        2
    );
}

#[test]
fn json_has_numbers_as_numbers() {
    let done = diff("k,a,b,c\n7,1.5,true,x\n", "k,a,b,c\n7,2,FALSE,\n", "--format json").exits(1);
    let row = |column, old, new, change| json!({"file": "new.csv", "key": "k=7", "column": column, "old": old, "new": new, "change": change});
    let rows = [
        row("a", json!(1.5), json!(2), json!(0.5)),
        row("b", json!(true), json!(false), Value::Null),
        row("c", json!("x"), Value::Null, Value::Null),
    ];
    let columns = ["file", "key", "column", "old", "new", "change"];
    let whole = json!({"table": "changes", "method": "exact", "columns": columns, "rows": rows});
    assert_eq!(serde_json::from_str::<Value>(&done.out).unwrap(), whole);

    let file =
        |value| (0..5000).fold("k,v\n".to_owned(), |text, key| text + &format!("{key},{value}\n"));
    for (new, rows) in [(1, 0), (2, 5000)] {
        let json: Value =
            serde_json::from_str(&diff(file(1), file(new), "--format json").out).unwrap();
        assert_eq!(json["rows"].as_array().unwrap().len(), rows);
    }
}

#[test]
fn a_report_that_a_spreadsheet_sorted_and_saved_has_no_differences() {
    let design =
        format!("{GAME}abilities.\"+1\" = {{ do = \"shift\", by = [1] }}\ntiers.low = 2\n{GOAL}");
    let project = Project::with(&[("designs/game.toml", &design)]);
    project.run("report --out original").exits(0);
    project.run("report").exits(0);
    let tables = project.files("reports").into_keys().filter(|name| name.ends_with(".csv"));
    let saved =
        tables.map(|name| project.write(&name, resaved(&project.read(&name)).replace("'+1", "1")));
    assert_eq!(saved.count(), 6);
    project
        .run("diff original reports --format table")
        .exits(0)
        .prints(&["No differences in 6 files."]);
    project.run("report --check").exits(0);
}

#[test]
fn the_library_compares_tables() {
    let game = |points| {
        design(&format!(
            "pool = {{ die = 'd6', sizes = 2 }}\npatterns.pair = {{ same = 2, points = {points} }}"
        ))
    };
    let [old, new] = [1, 4].map(|points| exact(&game(points), "patterns"));
    let diff = Diff::between(&old, &new, 0.0).unwrap();
    let listed = "file,key,column,old,new,change\n\
                  patterns,pattern=pair dice=2,mean_points,0.166667,0.666667,0.500000\n";
    assert_eq!(csv(&diff.table()), listed);
    assert_eq!(diff.render(Format::Csv, &Style::default()), listed);
    assert!(Diff::between(&old, &new, 0.5).unwrap().is_empty());
    assert!(!Diff::between(&old, &exact(&game(1), "scores"), 9.0).unwrap().is_empty());
    assert!(
        [-1.0, f64::NAN, f64::INFINITY].iter().all(|&bad| Diff::between(&old, &new, bad).is_err())
    );
}
