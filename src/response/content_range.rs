//! The Content-Range header.

/// Reads `bytes first-last/total`.
pub fn parse(value: &str) -> Option<(u64, u64, u64)> {
    let (unit, range) = value.split_once(' ')?;
    let (first, rest) = range.split_once('-')?;
    let (last, total) = rest.split_once('/')?;
    let (first, last, total) = (first.parse().ok()?, last.parse().ok()?, total.parse().ok()?);
    (unit.eq_ignore_ascii_case("bytes") && first <= last && last < total).then_some((first, last, total))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seeded;

    #[test]
    fn a_range_that_is_read_lies_within_its_total() {
        assert_eq!(parse("bytes 5-9/10"), Some((5, 9, 10)));
        seeded::check(5000, |rng| {
            let mut number = || seeded::jumble(rng, &["0", "7", "18446744073709551615", "*", "-", "/"], 2);
            if let Some((first, last, total)) = parse(&format!("bytes {}-{}/{}", number(), number(), number())) {
                assert!(first <= last && last < total);
            }
        });
    }
}
