//! What a process prints, line by line.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use fuss_text::printable_line;
use parking_lot::Mutex;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio::process::Child;
use tokio::task::JoinHandle;

const MOST_LINE_BYTES: u64 = 4096;
const MOST_LINES_KEPT: usize = 5;
/// A process that it has started may keep the pipes open.
const PATIENCE: Duration = Duration::from_millis(200);

/// Takes a line, and says how long the next is to wait.
pub type Show = Arc<dyn Fn(&str) -> Duration + Send + Sync>;

#[derive(Default)]
pub struct Printed {
    last_lines: Arc<Mutex<VecDeque<String>>>,
    readers: Vec<JoinHandle<()>>,
}

impl Printed {
    /// Takes those of the child's outputs that are pipes.
    pub fn of(child: &mut Child, show: &Show) -> Self {
        let mut printed = Self::default();
        child.stdout.take().into_iter().for_each(|pipe| printed.follow(pipe, show));
        child.stderr.take().into_iter().for_each(|pipe| printed.follow(pipe, show));
        printed
    }

    fn follow(&mut self, pipe: impl AsyncRead + Unpin + Send + 'static, show: &Show) {
        let (show, last_lines) = (Arc::clone(show), Arc::clone(&self.last_lines));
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
                if line.is_empty() {
                    continue;
                }
                let pause = show(&line);
                keep(&mut last_lines.lock(), line);
                if !pause.is_zero() {
                    tokio::time::sleep(pause).await;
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

fn keep(last_lines: &mut VecDeque<String>, line: String) {
    last_lines.drain(..(last_lines.len() + 1).saturating_sub(MOST_LINES_KEPT));
    last_lines.push_back(line);
}
