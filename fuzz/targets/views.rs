//! The JSON outline and HTML to Markdown, each on every input.

#![no_main]
#![allow(dead_code, reason = "only the views of these files are used")]

#[path = "../../src/bin/pi-http-view/clip.rs"]
mod clip;
#[path = "../../src/bin/pi-http-view/failure.rs"]
mod failure;
#[path = "../../src/bin/pi-http-view/json.rs"]
mod json;
#[path = "../../src/bin/pi-http-view/markdown/mod.rs"]
mod markdown;
#[path = "../../src/bin/pi-http-view/outline/mod.rs"]
mod outline;

/// The helper's own module would also bring its allocator.
mod limits {
    pub const NESTING: usize = 512;
    pub const OUTPUT_BYTES: usize = 64 << 20;
}

struct View {
    text: Vec<u8>,
    note: String,
}

const OUTLINE_BYTES: usize = 300;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let options = serde_json::from_value(serde_json::json!({ "maxBytes": OUTLINE_BYTES })).unwrap();
    match outline::view(text, &options) {
        Ok(view) => assert!(view.text.len() <= OUTLINE_BYTES && str::from_utf8(&view.text).is_ok()),
        Err(_) => assert!(serde_json::from_str::<serde_json::Value>(text).is_err(), "valid JSON has an outline"),
    }
    if let Ok(view) = markdown::view(text, &Default::default()) {
        assert!(str::from_utf8(&view.text).is_ok());
    }
});
