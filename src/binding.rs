//! The only file that knows napi. Calls go in as strings, and events come back through one callback.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use napi::bindgen_prelude::{Either, FnArgs, Function, Latin1String, Utf16String};
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi::{Env, Status};
use napi_derive::napi;
use serde::Serialize;
use tokio::sync::oneshot;

use crate::call::{Approval, Call, Caller, Progress, Question};
use crate::error::Error;
use crate::execute::execute;
use crate::request::Input;
use crate::response::saved;
use crate::runtime::{self, lock};
use crate::settings::Settings;
use crate::{helper_process, paths};

/// Text in a form that the engine only has to copy. Decoding UTF-8 would cost the JavaScript thread far more.
type JsText = Either<Latin1String, Utf16String>;
/// The call's id, the kind of event, its text, and its JSON.
type Event = FnArgs<(u32, u32, JsText, JsText)>;
type Listener<const WEAK: bool> = ThreadsafeFunction<Event, (), Event, Status, false, WEAK>;

/// Mirrored in `lib/core.cjs`.
#[derive(Clone, Copy)]
enum Kind {
    Done,
    Failed,
    Progress,
    Question,
}

fn js_text(text: String) -> JsText {
    if text.is_ascii() {
        return Either::A(text.into());
    }
    let mut units = vec![0; text.len()];
    let length = encoding_rs::mem::convert_str_to_utf16(&text, &mut units);
    units.truncate(length);
    Either::B(units.into())
}

impl From<Error> for napi::Error {
    fn from(error: Error) -> Self {
        Self::from_reason(error.to_string())
    }
}

struct Running {
    call: Arc<Call>,
    answer: Option<oneshot::Sender<Approval>>,
}

/// The calls of one JavaScript thread.
struct Switchboard {
    listener: Listener<true>,
    calls: Mutex<HashMap<u32, Running>>,
}

static SWITCHBOARDS: Mutex<Vec<Arc<Switchboard>>> = Mutex::new(Vec::new());

impl Switchboard {
    fn emit(&self, id: u32, kind: Kind, text: JsText, json: JsText) {
        self.listener.call((id, kind as u32, text, json).into(), ThreadsafeFunctionCallMode::NonBlocking);
    }

    async fn run(self: Arc<Self>, id: u32, call: Arc<Call>, input: Input) {
        let (kind, text, json) = match execute(&call, input).await {
            Ok(output) => (Kind::Done, output.text, output.report),
            Err(error) => (Kind::Failed, error.to_string(), String::new()),
        };
        let (text, json) = runtime::sized(text.len() + json.len(), || (js_text(text), js_text(json))).await;
        self.emit(id, kind, text, json);
        lock(&self.calls).remove(&id);
    }

    /// Ends the calls of the threads that `is_ending` picks, and removes their files before it returns.
    fn close(is_ending: impl Fn(&Arc<Self>) -> bool) {
        let mut switchboards = lock(&SWITCHBOARDS);
        for switchboard in switchboards.extract_if(.., |switchboard| is_ending(switchboard)) {
            let calls: Vec<_> = lock(&switchboard.calls).drain().collect();
            for (_, Running { call, .. }) in calls {
                call.cancel.cancel();
                call.litter.sweep();
            }
        }
        if switchboards.is_empty() {
            saved::remove_all();
            helper_process::dismiss();
        }
    }
}

struct JsCaller {
    switchboard: Arc<Switchboard>,
    id: u32,
    wants_progress: bool,
}

impl JsCaller {
    fn emit(&self, kind: Kind, value: &impl Serialize) {
        self.switchboard.emit(
            self.id,
            kind,
            js_text(String::new()),
            js_text(serde_json::to_string(value).unwrap_or_default()),
        );
    }
}

impl Caller for JsCaller {
    fn report(&self, progress: Progress) {
        if self.wants_progress {
            self.emit(Kind::Progress, &progress);
        }
    }

