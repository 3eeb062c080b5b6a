//! Starts the view helper, and keeps one waiting between views: a start takes longer than most views do.

use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use crate::runtime::{Alarm, lock};

const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// Dropping it ends the process, and waits for that. So does the host's own end, which closes the pipes.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Pipes {
    pub orders: ChildStdin,
    pub answers: BufReader<ChildStdout>,
}

struct Waiting {
    program: PathBuf,
    process: Process,
    pipes: Pipes,
    _dismissal: Alarm,
}

static WAITING: Mutex<Option<Waiting>> = Mutex::new(None);

/// The waiting helper, or a new one. Blocks.
pub fn hire(program: &Path) -> io::Result<(Process, Pipes)> {
    let waiting = lock(&WAITING).take();
    if let Some(mut waiting) = waiting
        && waiting.program == program
        && matches!(waiting.process.0.try_wait(), Ok(None))
    {
        return Ok((waiting.process, waiting.pipes));
    }
    let mut command = Command::new(program);
    command.env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    let mut child = command.spawn()?;
    let (orders, answers) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    Ok((Process(child), Pipes { orders, answers: BufReader::new(answers) }))
}

/// Blocks.
pub fn keep(program: &Path, process: Process, pipes: Pipes) {
    // There a child also inherits the pipes of any process that the host is starting, and would hold them open.
    if cfg!(windows) {
        return;
    }
    let waiting = Waiting { program: program.into(), process, pipes, _dismissal: Alarm::after(LONGEST_WAIT, dismiss) };
    let _surplus = lock(&WAITING).replace(waiting);
}

/// Blocks.
pub fn dismiss() {
    let _dismissed = lock(&WAITING).take();
}
