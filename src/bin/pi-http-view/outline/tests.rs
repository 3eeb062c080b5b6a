use serde_json::{Value, json};

use super::*;
use crate::jq;
use crate::seeded::{Rng, check, jumble};

fn outline_within(body: &str, max_bytes: usize) -> String {
    String::from_utf8(view(body, &Options { max_bytes }).unwrap().text).unwrap()
}

fn outline(body: &str) -> String {
    outline_within(body, usize::MAX)
}

#[test]
fn merges_the_items_of_an_array() {
    let body = r#"{"next":"https://x/2","items":[
        {"id":1.50,"state":"open","url":"https://x/1","tags":[],"by":null},
        {"id":2,"state":"shut","url":"https://x/2","tags":["a",1],"by":{"a-b":true}},
        {"id":3,"state":"open","url":"https://x/3","tags":[],"by":{"a-b":false},"late":""},
        {"id":4,"state":"open","url":"https://x/4","tags":[],"by":null}]}"#;
    let expected = r#".: {next: "https://x/2", items: array(4) of object}
.items[]: {id: 1.50, state: "open"|"shut", url: url, tags: array(0-2) of ("a"|1), by: object|null, late?: ""}
.items[].by: {"a-b": boolean}
"#;
    assert_eq!(outline(body), expected);
}

#[test]
fn counts_the_values_of_ndjson() {
    assert!(outline("{\"a\":1}\n{\"b\":2}\n").ends_with("collects them.\n.: {a?: 1, b?: 2}\n"));
}

#[test]
fn describes_the_values_of_a_dictionary_once() {
    for size in [8, 1000] {
        let body: Value = (0..size).map(|key| (format!("1.{key}"), json!({ "size": key }))).collect();
        let text = outline(&body.to_string());
        assert!(text.starts_with(&format!(".: {size} keys such as \"1.0\", ")), "{text}");
        assert!(text.ends_with("; each object\n.[]: {size: 0}\n"), "{text}");
    }
}

#[test]
fn refers_to_an_object_with_the_same_keys() {
    let user = json!({ "a": 1, "b": 2, "c": 3, "d": 4 });
    assert!(outline(&json!({ "x": user, "y": [user] }).to_string()).ends_with(".y[]: same keys as .x\n"));
}

fn random_value(rng: &mut Rng, depth: usize) -> Value {
    let text = |rng: &mut Rng| jumble(rng, &["a", "id", "if", "_", "7", "-", " ", "\"", "\\(", "\n", "é", "😀"], 3);
    let size = if depth == 1 && rng.usize(..40) == 0 { 600 } else { rng.usize(..6) };
    match rng.usize(..if depth == 0 { 4 } else { 10 }) {
        0 => Value::Null,
        1 => rng.bool().into(),
        2 => rng.usize(..1000).into(),
        3 => text(rng).repeat(rng.usize(..30)).into(),
        4 | 5 => (0..size).map(|_| random_value(rng, depth - 1)).collect(),
        _ => (0..size).map(|_| (text(rng), random_value(rng, depth - 1))).collect(),
    }
}

#[test]
fn any_outline_fits_its_budget_and_its_paths_lead_to_objects() {
    let mut paths_tried = 0;
    check(300, |rng| {
        let body = random_value(rng, 4).to_string().leak();
        let max_bytes = rng.usize(..600);
        assert!(outline_within(body, max_bytes).len() <= max_bytes, "{body}");

        let text = outline(body);
        assert!(text.len() <= MOST_BYTES, "{body}");
        let paths = text.lines().filter_map(|line| Some(line.split_once(": {")?.0)).filter(|path| !path.contains(':'));
        let paths: Vec<_> = paths.filter(|path| *path != ".").collect();
        paths_tried += paths.len();
        // Where a path holds several types, only some of them take the next step.
        let lenient = |path: &str| path.replace("[]", "?[]").replace('.', "?.").replacen('?', "", 1);
        let checks: Vec<_> = paths.iter().map(|path| format!("any({}?; type == \"object\")", lenient(path))).collect();
        let options = serde_json::from_value(json!({ "filter": format!("[{}] | all", checks.join(",")) })).unwrap();
        assert_eq!(jq::view(body, &options).unwrap().text, b"true\n", "{text}\n{body}");
    });
    assert!(paths_tried > 400, "{paths_tried}");
}
