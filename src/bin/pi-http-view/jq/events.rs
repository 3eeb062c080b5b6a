//! The data of each event in a `text/event-stream` body.

use std::borrow::Cow;

/// In a `partial` body, an event that no empty line has ended may still have been growing, and is left out.
pub fn data(body: &str, partial: bool) -> Vec<Cow<'_, str>> {
    let mut events = Vec::new();
    let mut current: Option<Cow<str>> = None;
    let lines = body.trim_start_matches('\u{feff}').lines().flat_map(|line| {
        // A lone CR ends a line too.
        line.strip_suffix('\r').unwrap_or(line).split('\r')
    });
    for line in lines {
        let (field, value) = line.split_once(':').unwrap_or((line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match (field, &mut current) {
            _ if line.is_empty() => events.extend(current.take()),
            ("data", None) => current = Some(value.into()),
            ("data", Some(earlier)) => earlier.to_mut().extend(["\n", value]),
            _ => {}
        }
    }
    events.extend(current.filter(|_| !partial));
    events
}

#[cfg(test)]
mod tests {
    use super::data;

    #[test]
    fn reads_every_line_ending() {
        for ending in ["\n", "\r\n", "\r"] {
            let body = "\u{feff}data:1\n\n: ping\n\nevent: a\ndata: [\ndata:  2]\nid: 7\n\n".replace('\n', ending);
            assert_eq!(data(&body, true), ["1", "[\n 2]"]);
        }
    }

    #[test]
    fn an_unended_event_counts_only_in_a_whole_body() {
        assert_eq!(data("data: 1\n\ndata: 2\n", true), ["1"]);
        assert_eq!(data("data: 1\n\ndata: 2", false), ["1", "2"]);
    }
}
