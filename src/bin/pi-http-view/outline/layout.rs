//! Lays a shape out within a budget: one line for each kind of object, under its jq path, shallowest first.

use std::collections::VecDeque;

use super::describe::{self, Detail};
use super::shape::{Objects, Shape};

/// Room for the last line, which counts the paths left out.
const LAST_LINE_BYTES: usize = 32;
/// Room for a line's punctuation, and the count of the keys left out.
const LINE_END_BYTES: usize = 24;
/// An object with fewer keys is cheaper to describe again than to refer to.
const WORTH_A_REFERENCE: usize = 4;

pub struct Budget {
    pub bytes: usize,
    /// Lines past this many bytes give types instead of samples.
    pub sample_bytes: usize,
}

pub fn outline(root: &Shape, budget: &Budget) -> String {
    let mut text = String::new();
    if root.count > 1 {
        text += &format!("{} JSON values. A filter runs on each; [.,inputs] collects them.\n", root.count);
    }
    if describe::value(root, Detail::Types) != "object" {
        text += &format!(".: {}\n", describe::value(root, Detail::Samples));
    }

    let mut waiting = VecDeque::new();
    enqueue(&mut waiting, String::new(), root);
    let mut described: Vec<(String, &Objects)> = Vec::new();
    while let Some((path, objects)) = waiting.pop_front() {
        let label = if path.is_empty() { "." } else { &path };
        let twin = described.iter().find(|(_, earlier)| are_twins(objects, earlier));
        let used = text.len() + label.len() + LINE_END_BYTES;
        let room = budget.bytes.saturating_sub(used + LAST_LINE_BYTES);
        let line = match twin {
            Some((twin, _)) => format!("{label}: same keys as {twin}\n"),
            None => {
                // One wide object must not crowd out what lies below it.
                let share = if objects.fields.values().any(holds_objects) { room * 2 / 3 } else { room };
                format!("{label}: {}\n", fields(objects, budget.sample_bytes.saturating_sub(used), share))
            }
        };
        if room < LINE_END_BYTES || text.len() + line.len() + LAST_LINE_BYTES > budget.bytes {
            text += &format!("… {} more paths\n", waiting.len() + 1);
            break;
        }
        text += &line;
        if twin.is_none() {
            enqueue(&mut waiting, each(&path), &objects.entry);
            for (name, shape) in &objects.fields {
                enqueue(&mut waiting, format!("{path}.{}", describe::key(name)), shape);
            }
            described.push((label.into(), objects));
        }
    }
    // Only a tiny budget, or hundreds of nested arrays, can make the first lines too long.
    text.truncate((0..=budget.bytes.min(text.len())).rfind(|end| text.is_char_boundary(*end)).unwrap_or(0));
    text
}

/// All keys matter more than any sample.
fn fields(objects: &Objects, sample_room: usize, room: usize) -> String {
    let with_samples = describe::fields(objects, Detail::Samples, usize::MAX);
    if with_samples.len() <= sample_room.min(room) {
        with_samples
    } else {
        describe::fields(objects, Detail::Types, room)
    }
}

/// Adds the objects at `path`, and those inside arrays there.
fn enqueue<'s, 'a>(waiting: &mut VecDeque<(String, &'s Objects<'a>)>, path: String, shape: &'s Shape<'a>) {
    if let Some(objects) = shape.objects.as_deref().filter(|objects| objects.sizes.most > 0) {
        waiting.push_back((path.clone(), objects));
    }
    if let Some(arrays) = &shape.arrays {
        enqueue(waiting, each(&path), &arrays.item);
    }
}

fn each(path: &str) -> String {
    format!("{}[]", if path.is_empty() { "." } else { path })
}

fn holds_objects(shape: &Shape) -> bool {
    shape.objects.is_some() || shape.arrays.as_ref().is_some_and(|arrays| holds_objects(&arrays.item))
}

/// Whether `objects` has the keys of `earlier`, and nothing below them to describe.
fn are_twins(objects: &Objects, earlier: &Objects) -> bool {
    objects.fields.len() >= WORTH_A_REFERENCE
        && !objects.is_dictionary()
        && objects.fields.keys().eq(earlier.fields.keys())
        && !objects.fields.values().any(holds_objects)
}
