//! The core of `pi-http-native`. Data flows one way:
//! `binding` -> `execute` -> `request` -> `send` -> `transport` -> `response` -> `render`.

#![deny(unsafe_code)]

mod allocator;
pub mod binding;
mod call;
mod error;
mod execute;
mod fields;
mod frames;
mod helper_process;
mod paths;
mod policy;
mod render;
mod request;
mod response;
mod runtime;
#[cfg(test)]
mod seeded;
mod send;
mod settings;
mod transport;
mod wording;
