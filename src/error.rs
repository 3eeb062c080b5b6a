//! What a call can fail with.

use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// An unknown parameter, a wrong type, or a value out of range.
    InvalidParams,
    /// Body parameters conflict.
    InvalidBody,
    /// Download parameters conflict.
    InvalidDownload,
    /// A setting, or a file that one names, is unreadable or invalid.
    Config,
    /// A guard refused the destination.
    Blocked,
    /// A file to upload cannot be read, or changed size.
    File,
    /// The download's target exists, cannot be written, or fails its checksum.
    Download,
    /// A bad URL, method or header, or a network, TLS or protocol failure.
    Request,
    Timeout,
    Aborted,
}

impl Code {
    pub fn because(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into(), transient: false }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::InvalidParams => "HTTP_INVALID_PARAMS",
            Self::InvalidBody => "HTTP_INVALID_BODY",
            Self::InvalidDownload => "HTTP_INVALID_DOWNLOAD",
            Self::Config => "HTTP_CONFIG_ERROR",
            Self::Blocked => "HTTP_BLOCKED",
            Self::File => "HTTP_FILE_ERROR",
            Self::Download => "HTTP_DOWNLOAD_FAILED",
            Self::Request => "HTTP_REQUEST_FAILED",
            Self::Timeout => "HTTP_TIMEOUT",
            Self::Aborted => "HTTP_ABORTED",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Error {
    pub code: Code,
    pub message: String,
    /// Another attempt could end differently.
    pub transient: bool,
}

impl Error {
    pub fn aborted() -> Self {
        Code::Aborted.because("the call was aborted")
    }

    pub fn transient(self) -> Self {
        Self { transient: true, ..self }
    }

    pub fn unsent(self) -> Self {
        self.and("Nothing was sent")
    }

    /// Adds a sentence.
    pub fn and(mut self, sentence: impl AsRef<str>) -> Self {
        self.message = format!("{}. {}", self.message, sentence.as_ref());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code.name(), self.message)
    }
}

impl std::error::Error for Error {}
