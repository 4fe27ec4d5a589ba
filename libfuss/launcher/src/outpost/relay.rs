//! What this host's modules take for their kernel. It passes their messages along the link.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use fskernel::{Hub, Mailbox, Reception};
use fuss_proto::kernel::status::Transport;
use fuss_proto::kernel::{Declaration, from_module, to_module};
use parking_lot::Mutex;
use uuid::Uuid;

use crate::link::{Brief, FileHash, Link, Note, Parcel, Recipe, Shelf};

pub struct Relay {
    link: Link,
    shelf: Arc<Mutex<Shelf>>,
    lines: Mutex<HashMap<u64, Line>>,
    lines_opened: AtomicU64,
    /// With the scenario's folder here.
    brief: OnceLock<(PathBuf, Brief)>,
}

struct Line {
    mailbox: Mailbox,
    module: String,
}

impl Relay {
    pub fn new(link: Link) -> Self {
        let (shelf, lines, lines_opened, brief) = Default::default();
        Self { link, shelf, lines, lines_opened, brief }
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
        if let Some(line) = self.lines.lock().get(&line) {
            (line.mailbox)(message);
        }
        Ok(())
    }

    /// A module may hash its files in any way, so the launcher gets hashes that it can compare with its own.
    fn report_inputs(&self, line: u64, declaration: &Declaration) -> Option<()> {
        let ((folder, brief), module) =
            (self.brief.get()?, self.lines.lock().get(&line)?.module.clone());
        let is_command = matches!(brief.modules.get(&module)?, Recipe::Command(_));
        let folder = if is_command { folder } else { Path::new("") };
        let paths = declaration.input_files.iter().map(|file| &file.path);
        let unchecked = paths.filter(|path| brief.files.iter().all(|it| it.path != **path));
        let files = Vec::from_iter(unchecked.map(|path| FileHash::of(folder, path)));
        (!files.is_empty()).then(|| self.link.tell(Note::Inputs { module, files }))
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

    fn receive(&self, from: Uuid, message: from_module::Kind) {
        let ((_, line), shelf) = (from.as_u64_pair(), Arc::clone(&self.shelf));
        match &message {
            from_module::Kind::Register(register) => {
                self.lines.lock().entry(line).and_modify(|it| it.module = register.name.clone());
            }
            from_module::Kind::Declaration(declaration) => {
                _ = self.report_inputs(line, declaration)
            }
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
