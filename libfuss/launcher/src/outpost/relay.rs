//! What this host's modules take for their kernel. It passes their messages along the link.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::{io, mem};

use fskernel::{Hub, Mailbox, Reception};
use fuss_proto::kernel::status::Transport;
use fuss_proto::kernel::{Declaration, InputFile, Uploads, from_module, to_module};
use parking_lot::Mutex;
use prost::Message;
use uuid::Uuid;

use crate::link::{Brief, FileHash, Link, Note, Parcel, Recipe, Shelf};

/// Of uploads that wait for the link.
const MOST_UNSENT_BYTES: usize = 256 << 20;
/// About what one takes in memory beside its content.
const BYTES_PER_UPLOAD: usize = 256;

pub struct Relay {
    link: Link,
    shelf: Arc<Mutex<Shelf>>,
    lines: Mutex<HashMap<u64, Line>>,
    lines_opened: AtomicU64,
    unsent: Arc<AtomicUsize>,
    /// With the scenario's folder here.
    brief: OnceLock<(PathBuf, Brief)>,
}

struct Line {
    mailbox: Mailbox,
    module: String,
}

impl Relay {
    pub fn new(link: Link) -> Self {
        let (shelf, lines, lines_opened, unsent, brief) = Default::default();
        Self { link, shelf, lines, lines_opened, unsent, brief }
    }

    pub fn brief(&self, folder: PathBuf, brief: Brief) {
        self.brief.get_or_init(|| (folder, brief));
    }

    pub fn deliver(&self, parcel: Parcel) -> io::Result<()> {
        let line = parcel.line;
        let Some(mut message) = self.shelf.lock().unpack(parcel)? else { return Ok(()) };
        if let (to_module::Kind::Registered(it), Some((folder, _))) =
            (&mut message, self.brief.get())
            && !it.folder.is_empty()
        {
            it.folder = folder.to_string_lossy().into();
        }
        self.hand_to(line, message);
        Ok(())
    }

    /// A module may hash its files in any way, so the launcher gets hashes that it can compare with its own.
    /// Paths into the scenario's folder become the launcher's, so that they are the same from every host.
    fn report_inputs(&self, line: u64, declaration: &mut Declaration) -> Option<()> {
        let (folder, brief) = self.brief.get()?;
        let module = self.lines.lock().get(&line)?.module.clone();
        let is_command = matches!(brief.modules.get(&module)?, Recipe::Command(_));
        let (start, mut files) = (if is_command { folder } else { Path::new("") }, Vec::new());
        for InputFile { path, .. } in &mut declaration.input_files {
            if brief.files.iter().all(|checked| checked.path != *path) {
                let FileHash { hash, .. } = FileHash::of(start, path);
                if let Ok(inside) = Path::new(path).strip_prefix(folder) {
                    *path = Path::new(&brief.folder).join(inside).to_string_lossy().into();
                }
                files.push(FileHash { path: path.clone(), hash });
            }
        }
        (!files.is_empty()).then(|| self.link.tell(Note::Inputs { module, files }))
    }

    /// Calls and answers keep each other in step, but nothing else slows uploads down.
    fn upload(&self, line: u64, uploads: Uploads) {
        let (bytes, unsent) = (uploads.encoded_len() + BYTES_PER_UPLOAD, Arc::clone(&self.unsent));
        if unsent.load(Ordering::Relaxed) > MOST_UNSENT_BYTES {
            let refusal = "it uploads more than the link to its host carries".into();
            return self.hand_to(line, to_module::Kind::UploadRefused(refusal));
        }
        unsent.fetch_add(bytes, Ordering::Relaxed);
        let shelf = Arc::clone(&self.shelf);
        self.link.post(move || {
            unsent.fetch_sub(bytes, Ordering::Relaxed);
            shelf.lock().pack(line, from_module::Kind::Uploads(uploads))
        });
    }

    fn hand_to(&self, line: u64, message: to_module::Kind) {
        if let Some(line) = self.lines.lock().get(&line) {
            (line.mailbox)(message);
        }
    }
}

/// An instance's identity here is only the number of its line.
impl Reception for Relay {
    fn connect(&self, transport: Transport, mailbox: Mailbox) -> Uuid {
        let line = self.lines_opened.fetch_add(1, Ordering::Relaxed);
        self.lines.lock().insert(line, Line { mailbox, module: String::new() });
        self.link.tell(Note::Opened { line, transport: transport.into() });
        Uuid::from_u64_pair(0, line)
    }

    fn receive(&self, from: Uuid, mut message: from_module::Kind) {
        let ((_, line), shelf) = (from.as_u64_pair(), Arc::clone(&self.shelf));
        match &mut message {
            from_module::Kind::Register(register) => {
                self.lines.lock().entry(line).and_modify(|it| it.module = register.name.clone());
            }
            from_module::Kind::Declaration(declaration) => {
                _ = self.report_inputs(line, declaration)
            }
            from_module::Kind::Uploads(uploads) => return self.upload(line, mem::take(uploads)),
            _ => {}
        }
        self.link.post(move || shelf.lock().pack(line, message));
    }

    fn disconnect(&self, instance: Uuid) {
        let (_, line) = instance.as_u64_pair();
        self.lines.lock().remove(&line);
        self.link.tell(Note::Closed { line });
    }

    fn hub(&self) -> Option<&Hub> {
        None
    }
}
