//! Host patterns, NO_PROXY, Content-Range, charset declarations, masking and multipart. The first byte picks one.

#![no_main]
#![allow(dead_code, reason = "only the parsers of these files are used")]

#[path = "../../src/policy/addresses.rs"]
mod addresses;
#[path = "../../src/response/content_range.rs"]
mod content_range;
#[path = "../../src/render/declaration.rs"]
mod declaration;
#[path = "../../src/policy/echo.rs"]
mod echo;
#[path = "../../src/error.rs"]
mod error;
#[path = "../../src/policy/hosts.rs"]
mod hosts;
#[path = "../../src/policy/mask.rs"]
mod mask;
#[path = "../../src/request/multipart.rs"]
mod multipart;
#[path = "../../src/policy/no_proxy.rs"]
mod no_proxy;
#[path = "../../src/wording.rs"]
mod wording;

use std::sync::LazyLock;

use hosts::{Destination, Pattern};
use mask::{Hidden, Mask};

const SECRET: &str = "s3/cr\"é+t";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((choice, bytes)) = input.split_first() else { return };
    let text = String::from_utf8_lossy(bytes);
    match choice % 6 {
        0 => host_pattern(&text),
        1 => no_proxy(&text),
        2 => assert!(content_range::parse(&text).is_none_or(|(first, last, total)| first <= last && last < total)),
        3 => assert!(
            declaration::declared_in(bytes)
                .is_none_or(|encoding| encoding.is_ascii_compatible() || text.contains("2022"))
        ),
        4 => masking(bytes),
        _ => multipart(&text),
    }
});

fn host_pattern(text: &str) {
    if let Ok(pattern) = Pattern::parse(text) {
        assert_eq!(Pattern::parse(&pattern.to_string()), Ok(pattern));
    }
}

fn no_proxy(text: &str) {
    let to = Destination::of(&"http://a.test".parse().unwrap());
    assert!(no_proxy::NoProxy::parse(&format!("{text},a.test")).exempts(&to));
}

/// Whatever surrounds the secret, and wherever the body is cut, the secret does not come through.
fn masking(bytes: &[u8]) {
    static MASK: LazyLock<Mask> =
        LazyLock::new(|| Mask::new([Hidden { value: SECRET.into(), stand_in: "${S}".into() }].into_iter()).unwrap());
    let (before, after) = bytes.split_at(bytes.len() / 2);
    let body = [before, SECRET.as_bytes(), after].concat();
    for end in [before.len() + 1, body.len()] {
        let masked = MASK.replace(&body, end).expect("the secret is found");
        assert!(memchr::memmem::find(&masked, SECRET.as_bytes()).is_none());
    }
}

fn multipart(text: &str) {
    let file = multipart::FileField { name: text, file_name: text.into(), media_type: "a/b" };
    let head = multipart::frame([], [file], "b").remove(0);
    assert_eq!(["\r", "\n", "\""].map(|mark| head.matches(mark).count()), [4, 4, 4]);
    if let Ok(declared) = format!("multipart/{text}").parse()
        && let Ok(value) = multipart::content_type(Some(&declared), "b")
    {
        assert!(value.as_bytes().ends_with(b"; boundary=b"));
    }
}
