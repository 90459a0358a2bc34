//! Serialized problems and layouts.

use serde_json::{from_value, json, to_value};

use super::*;

#[test]
fn a_problem_keeps_its_cells_demands_and_start() {
    let mut list = words(CONTEST_WORDS);
    list.push(Word::from_cells("ice", ["IJ", "S"], 3));
    let problem = Problem::new(size("9x10"), list).unwrap();
    let sample = places(&problem, CONTEST_SAMPLE);
    let problem = problem
        .require("ice")
        .unwrap()
        .pin("OR", 1, 7, Direction::Across)
        .unwrap();
    let problem = problem.start_from(sample).unwrap();

    let copy: Problem = from_value(to_value(&problem).unwrap()).unwrap();
    assert_eq!(
        (copy.size(), copy.words()),
        (problem.size(), problem.words())
    );
    assert_eq!(
        (copy.required(), copy.pins()),
        (problem.required(), problem.pins())
    );
    assert_eq!(copy.start(), problem.start());
}

#[test]
fn what_is_read_is_checked() {
    let contest = problem("9", CONTEST_WORDS);
    let sample = contest.check(places(&contest, CONTEST_SAMPLE)).unwrap();
    let mut layout = to_value(&sample).unwrap();
    assert_eq!(from_value::<Layout>(layout.clone()).unwrap(), sample);
    layout["places"][0]["row"] = json!(8);
    assert!(
        from_value::<Layout>(layout)
            .unwrap_err()
            .to_string()
            .contains("rule 1")
    );

    assert!(from_value::<Size>(json!({"rows": 0, "cols": 3})).is_err());
    assert!(
        from_value::<Word>(json!({"id": "a", "word": "AB", "points": 1, "cells": ["B"]})).is_err()
    );
    let mut twice = to_value(&contest).unwrap();
    twice["words"][1] = twice["words"][0].clone();
    assert!(from_value::<Problem>(twice).is_err());
}
