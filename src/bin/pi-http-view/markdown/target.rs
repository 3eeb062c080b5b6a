//! Where a link or an image points, as it is written in the Markdown.

#[derive(Default)]
pub struct Location<'t> {
    /// The page's own URL, if known.
    pub url: &'t str,
    /// The `href` of its `<base>`.
    pub base: Option<&'t str>,
}

impl Location<'_> {
    /// `None` for what is not worth a request: a place in this page, a script, inline data.
    pub fn resolve(&self, reference: &str) -> Option<String> {
        let has_scheme = |name: &str| scheme(reference).is_some_and(|scheme| scheme.eq_ignore_ascii_case(name));
        if reference.is_empty()
            || self.is_anchor(reference)
            || ["javascript", "data", "blob"].into_iter().any(has_scheme)
        {
            return None;
        }
        let mut target = self.based(reference);
        target.retain(|char| !char.is_ascii_control());
        // Either would end the link early.
        if target.contains(' ') || target.matches('(').count() != target.matches(')').count() {
            target = target.replace(' ', "%20").replace('(', "%28").replace(')', "%29");
        }
        Some(target)
    }

    /// Whether it names a place in this page, as `#x` or as `this-page.html#x`.
    pub fn is_anchor(&self, reference: &str) -> bool {
        let own = self.url.split('#').next().unwrap_or_default();
        let is_own =
            |page: &str| own.ends_with(page.trim_start_matches(['.', '/'])) && join(own, &self.based(page)) == own;
        reference.split_once('#').is_some_and(|(page, _)| page.is_empty() || is_own(page))
    }

    fn based(&self, reference: &str) -> String {
        self.base.map_or_else(|| reference.to_owned(), |base| join(base, reference))
    }
}

/// Without its fragment, unless that is a script's route, and so a page of its own.
pub fn page_of(reference: &str) -> &str {
    reference.split_once('#').filter(|(_, place)| !place.contains(['/', '=', '!'])).map_or(reference, |(page, _)| page)
}

/// A `<base>` may itself be relative, and then so is the result. URL libraries take only absolute ones.
fn join(base: &str, reference: &str) -> String {
    if scheme(reference).is_some() {
        return reference.into();
    }
    let base = base.split(['?', '#']).next().unwrap_or_default();
    let (protocol, rest) = base.split_at(scheme(base).map_or(0, |scheme| scheme.len() + 1));
    let host_length = rest.strip_prefix("//").map_or(0, |host| 2 + host.find('/').unwrap_or(host.len()));
    let (origin, path) = base.split_at(protocol.len() + host_length);
    match reference.as_bytes() {
        [b'/', b'/', ..] => format!("{protocol}{reference}"),
        [b'/', ..] => format!("{origin}{reference}"),
        [b'?', ..] => format!("{base}{reference}"),
        _ => {
            let path = if path.is_empty() && !origin.is_empty() { "/" } else { path };
            let (mut folder, mut reference) = (folder_of(path), reference.trim_start_matches("./"));
            while let Some(above) =
                reference.strip_prefix("../").filter(|_| !folder.is_empty() && !folder.ends_with("./"))
            {
                (folder, reference) =
                    (if folder == "/" { folder } else { folder_of(&folder[..folder.len() - 1]) }, above);
            }
            format!("{origin}{folder}{reference}")
        }
    }
}

fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

fn scheme(reference: &str) -> Option<&str> {
    let end = reference.find(|char: char| !char.is_ascii_alphanumeric() && !matches!(char, '+' | '-' | '.'))?;
    (end > 0 && reference[end..].starts_with(':')).then(|| &reference[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn applies_a_base() {
        let cases = [
            ("https://a.test/x/y/z?q#f", "b", "https://a.test/x/y/b"),
            ("https://a.test/x/y/", "./../../../b", "https://a.test/b"),
            ("https://a.test/x/", "/b", "https://a.test/b"),
            ("https://a.test/x/", "//c.test/b", "https://c.test/b"),
            ("https://a.test/x?old", "?new", "https://a.test/x?new"),
            ("https://a.test", "b", "https://a.test/b"),
            ("https://a.test/", "mailto:b@c.test", "mailto:b@c.test"),
            ("/v2/", "b/c:d", "/v2/b/c:d"),
            ("../", "../b", "../../b"),
            ("x/", "../../b", "../b"),
        ];
        for (base, reference, expected) in cases {
            assert_eq!(Location { url: "", base: Some(base) }.resolve(reference).as_deref(), Some(expected));
        }
    }

    #[test]
    fn knows_its_own_page() {
        let location = Location { url: "https://a.test/x/b.html#top", base: None };
        for own in ["#y", "b.html#y", "./b.html#y", "../x/b.html#y", "/x/b.html#y", "https://a.test/x/b.html#y"] {
            assert!(location.is_anchor(own), "{own}");
        }
        for other in ["b.html", "/b.html#y", "../b.html#y", "b.html?page=2#y", "html#y"] {
            assert!(!location.is_anchor(other), "{other}");
        }
    }

    #[test]
    fn a_target_cannot_end_its_link() {
        assert_eq!(Location::default().resolve("a b)\n[c").unwrap(), "a%20b%29[c");
        assert_eq!(Location::default().resolve("/Rust_(language)").unwrap(), "/Rust_(language)");
    }
}