    fn ask(&self, question: Question) -> oneshot::Receiver<Approval> {
        let (answer, receiver) = oneshot::channel();
        if let Some(running) = lock(&self.switchboard.calls).get_mut(&self.id) {
            running.answer = Some(answer);
        }
        self.emit(Kind::Question, &question);
        receiver
    }
}

#[napi]
pub struct Core {
    switchboard: Arc<Switchboard>,
    /// Never called. It keeps the event loop alive while calls run, which the shared listener cannot be changed to do.
    anchor: Listener<false>,
    settings: Option<Arc<Settings>>,
}

#[napi]
impl Core {
    #[napi(constructor)]
    pub fn new(env: Env, listener: Function<Event, ()>) -> napi::Result<Self> {
        let anchor = listener.build_threadsafe_function().callee_handled().build()?;
        let listener = listener.build_threadsafe_function().callee_handled().weak().build()?;
        let switchboard = Arc::new(Switchboard { listener, calls: Mutex::default() });
        lock(&SWITCHBOARDS).push(switchboard.clone());
        env.add_env_cleanup_hook(switchboard.clone(), |ours| Switchboard::close(|other| Arc::ptr_eq(other, &ours)))?;
        let mut core = Self { switchboard, anchor, settings: None };
        core.keep_alive(env, false)?;
        Ok(core)
    }

    /// Sets what the calls that follow run with.
    #[napi(catch_unwind)]
    pub fn configure(&mut self, context: String) -> napi::Result<()> {
        self.settings = Some(Arc::new(Settings::parse(&context)?));
        Ok(())
    }

    #[napi(catch_unwind)]
    pub fn start(&self, id: u32, params: String, payload: String, wants_progress: bool) -> napi::Result<()> {
        let switchboard = self.switchboard.clone();
        let caller = JsCaller { switchboard: switchboard.clone(), id, wants_progress };
        let call = Arc::new(Call::new(self.settings()?.clone(), Box::new(caller)));
        lock(&switchboard.calls).insert(id, Running { call: call.clone(), answer: None });
        let submitted = runtime::submit(move || switchboard.run(id, call, Input { params, payload }));
        Ok(submitted.inspect_err(|_| _ = lock(&self.switchboard.calls).remove(&id))?)
    }

    #[napi]
    pub fn cancel(&self, id: u32) {
        if let Some(running) = lock(&self.switchboard.calls).get(&id) {
            running.call.cancel.cancel();
        }
    }

    #[napi]
    pub fn answer(&self, id: u32, answer: String) {
        let approval = match answer.as_str() {
            "once" => Approval::Once,
            "always" => Approval::Always,
            _ => Approval::No,
        };
        if let Some(sender) = lock(&self.switchboard.calls).get_mut(&id).and_then(|running| running.answer.take()) {
            _ = sender.send(approval);
        }
    }

    #[napi]
    #[allow(deprecated, reason = "napi offers no other way to hold or release the event loop")]
    pub fn keep_alive(&mut self, env: Env, is_needed: bool) -> napi::Result<()> {
        if is_needed { self.anchor.refer(&env) } else { self.anchor.unref(&env) }
    }

    /// For `process.exit()`, which runs no clean-up hook. On the main thread it ends the workers too.
    #[napi]
    pub fn exit(&self, is_main_thread: bool) {
        Switchboard::close(|other| is_main_thread || Arc::ptr_eq(other, &self.switchboard));
    }

    #[napi(catch_unwind)]
    pub fn describe_settings(&self) -> napi::Result<String> {
        Ok(self.settings()?.describe()?)
    }

    fn settings(&self) -> napi::Result<&Arc<Settings>> {
        self.settings.as_ref().ok_or_else(|| napi::Error::from_reason("the core has not been configured"))
    }
}

#[napi]
pub fn version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}

#[napi]
pub fn resolve_path(path: String, cwd: String) -> String {
    paths::resolve(&path, Path::new(&cwd)).to_string_lossy().into()
}
