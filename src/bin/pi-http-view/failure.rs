//! Why a view could not be made.

/// The cause in one short line.
#[derive(Debug, PartialEq)]
pub enum Failure {
    BadFilter(String),
    NotJson(String),
    Failed(String),
}

impl Failure {
    pub fn too_deep() -> Self {
        Self::Failed(format!("the body is nested more than {} levels deep", crate::limits::NESTING))
    }

    pub fn too_long() -> Self {
        Self::Failed("its output passed 64 MiB".into())
    }

    /// Mirrored in `src/render/helper.rs`.
    pub fn verdict(&self) -> &'static str {
        match self {
            Self::BadFilter(_) => "badFilter",
            Self::NotJson(_) => "notJson",
            Self::Failed(_) => "failed",
        }
    }

    pub fn cause(&self) -> &str {
        let (Self::BadFilter(cause) | Self::NotJson(cause) | Self::Failed(cause)) = self;
        cause
    }
}
