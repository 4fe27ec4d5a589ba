//! What an FMU's process prints. It knows nothing of the run, so each line gets its name and the time.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use fskernel::Hub;
use fuss_text::printable_line;
use humantime::format_duration;
use parking_lot::Mutex;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio::process::Child;
use tokio::task::JoinHandle;

const MOST_LINE_BYTES: u64 = 4096;
const MOST_LINES_KEPT: usize = 5;
/// A process that it has started may keep the pipes open.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Printed {
    last_lines: Arc<Mutex<VecDeque<String>>>,
    readers: Vec<JoinHandle<()>>,
}

impl Printed {
    /// Takes those of the child's outputs that are pipes.
    pub fn of(child: &mut Child, module: &str, hub: &Arc<Hub>) -> Self {
        let mut printed = Self::default();
        child.stdout.take().into_iter().for_each(|pipe| printed.follow(pipe, module, hub));
        child.stderr.take().into_iter().for_each(|pipe| printed.follow(pipe, module, hub));
        printed
    }

    fn follow(
        &mut self,
        pipe: impl AsyncRead + Unpin + Send + 'static,
        module: &str,
        hub: &Arc<Hub>,
    ) {
        let (module, hub, last_lines) =
            (module.to_owned(), Arc::clone(hub), Arc::clone(&self.last_lines));
        self.readers.push(tokio::spawn(async move {
            let (mut pipe, mut bytes) = (BufReader::new(pipe), Vec::new());
            while (&mut pipe)
                .take(MOST_LINE_BYTES)
                .read_until(b'\n', &mut bytes)
                .await
                .is_ok_and(|count| count > 0)
            {
                let line = printable_line(String::from_utf8_lossy(&bytes).trim_end()).to_string();
                bytes.clear();
                if !line.is_empty() {
                    tracing::info!(
                        module,
                        "module `{module}` at time {}: {line}",
                        format_duration(hub.look(|it| it.progress().1))
                    );
                    let mut last_lines = last_lines.lock();
                    let excess = (last_lines.len() + 1).saturating_sub(MOST_LINES_KEPT);
                    last_lines.drain(..excess);
                    last_lines.push_back(line);
                }
            }
        }));
    }

    /// Once the process has ended.
    pub async fn last_lines(self) -> Vec<String> {
        for reader in self.readers {
            tokio::time::timeout(PATIENCE, reader).await.ok();
        }
        self.last_lines.lock().drain(..).collect()
    }
}
