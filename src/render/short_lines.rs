//! Breaks long lines, since an agent's `grep` shows only a line's start and its `read` refuses a very long one.

use std::borrow::Cow;

use crate::wording::prefix;

const LONGEST: usize = 500;

/// Only adds line breaks, after a space or comma where one is near.
pub fn wrapped(text: &str) -> Cow<'_, str> {
    if text.lines().all(|line| line.len() <= LONGEST) {
        return text.into();
    }
    let mut wrapped = String::with_capacity(text.len() + text.len() / 200);
    for mut line in text.split_inclusive('\n') {
        while line.len() > LONGEST + 1 {
            let start = prefix(line, LONGEST);
            let end = start.rfind([' ', ',']).filter(|at| *at >= LONGEST / 2).map_or(start.len(), |at| at + 1);
            wrapped.extend([&line[..end], "\n"]);
            line = &line[end..];
        }
        wrapped.push_str(line);
    }
    wrapped.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seeded;

    #[test]
    fn lines_get_short_and_nothing_is_lost() {
        seeded::check(200, |rng| {
            let text = seeded::jumble(rng, &[&"x".repeat(170), &"語".repeat(90), " ", ",", "\n"], 30);
            let wrapped = wrapped(&text);
            assert!(wrapped.lines().all(|line| line.len() <= LONGEST + 1));
            assert_eq!(wrapped.replace('\n', ""), text.replace('\n', ""));
        });
    }
}
