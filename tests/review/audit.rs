//! `audit`, against a reference answer and figures worked out by hand.

use crate::common::read;
use crate::project::{Done, Project, resaved};

fn audit(data: &str, flags: &str) -> Done {
    Project::with(&[("data.csv", data)]).run(&format!("audit data.csv {flags}"))
}

/// The answer comes from a program that shares no code with dicewright. Never regenerate it.
#[test]
fn the_reference_agrees_however_it_was_saved() {
    let data = read("tests/review/synthetic-heroes.csv");
    let wanted = read("tests/review/synthetic-heroes.audit.csv");
    let titled = format!("Heroes\n\n{}", data.replace(',', " ;").replace('\n', "\r\n"));
    for data in [&data, &titled] {
        assert_eq!(audit(data, "--against 3d6 --by class").exits(0).out, wanted);
    }
    let sorted = audit(&resaved(&data), "--against 3d6 --by Class").exits(0);
    assert_eq!(sorted.rows()[12..], wanted.lines().skip(13).collect::<Vec<_>>());
}

#[test]
fn a_small_p_value_is_no_finding() {
    // A d2 has an sd of ½, so four 2s lie two standard errors out, which 4.55% of normals do.
    let done = audit("roll\n2\n2\n2.0\n\n2\n", "--against d2").exits(0);
    let figures = "4,2.000000,1.500000,2.000000,0.045500,0.091001";
    assert_eq!(done.rows(), [format!("all,roll,{figures}"), format!("all,all,{figures}")]);
    audit("roll\n1\n1\n1\n1\n", "--against d2 --fractions").prints(&["4,1,3/2,-2.000000,0.045500"]);
}

#[test]
fn a_row_with_no_values_is_empty_and_does_not_count_for_holm() {
    let done = audit("a,b\n2,\n2,\n2,\n2,\n", "--against d2 --columns b,a,B").exits(0);
    assert_eq!(
        done.rows()[..2],
        ["all,b,0,,,,,", "all,a,4,2.000000,1.500000,2.000000,0.045500,0.091001"]
    );
    assert_eq!(done.rows().len(), 3);
}

#[test]
fn impossible_cells_are_left_out_and_low_ones_kept() {
    let data =
        "Name,Class,CON\na,Dwarf,8\nb, DWARF ,1\n\nc,Elf,8\nd,dwarf,n/a\ne,,10.5\nf,Dwarf,9\n";
    let done = audit(data, "--against 3d6 --by Class --minimum dwarf:con=9").exits(1).tells(&[
        "data.csv:2:3 (line 2, column CON): `8` is under the minimum of 9 for Dwarf",
        "(line 3, column CON): `1` can't be rolled",
        "(line 6, column CON): `n/a` can't be rolled",
        "(line 7, column CON): `10.5` can't be rolled",
    ]);
    assert_eq!(done.err.lines().count(), 4);
    done.prints(&[
        "\nDwarf,CON,2,8.500000,",
        "\nElf,CON,1,8.0",
        "\n(empty),CON,0,,",
        "\nall,all,3,",
    ]);
    audit(data, "--against 3d6 --minimum CON=9").tells(&["line 2,", "line 5,"]);
}

#[test]
fn likely_slips_get_a_note() {
    let data = format!(",Class,Level,STR\n{},Fighter.,1,9\n", ",Fighter,1,9\n".repeat(5));
    audit(&data, "--against 3d6 --by Class").tells(&[
        "data.csv:2:3 ",
        "most of `Level`",
        "`Fighter.` is a group of its own",
    ]);
    audit("9\n10\n11\n", "--against 3d6").tells(&["taken for the columns' names"]);
}

#[test]
fn an_exploding_die_keeps_its_gaps_however_far_out() {
    for (against, possible, impossible) in [
        ("d6!", [181, 6_000_001], [180, 6_000_000]),
        ("2*d6!", [1_010, 2_000_002], [1_001, 1_200]),
        ("10-d4!", [-991, -99_999], [-990, -100_002]),
        ("d100!+3", [5_004, 5_102], [5_003, 100_003]),
        ("5*(d6!-d6!)", [-5_000, 5_000], [-5_001, 5_004]),
    ] {
        let run =
            |[a, b]: [i64; 2]| audit(&format!("v\n{a}\n{b}\n"), &format!("--against {against}"));
        run(possible).exits(0).prints(&["all,v,2,"]);
        run(impossible).exits(1).prints(&["all,v,0,"]);
    }
}

#[test]
fn what_can_be_rolled_follows_the_dice() {
    // An exploding d6 never stops on a multiple of 6, and has no largest outcome.
    let done = audit("roll\n5\n6\n7\n61\n60\n", "--against d6! --format json").exits(1);
    let done = done.tells(&["`6`", "`60`"]).prints(&["\"truncated\"", "\"count\": 3", "4.200000"]);
    assert_eq!(done.err.lines().count(), 2);
    audit("roll\n-4\n3\n4\n", "--against 2*(d5-3)")
        .exits(1)
        .tells(&["`3`"])
        .prints(&["all,roll,2,0.0"]);
}

#[test]
fn questions_that_make_no_sense_are_refused() {
    let data = "Name,Class,STR,Gold\na,Elf,9,x\nb,Dwarf,10,y\n";
    let cases = [
        (data, "--against 3d1", "only one outcome"),
        (data, "--against 3d", "--against"),
        (data, "--against 3d6 --by Clas", "did you mean `Class`?"),
        (data, "--against 3d6 --columns STR,DEX", "no column `DEX`"),
        (data, "--against 3d6 --by STR --columns STR", "both"),
        (data, "--against 3d6 --by Class --minimum Dwraf:STR=9", "did you mean `Dwarf`?"),
        (data, "--against 3d6 --minimum Dwarf:STR=9", "--by"),
        (data, "--against 3d6 --minimum Gold=9", "isn't tested"),
        (data, "--against 3d6 --minimum STR", "GROUP:COLUMN=NUMBER"),
        ("Class,STR\n All ,9\n", "--against 3d6 --by Class", "can't be named `All`"),
        ("all,STR\n9,9\n", "--against 3d6", "named `all`"),
        ("Name\nBo\n", "--against 3d6", "mostly numbers"),
        ("STR\n", "--against 3d6", "no rows"),
    ];
    for (data, flags, words) in cases {
        assert_eq!(audit(data, flags).exits(2).tells(&[words]).out, "");
    }
}

#[test]
fn the_sample_shows_its_planted_faults_and_draws_its_groups() {
    let project = Project::with(&[("data.csv", &read("data/synthetic-characters.csv"))]);
    let flags = "--by Class --minimum Dwarf:CON=9 --minimum Elf:INT=9 --chart ridges.svg";
    let done = project.run(&format!("audit data.csv --against 3d6 {flags}")).exits(1);
    let done = done.tells(&["line 18, column DEX", "line 41, column CON", "line 72, column INT"]);
    assert_eq!(done.err.lines().count(), 3);
    let chart = project.read("ridges.svg");
    let chart = roxmltree::Document::parse(&chart).unwrap();
    for name in ["Fighter", "Dwarf", "CHA"] {
        assert!(
            chart.descendants().filter_map(|it| it.text()).any(|it| it.contains(name)),
            "{name}"
        );
    }
}
