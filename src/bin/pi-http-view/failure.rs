//! Why a view could not be made.

/// The cause in one short line. The kind is the exit code.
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

    pub fn exit_code(&self) -> i32 {
        match self {
            Self::BadFilter(_) => 2,
            Self::NotJson(_) => 3,
            Self::Failed(_) => 4,
        }
    }

    pub fn cause(&self) -> &str {
        let (Self::BadFilter(cause) | Self::NotJson(cause) | Self::Failed(cause)) = self;
        cause
    }
}
