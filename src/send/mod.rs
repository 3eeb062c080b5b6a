//! The loop of one request: attempts, and within each the hops of its redirects.

mod cookies;
mod gate;
mod pace;
mod redirect;
mod retry;
mod situation;

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use http::StatusCode;
use tokio::time::sleep;

use self::gate::Gate;
use self::redirect::Chain;
use self::retry::{Retries, Verdict};
use crate::call::{Call, Limit};
use crate::error::{Code, Error, Result};
use crate::policy::proxy::without_credentials;
use crate::request::{Request, Showing, headers};
use crate::response::download::Download;
use crate::response::read::Reader;
use crate::response::{Content, Reply};
use crate::transport::trace::Trace;
use crate::transport::wire::{Head, Wire};
use crate::transport::{self, Route, Via};

pub async fn fetch(call: &Arc<Call>, request: Request, showing: &Showing) -> Result<Reply> {
    let Request { first, insecure, limit, retries, download, notes } = request;
    let gate = Gate::new(call, insecure).map_err(Error::unsent)?;
    let download = match download {
        Some(download) => {
            Some(Box::new(call.unless_aborted(Download::prepare(call, download)).await.map_err(Error::unsent)?))
        }
        None => None,
    };
    let retries = Retries::new(retries, &call.settings.config);
    let mut journey = Journey {
        call,
        showing,
        gate,
        chain: Chain::new(first),
        retries,
        download,
        reader: None,
        trace: Arc::default(),
        route: None,
        notes,
    };
    match journey.complete(limit).await {
        Ok((head, content)) => Ok(journey.into_reply(head, content)),
        Err(error) => Err(journey.explain(error)),
    }
}

/// What outlasts an attempt, which its deadline or an abort may end at any await.
struct Journey<'a> {
    call: &'a Arc<Call>,
    showing: &'a Showing,
    gate: Gate<'a>,
    chain: Chain,
    retries: Retries,
    download: Option<Box<Download>>,
    reader: Option<Reader>,
    /// Of the latest request.
    trace: Arc<Trace>,
    /// Of the latest request, if it used TLS.
    route: Option<Route>,
    notes: Vec<String>,
}

enum Outcome {
    Read,
    Downloaded,
    TryAgain(Duration),
}

impl Journey<'_> {
    async fn complete(&mut self, limit: Limit) -> Result<(Head, Content)> {
        let call = self.call;
        loop {
            self.reader = None;
            // Pinned here, or each wrapper would hold its own copy of this large future.
            let outcome = call.unless_aborted(call.clock.within(limit, pin!(self.attempt()))).await;
            let delay = match outcome {
                Ok(Outcome::TryAgain(delay)) => delay,
                Ok(Outcome::Downloaded) => {
                    let download = self.download.take().expect("a download was received");
                    return Box::pin(download.commit(&mut self.notes)).await;
                }
                Ok(Outcome::Read) => break,
                Err(error) if error.code == Code::Timeout && self.reader.as_ref().is_some_and(Reader::is_stream) => {
                    break;
                }
                Err(error) => {
                    // An HTTP/2 connection that has gone silent would stay in the pool, and time out every later call.
                    if let Some(route) = self.route.take().filter(|_| error.code == Code::Timeout) {
                        transport::distrust_pool(&route);
                    }
                    let may_have_arrived = self.trace.facts().may_have_arrived();
                    self.retries.after_failure(error, &self.chain.hop, may_have_arrived)?
                }
            };
            call.unless_aborted(async {
                sleep(delay).await;
                Ok(())
            })
            .await?;
            self.retries.attempts += 1;
        }
        let (head, content) = self.reader.take().expect("a body was read").finish(&mut self.notes);
        if self.download.is_some() {
            let why = if head.status == StatusCode::PARTIAL_CONTENT {
                "is a part that was not asked for"
            } else {
                "is no file"
            };
            self.notes.push(format!("nothing was saved to downloadPath: HTTP {} {why}", head.status.as_u16()));
        }
        Ok((head, content))
    }

    async fn attempt(&mut self) -> Result<Outcome> {
        loop {
            let (head, wire) = self.send_hop().await?;
            if self.chain.follow(&head, self.call.settings.config.max_redirects, &mut self.notes)? {
                wire.discard().await;
                continue;
            }
            match self.retries.after_status(&head, &self.chain.hop) {
                Verdict::Wait(delay) => {
                    wire.discard().await;
                    return Ok(Outcome::TryAgain(delay));
                }
                Verdict::Stop(note) => self.notes.extend(note),
            }
            if let Some(download) = &mut self.download {
                if download.gives_up_resuming(&head, &self.chain.hop) {
                    continue;
                }
                if download.saves(&head, &self.chain.hop) {
                    return download
                        .receive(head, wire, &self.chain.hop, &self.trace)
                        .await
                        .map(|()| Outcome::Downloaded);
                }
            }
            let reader = Reader::new(head, self.showing, self.call.settings.mask.lookahead());
            return self.reader.insert(reader).read(wire).await.map(|()| Outcome::Read);
        }
    }

    async fn send_hop(&mut self) -> Result<(Head, Wire)> {
        self.trace = Arc::default();
        let route = self.gate.admit(&self.chain, &mut self.notes).await?;
        self.route = route.tls.is_some().then(|| route.clone());
        pace::wait_for_turn(self.call, &self.chain.hop.url).await;
        let mut outcome = self.exchange(&route).await;
        if outcome.is_err() && retry::is_pool_fault(&self.trace.facts(), &self.chain.hop) {
            transport::distrust_pool(&route);
            self.trace = Arc::default();
            outcome = self.exchange(&route).await;
        }
        outcome.inspect(|(head, _)| self.gate.note_answer(&route, &self.chain.hop.url, head))
    }

    async fn exchange(&self, route: &Route) -> Result<(Head, Wire)> {
        let hop = &self.chain.hop;
        let mut headers = headers::with_defaults(hop, self.download.is_some());
        self.chain.cookies.add_to(&mut headers, &hop.url);
        if let Some(download) = &self.download {
            download.ask_for_the_rest(&mut headers, hop);
        }
        if let Via::Proxy(url) = &route.via {
            self.trace.facts().proxy = Some(without_credentials(url));
        }
        transport::exchange(self.call, route, hop, headers, &self.trace).await
    }

    fn into_reply(mut self, head: Head, content: Content) -> Reply {
        let attempts = self.retries.attempts;
        if let Some(failure) = &self.retries.last_failure {
            self.notes.push(format!("{attempts} attempts; the last failure: {failure}"));
        }
        Reply { head, url: self.chain.hop.url, content, redirects: self.chain.redirects, attempts, notes: self.notes }
    }

    fn explain(&self, error: Error) -> Error {
        situation::describe(error, &self.chain, &self.trace.facts(), self.retries.attempts, &self.call.settings.mask)
    }
}
