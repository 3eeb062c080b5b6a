//! How one body is presented.

use std::borrow::Cow;
use std::path::PathBuf;

use serde::Serialize;

use crate::wording::prefix;

const MAX_DATA_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Shown<'a> {
    pub text: Cow<'a, str>,
    pub body: BodyDetails,
    pub notes: Vec<String>,
    /// The media type, if the saved file is an image that a model can be shown.
    pub image: Option<&'static str>,
    /// `None` when the text serves a script as well.
    pub data: Option<Data>,
}

impl Shown<'_> {
    pub fn file(path: PathBuf, bytes: u64) -> Self {
        Self {
            body: BodyDetails { encoding: BodyEncoding::File, bytes, path: Some(path), ..Default::default() },
            ..Self::default()
        }
    }
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BodyDetails {
    pub encoding: BodyEncoding,
    pub bytes: u64,
    pub truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view_path: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub charset: Option<String>,
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(into = "&str")]
pub enum BodyEncoding {
    #[default]
    Text,
    Base64,
    File,
}

impl From<BodyEncoding> for &str {
    fn from(encoding: BodyEncoding) -> Self {
        match encoding {
            BodyEncoding::Text => "utf-8",
            BodyEncoding::Base64 => "base64",
            BodyEncoding::File => "file",
        }
    }
}

/// What a script gets in place of the text.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Data {
    body: String,
    pub truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter_error: Option<String>,
}

impl Data {
    pub fn new(whole: &str, is_partial: bool) -> Self {
        let body = prefix(whole, MAX_DATA_BYTES);
        Self { body: body.into(), truncated: is_partial || body.len() < whole.len(), filter_error: None }
    }
}
