//! The 17 parameters, each of the right type and within its range.

use std::time::Duration;

use indexmap::IndexMap;
use serde::de::IgnoredAny;

use super::body::Source;
use crate::error::{Code, Result};
use crate::fields::Fields;
use crate::settings::{Format, TextLimit};

/// The most of a response that is held in memory.
pub const MAX_BODY_BYTES: usize = 64 << 20;
const MAX_FILTER_BYTES: usize = 8 << 10;
const MAX_TIMEOUT_MS: u64 = i32::MAX as u64;

pub type StringMap = IndexMap<String, String>;

/// Parameters as they cross from JavaScript.
pub struct Input {
    /// JSON, with stand-ins for the values of `body` and `json`.
    pub params: String,
    /// The text of `body` or `json`, which is spared a round of escaping.
    pub payload: String,
}

pub struct Params {
    pub url: String,
    pub method: Option<String>,
    pub headers: StringMap,
    pub body: BodyParams,
    pub download: DownloadParams,
    pub timeout: Option<Duration>,
    pub insecure: bool,
    pub max_bytes: Option<usize>,
    pub format: Option<Format>,
    pub jq: Option<String>,
    pub retries: u32,
}

pub struct BodyParams {
    payload: String,
    text: bool,
    json: bool,
    form: Option<StringMap>,
    files: Option<StringMap>,
    file: Option<String>,
}

pub struct DownloadParams {
    pub path: Option<String>,
    pub overwrite: bool,
    pub sha256: Option<String>,
}

impl Params {
    pub fn parse(input: Input, text_limit: Option<TextLimit>) -> Result<Self> {
        const STRING: &str = "a string";
        const BOOLEAN: &str = "true or false";
        let most_bytes = text_limit.map_or(MAX_BODY_BYTES, |limit| limit.bytes);

        let mut fields = Fields::parse(&input.params, "the parameters", Code::InvalidParams)?;
        let url = fields.take("url", STRING)?;
        let mut params = Self {
            url: String::new(),
            method: fields.take("method", STRING)?,
            headers: fields.take_strings("headers")?.unwrap_or_default(),
            body: BodyParams {
                payload: input.payload,
                text: fields.take::<String>("body", "a string; json takes other values")?.is_some(),
                json: fields.take::<IgnoredAny>("json", "JSON")?.is_some(),
                form: fields.take_strings("form")?,
                files: fields.take_strings("files")?,
                file: fields.take("bodyFile", STRING)?,
            },
            download: DownloadParams {
                path: fields.take("downloadPath", STRING)?,
                overwrite: fields.take("overwrite", BOOLEAN)?.unwrap_or(false),
                sha256: fields
                    .take::<String>("sha256", STRING)?
                    .map(|digest| digest.trim().to_ascii_lowercase().replace("sha256:", "")),
            },
            timeout: fields.take_number("timeoutMs", 1..=MAX_TIMEOUT_MS)?.map(Duration::from_millis),
            insecure: fields.take("insecure", BOOLEAN)?.unwrap_or(false),
            max_bytes: fields.take_number("maxBytes", 1..=most_bytes as u64)?.map(|bytes| bytes as usize),
            format: fields.take("format", Format::EXPECTED)?,
            jq: fields.take("jq", STRING)?,
            retries: fields.take_number("retries", 0..=5)?.unwrap_or(0) as u32,
        };
        fields.finish()?;
        params.url = url.ok_or_else(|| Code::InvalidParams.because("url is required"))?;

        let is_digest = |text: &String| text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        if params.download.path.is_some() && !params.download.sha256.as_ref().is_none_or(is_digest) {
            return Err(Code::InvalidParams.because("sha256 must be 64 hex digits"));
        }
        if params.jq.as_ref().is_some_and(|filter| filter.len() > MAX_FILTER_BYTES) {
            return Err(Code::InvalidParams.because("the jq filter is longer than 8 KiB"));
        }
        Ok(params)
    }

    pub fn only_reads(&self) -> bool {
        let DownloadParams { path, overwrite, sha256 } = &self.download;
        self.method.as_ref().is_none_or(|method| method.eq_ignore_ascii_case("GET"))
            && self.body.given().is_empty()
            && (path, overwrite, sha256) == (&None, &false, &None)
    }
}

impl BodyParams {
    fn given(&self) -> Vec<&'static str> {
        let fields = [
            ("body", self.text),
            ("json", self.json),
            ("form", self.form.is_some()),
            ("files", self.files.is_some()),
            ("bodyFile", self.file.is_some()),
        ];
        fields.into_iter().filter_map(|(name, is_given)| is_given.then_some(name)).collect()
    }

    pub fn choose(self) -> Result<Option<Source>> {
        Ok(match self.given()[..] {
            [] => None,
            ["body"] => Some(Source::Text(self.payload)),
            ["json"] => Some(Source::Json(self.payload)),
            ["bodyFile"] => self.file.map(Source::File),
            ["form"] | ["files"] | ["form", "files"] => Some(Source::Form(self.form.unwrap_or_default(), self.files)),
            ref given => {
                let conflict = given.join(" and ");
                return Err(
                    Code::InvalidBody.because(format!("{conflict} conflict: give one body (form may go with files)"))
                );
            }
        })
    }
}
