//! The thread that waits for the disk, so that a recording and logs go on meanwhile. It writes
//! checkpoints, and syncs the recording.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use fskernel_core::Checkpoint;

use super::claim::target_of;
use super::draft::sync_folder_of;
use super::files::{Inputs, save_checkpoint};
use super::writer::write_checkpoint;

enum Job {
    Save(PathBuf, Arc<Checkpoint>),
    Sync(PathBuf, File),
}

pub struct Disk {
    jobs: SyncSender<Job>,
    thread: JoinHandle<Vec<String>>,
}

impl Disk {
    pub fn start(inputs: Inputs) -> io::Result<Self> {
        let (jobs, queue) = mpsc::sync_channel(1);
        let work = move || {
            let (mut last_checkpoint, mut syncing) = (Ok(()), Ok(()));
            for job in queue {
                match job {
                    Job::Save(path, checkpoint) => {
                        last_checkpoint = save(&path, &checkpoint, &inputs)
                            .inspect_err(|error| tracing::error!("{error}"));
                    }
                    Job::Sync(path, file) => syncing = syncing.and(sync(&path, &file)),
                }
            }
            [last_checkpoint, syncing].into_iter().filter_map(Result::err).collect()
        };
        Ok(Self { jobs, thread: thread::Builder::new().name("disk".into()).spawn(work)? })
    }

    /// Waits while another checkpoint waits.
    pub fn save(&self, path: PathBuf, checkpoint: Arc<Checkpoint>) {
        self.jobs.send(Job::Save(path, checkpoint)).ok();
    }

    /// Unless the disk is busy.
    pub fn sync_soon(&self, path: PathBuf, recording: File) {
        self.jobs.try_send(Job::Sync(path, recording)).ok();
    }

    /// Says what is not as it should be. A checkpoint that a later one has made up for is.
    pub fn finish(self) -> Vec<String> {
        drop(self.jobs);
        self.thread.join().unwrap_or_else(|_| vec!["the checkpoints' thread has failed.".into()])
    }
}

fn save(path: &Path, checkpoint: &Checkpoint, inputs: &Inputs) -> Result<(), String> {
    inputs.check_checkpoint(path)?;
    let target = target_of(path).ok();
    save_checkpoint(path, std::process::id(), |file| {
        write_checkpoint(checkpoint, target.as_deref(), BufWriter::new(file)).map(drop)
    })
}

fn sync(path: &Path, recording: &File) -> Result<(), String> {
    target_of(path).iter().for_each(|target| sync_folder_of(target));
    recording.sync_data().map_err(|error| recording_failure(path, &error))
}

pub fn recording_failure(path: &Path, error: &io::Error) -> String {
    format!("the recording {} could not be written to its end: {error}.", path.display())
}
