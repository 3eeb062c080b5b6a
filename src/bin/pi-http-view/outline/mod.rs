//! Sums up JSON or NDJSON that is too large to show: enough to write a jq filter for it.

mod describe;
mod layout;
mod shape;
#[cfg(test)]
mod tests;

use serde::Deserialize;

use self::layout::Budget;
use self::shape::Shape;
use crate::View;
use crate::failure::Failure;
use crate::json::Reader;

const MOST_BYTES: usize = 4000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    max_bytes: usize,
}

pub fn view(body: &str, options: &Options) -> Result<View, Failure> {
    let (mut reader, mut root) = (Reader::new(body), Shape::default());
    while reader.has_value() {
        root.read(&mut reader)?;
    }
    if root.count == 0 {
        return Err(Failure::NotJson("it is empty".into()));
    }
    root.fold_dictionaries();
    // An outline should cost a small fraction of the body, so a smaller body gets fewer samples.
    let budget =
        Budget { bytes: options.max_bytes.min(MOST_BYTES), sample_bytes: (body.len() / 100).clamp(1000, 2500) };
    Ok(View { text: layout::outline(&root, &budget).into(), note: String::new() })
}
