//! Whether to send a request again, and when.

use std::time::{Duration, SystemTime};

use http::header::RETRY_AFTER;
use http::{Method, StatusCode};

use crate::error::{Error, Result};
use crate::request::Hop;
use crate::settings::{Backoff, Config};
use crate::transport::trace::Facts;
use crate::transport::wire::Head;

const LONGEST_BACKOFF: Duration = Duration::from_secs(10);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(60);
const NOT_REPEATED: &str = "without an Idempotency-Key header it could be applied twice";

pub struct Retries {
    pub attempts: u32,
    pub last_failure: Option<String>,
    allowed: u32,
    first_delay: Duration,
    backoff: Backoff,
}

pub enum Verdict {
    Wait(Duration),
    /// With the reason, if a retry might have been expected.
    Stop(Option<String>),
}

impl Retries {
    pub fn new(allowed: u32, config: &Config) -> Self {
        Self {
            attempts: 1,
            last_failure: None,
            allowed,
            first_delay: config.retry_delay,
            backoff: config.retry_backoff,
        }
    }

    pub fn after_status(&mut self, head: &Head, hop: &Hop) -> Verdict {
        if self.attempts > self.allowed || !matches!(head.status.as_u16(), 408 | 425 | 429 | 500 | 502..=504) {
            return Verdict::Stop(None);
        }
        if head.status != StatusCode::TOO_MANY_REQUESTS && !is_repeatable(hop) {
            return Verdict::Stop(Some(format!("the {} was not retried: {NOT_REPEATED}", hop.method)));
        }
        let asked = head.text(RETRY_AFTER).and_then(|value| retry_after(value, SystemTime::now()));
        if let Some(wait) = asked.filter(|wait| *wait > LONGEST_RETRY_AFTER) {
            return Verdict::Stop(Some(format!(
                "not retried: Retry-After asks for {} s, more than 60",
                wait.as_secs()
            )));
        }
        self.last_failure = Some(format!("HTTP {}", head.status.as_u16()));
        Verdict::Wait(asked.unwrap_or_else(|| self.delay()))
    }

    /// The wait before the next attempt, or the error back.
    pub fn after_failure(&mut self, error: Error, hop: &Hop, may_have_arrived: bool) -> Result<Duration> {
        if self.attempts > self.allowed || !error.transient {
            return Err(error);
        }
        if may_have_arrived && !is_repeatable(hop) {
            return Err(error.and(format!("It was not retried: {NOT_REPEATED}")));
        }
        self.last_failure = Some(error.to_string());
        Ok(self.delay())
    }

    fn delay(&self) -> Duration {
        match self.backoff {
            Backoff::Fixed => self.first_delay,
            Backoff::Exponential => (self.first_delay * (1 << (self.attempts - 1))).min(LONGEST_BACKOFF),
        }
    }
}

/// The failure was the connection's, and no harm can come of using a new one at once, even without `retries`.
pub fn is_pool_fault(facts: &Facts, hop: &Hop) -> bool {
    facts.declined || (facts.dropped && !facts.dialed && (is_idempotent(&hop.method) || !facts.may_have_arrived()))
}

fn is_idempotent(method: &Method) -> bool {
    matches!(*method, Method::GET | Method::HEAD | Method::OPTIONS | Method::PUT | Method::DELETE)
}

fn is_repeatable(hop: &Hop) -> bool {
    is_idempotent(&hop.method) || hop.headers.get("idempotency-key").is_some_and(|key| !key.is_empty())
}

fn retry_after(value: &str, now: SystemTime) -> Option<Duration> {
    if !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(Duration::from_secs(value.parse().unwrap_or(u64::MAX)));
    }
    Some(httpdate::parse_http_date(value).ok()?.duration_since(now).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = httpdate::parse_http_date("Mon, 04 Jan 2027 10:00:00 GMT").unwrap();
        let seconds = |value| retry_after(value, now).map(|wait| wait.as_secs());
        assert_eq!(seconds("7"), Some(7));
        assert_eq!(seconds("99999999999999999999999"), Some(u64::MAX));
        assert_eq!(seconds("Mon, 04 Jan 2027 10:00:30 GMT"), Some(30));
        assert_eq!(seconds("Mon, 04 Jan 2027 09:00:00 GMT"), Some(0));
        assert_eq!([seconds("-1"), seconds("soon"), seconds("")], [None; 3]);
    }

    #[test]
    fn the_backoff_doubles_up_to_its_cap() {
        let first_delay = Duration::from_secs(3);
        let delay = |attempts, backoff| {
            Retries { attempts, last_failure: None, allowed: 5, first_delay, backoff }.delay().as_secs()
        };
        assert_eq!([1, 2, 3].map(|attempts| delay(attempts, Backoff::Exponential)), [3, 6, 10]);
        assert_eq!(delay(3, Backoff::Fixed), 3);
    }
}
