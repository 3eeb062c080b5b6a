//! A request body of known length that can be sent any number of times.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use http::header::CONTENT_TYPE;
use http::{HeaderMap, HeaderValue};
use url::form_urlencoded;

use super::multipart::{self, FileField};
use super::params::StringMap;
use crate::error::{Code, Error, Result};
use crate::runtime::{self, lock};
use crate::settings::Settings;

const MAX_INLINE_BYTES: usize = 256 << 20;

pub enum Source {
    Text(String),
    Json(String),
    /// Text fields, and file fields if `files` was given.
    Form(StringMap, Option<StringMap>),
    File(String),
}

impl Source {
    fn texts(&self) -> Vec<&String> {
        match self {
            Self::Text(text) | Self::Json(text) => vec![text],
            Self::Form(fields, _) => fields.iter().flat_map(|(name, value)| [name, value]).collect(),
            Self::File(_) => Vec::new(),
        }
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.texts().iter().any(|text| text.contains(word))
    }
}

#[derive(Clone)]
pub enum Part {
    Bytes(Bytes),
    File(Arc<Upload>),
}

impl Part {
    pub fn length(&self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::File(upload) => upload.length,
        }
    }
}

pub struct Body {
    pub parts: Vec<Part>,
    pub length: u64,
}

impl Body {
    /// Opens any files, and settles the Content-Type in `headers`.
    pub async fn open(source: Source, headers: &mut HeaderMap, settings: &Settings) -> Result<Self> {
        let size: usize = source.texts().iter().map(|text| text.len()).sum();
        if size > MAX_INLINE_BYTES {
            return Err(Code::InvalidParams.because("the body is larger than 256 MiB; send it with bodyFile"));
        }
        let declared = headers.get(CONTENT_TYPE);
        let inline = |text: String, default_type| (vec![Part::Bytes(text.into())], default_type);
        let (parts, default_type) = match source {
            Source::Text(text) => inline(text, "text/plain;charset=UTF-8"),
            Source::Json(text) => inline(text, "application/json"),
            Source::Form(fields, None) if !declared.is_some_and(multipart::is_declared_by) => {
                let encode = move || form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
                inline(runtime::sized(size, encode).await, "application/x-www-form-urlencoded;charset=UTF-8")
            }
            Source::Form(fields, files) => {
                let boundary = multipart::boundary();
                headers.insert(CONTENT_TYPE, multipart::content_type(declared, &boundary)?);
                let files: Vec<_> =
                    files.into_iter().flatten().map(|(name, path)| (name, settings.resolve(&path))).collect();
                return runtime::blocking(move || Self::multipart(&fields, &files, &boundary)).await;
            }
            Source::File(path) => {
                let path = settings.resolve(&path);
                let upload = runtime::blocking(|| Upload::open(path)).await?;
                let media_type = upload.media_type();
                (vec![Part::File(Arc::new(upload))], media_type)
            }
        };
        headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static(default_type));
        Ok(Self::of(parts))
    }

    fn multipart(fields: &StringMap, files: &[(String, PathBuf)], boundary: &str) -> Result<Self> {
        let uploads: Vec<Upload> = files.iter().map(|(_, path)| Upload::open(path.clone())).collect::<Result<_>>()?;
        let described = files.iter().zip(&uploads).map(|((name, path), upload)| FileField {
            name,
            file_name: path.file_name().unwrap_or_default().to_string_lossy().into(),
            media_type: upload.media_type(),
        });
        let texts = multipart::frame(fields, described, boundary);
        let mut contents = uploads.into_iter().map(|upload| Part::File(Arc::new(upload)));
        Ok(Self::of(
            texts.into_iter().flat_map(|text| [Part::Bytes(text.into())].into_iter().chain(contents.next())).collect(),
        ))
    }

    fn of(parts: Vec<Part>) -> Self {
        Self { length: parts.iter().map(Part::length).sum(), parts }
    }

    pub fn has_files(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::File(_)))
    }
}

/// A file held open, so that every hop and attempt sends the same one.
pub struct Upload {
    path: PathBuf,
    pub length: u64,
    file: Mutex<File>,
}

impl Upload {
    fn open(path: PathBuf) -> Result<Self> {
        let open = || {
            // Opening a pipe would wait for ever, and a device has no length.
            if !fs::metadata(&path)?.is_file() {
                return Err(io::Error::other("it is not a regular file"));
            }
            let mut file = File::open(&path)?;
            let length = file.metadata()?.len();
            if length == 0 && file.read(&mut [0])? > 0 {
                return Err(io::Error::other("it has content but reports no size; copy it first"));
            }
            Ok((length, Mutex::new(file)))
        };
        let (length, file) = open().map_err(|error| unreadable(&path, error))?;
        Ok(Self { path, length, file })
    }

    fn media_type(&self) -> &'static str {
        let extension = self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            // To a coding agent these are TypeScript, not video.
            "ts" | "mts" | "cts" | "tsx" => "text/plain",
            other => mime_guess::from_ext(other).first_raw().unwrap_or("application/octet-stream"),
        }
    }

    /// Up to `most` bytes from `offset`. A changed file fails before its last bytes, so no server takes it as whole.
    pub fn read(&self, offset: u64, most: u64) -> Result<Bytes> {
        let wanted = most.min(self.length - offset);
        let read = || {
            let mut file = lock(&self.file);
            let mut block = Vec::with_capacity(wanted as usize);
            file.seek(SeekFrom::Start(offset))?;
            file.by_ref().take(wanted).read_to_end(&mut block)?;
            if block.len() as u64 != wanted || (offset + wanted == self.length && file.metadata()?.len() != self.length)
            {
                return Err(io::Error::other("it changed size while it was being sent"));
            }
            Ok(block.into())
        };
        read().map_err(|error| unreadable(&self.path, error))
    }
}

fn unreadable(path: &Path, cause: impl Display) -> Error {
    Code::File.because(format!("cannot upload {}: {cause}", path.display()))
}
