//! Where a request may go, by which way, and what must not be seen. Nothing here touches the network.

pub mod addresses;
pub mod allowlist;
mod echo;
pub mod hosts;
pub mod mask;
mod no_proxy;
pub mod proxy;
pub mod reach;
pub mod secrets;
