//! All the files that a run writes, and those that it may never overwrite: what it reads, its other
//! outputs, and the files of other runs.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use clap::builder::{OsStringValueParser, TypedValueParser, ValueParser, ValueParserFactory};

use super::archive::Archive;
use super::claim::{
    Claim, IN_USE, Reservation, STEP_BLANK, folder_of, identity, is_locked, target_of,
};
use super::draft::{Draft, remove_leftovers, write_atomically};
use super::pipe::Pipe;
use super::sheet::{FIRST_COLUMNS, Form};

const RECORD: &str = "--record";
const CHECKPOINT: &str = "--checkpoint";
const LOG: &str = "--log";

/// The files that a command line names.
pub struct FileOptions<'a> {
    pub run_dir: Option<&'a Path>,
    pub logs: &'a [LogRequest],
    pub form: Form,
    pub record: Option<&'a Path>,
    pub checkpoint: Option<&'a Path>,
    pub restore: Option<&'a Path>,
    pub credentials: Option<&'a Path>,
    /// Any others that were read to set the run up.
    pub inputs: &'a [PathBuf],
}

/// What `--log` is given.
#[derive(Clone, Debug)]
pub struct LogRequest {
    pub block: String,
    file: Option<PathBuf>,
}

impl ValueParserFactory for LogRequest {
    type Parser = ValueParser;

    fn value_parser() -> ValueParser {
        OsStringValueParser::new().try_map(Self::parse).into()
    }
}

impl LogRequest {
    /// Into the file that has the block's name.
    pub fn of(block: &str) -> Self {
        Self { block: block.into(), file: None }
    }

    fn parse(text: OsString) -> crate::Result<Self> {
        let mut parts = text.as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
        let block = parts.next().unwrap_or_default().to_string_lossy().into_owned();
        fskernel_core::check_name("block", &block)?;
        Ok(Self { block, file: parts.next().map(PathBuf::from) })
    }

    fn path(&self, run_dir: Option<&Path>) -> PathBuf {
        let named = || run_dir.unwrap_or(Path::new("")).join(self.block.replace('/', "_") + ".csv");
        self.file.clone().unwrap_or_else(named)
    }

    fn parquet(&self) -> Result<Option<&Path>, String> {
        match self
            .file
            .as_deref()
            .filter(|file| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("parquet")))
        {
            Some(_) if cfg!(not(feature = "parquet")) => {
                Err("this program writes no Parquet. Give its libfuss the feature `parquet`."
                    .into())
            }
            file => Ok(file),
        }
    }

    /// A name that the user did not choose may well be that of a file of data.
    fn check_default_name(&self, path: &Path) -> Result<(), String> {
        let (mut start, header) = (Vec::new(), FIRST_COLUMNS.join(","));
        if self.file.as_deref() != Some(path) && path.is_file() {
            let read = |file: File| file.take(header.len() as u64).read_to_end(&mut start);
            File::open(path).and_then(read).ok();
        }
        if header.as_bytes().starts_with(&start) {
            return Ok(());
        }
        let (path, block) = (path.display(), &self.block);
        Err(format!("{LOG} would overwrite {path}, which is no log. Give {LOG} {block}=FILE."))
    }
}

/// The paths at which a run may read a file.
#[derive(Clone, Default)]
pub struct Inputs {
    paths: Vec<PathBuf>,
    /// A checkpoint that the run goes on from. A later one may replace it.
    checkpoint: Option<PathBuf>,
}

impl Inputs {
    pub fn of(options: &FileOptions) -> Self {
        let is_checkpoint = |path: &PathBuf| Archive::open(path).is_ok_and(|a| a.is_checkpoint);
        let checkpoint = options.restore.map(PathBuf::from).filter(is_checkpoint);
        let mut paths = options.inputs.to_vec();
        paths.extend(options.restore.map(PathBuf::from).filter(|_| checkpoint.is_none()));
        paths.extend(std::env::current_exe());
        let credentials = options.credentials.iter().flat_map(|folder| folder.read_dir());
        paths.extend(credentials.flatten().flatten().map(|file| file.path()));
        Self { paths, checkpoint }
    }

    pub fn with(mut self, more: Vec<PathBuf>) -> Self {
        self.paths.extend(more);
        self
    }

    pub fn check_checkpoint(&self, path: &Path) -> Result<(), String> {
        check("the checkpoint", path, &self.paths)
    }

    fn check(&self, option: &str, path: &Path) -> Result<(), String> {
        check(option, path, &self.paths)?;
        if option == CHECKPOINT { Ok(()) } else { check(option, path, self.checkpoint.as_slice()) }
    }
}

fn check(writer: &str, path: &Path, inputs: &[PathBuf]) -> Result<(), String> {
    let has_content = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    let output = identity(path.metadata());
    if has_content && inputs.iter().any(|input| identity(input.metadata()) == output) {
        let path = path.display();
        return Err(format!(
            "{writer} would overwrite {path}, which is an input of the run. Give another name."
        ));
    }
    Ok(())
}

pub enum Destination {
    File(Claim),
    Pipe(Pipe),
}

pub struct LogFiles {
    pub block: String,
    /// That of the CSV file.
    pub path: PathBuf,
    pub destination: Destination,
    pub parquet: Option<PathBuf>,
}

/// A run's outputs, claimed and not yet touched.
pub struct Files {
    /// With its path as the user gave it.
    pub recording: Option<(PathBuf, Destination)>,
    pub logs: Vec<LogFiles>,
    pub form: Form,
    pub checkpoints: Option<Checkpoints>,
    pub is_restored: bool,
    /// Every one, after its option.
    outputs: Vec<(&'static str, PathBuf)>,
}

impl Files {
    /// `None` if the run writes none.
    pub fn claim(options: &FileOptions, inputs: &Inputs) -> Result<Option<Self>, String> {
        let (recording, logs, checkpoints, outputs) = Default::default();
        let is_restored = options.restore.is_some();
        let mut files =
            Self { recording, logs, form: options.form.clone(), checkpoints, is_restored, outputs };
        if let Some(path) = options.record {
            files.recording = Some((path.into(), files.add(RECORD, path, inputs, open)?));
        }
        for log in options.logs {
            let mut path = log.path(options.run_dir);
            if let Some(parquet) = log.parquet()? {
                files.add(LOG, parquet, inputs, Draft::new)?;
                path.add_extension("csv");
            }
            log.check_default_name(&path)?;
            let destination = files.add(LOG, &path, inputs, open)?;
            files.logs.push(LogFiles {
                block: log.block.clone(),
                path,
                destination,
                parquet: log.parquet()?.map(PathBuf::from),
            });
        }
        if let Some(pattern) = options.checkpoint {
            files.checkpoints = Some(files.add(CHECKPOINT, pattern, inputs, Checkpoints::new)?);
            let is_taken =
                |path: &Path| target_of(path).is_ok_and(|t| Reservation::holder(&t).is_some());
            if let Some((option, path)) =
                files.outputs.iter().find(|(o, p)| *o != CHECKPOINT && is_taken(p))
            {
                return Err(both_name(option, CHECKPOINT, path));
            }
        }
        Ok(Some(files).filter(|files| !files.outputs.is_empty()))
    }

    /// For inputs that have become known since.
    pub fn check(&self, inputs: &Inputs) -> Result<(), String> {
        self.outputs.iter().try_for_each(|(option, path)| inputs.check(option, path))
    }

    fn add<T>(
        &mut self,
        option: &'static str,
        path: &Path,
        inputs: &Inputs,
        take: impl FnOnce(&Path) -> io::Result<T>,
    ) -> Result<T, String> {
        inputs.check(option, path)?;
        let name = path.display();
        // Those before it have been made, if they were not there.
        let is_same = |other: &Path| identity(other.metadata()) == identity(path.metadata());
        if let Some((other, _)) = self.outputs.iter().find(|(_, p)| path.is_file() && is_same(p)) {
            return Err(both_name(other, option, path));
        }
        let refusal = |error| format!("cannot write {name}: {error}. Choose another {option}.");
        target_of(path).iter().for_each(|target| remove_leftovers(folder_of(target)));
        self.outputs.push((option, path.into()));
        take(path).map_err(refusal)
    }
}

fn both_name(one: &str, other: &str, path: &Path) -> String {
    let other = if one == other { "another" } else { other };
    format!("{one} and {other} both name {}. Give each its own.", path.display())
}

fn open(path: &Path) -> io::Result<Destination> {
    match Pipe::open(path)? {
        Some(pipe) => Ok(Destination::Pipe(pipe)),
        None => Claim::new(path).map(Destination::File),
    }
}

/// Where a run's own checkpoints go.
pub struct Checkpoints {
    pattern: String,
    _reservation: Reservation,
}

impl Checkpoints {
    fn new(pattern: &Path) -> io::Result<Self> {
        Draft::new(pattern)?;
        let target = target_of(pattern)?;
        if is_locked(pattern) || Reservation::holder(&target).is_some() {
            return Err(io::Error::other(IN_USE));
        }
        Ok(Self {
            _reservation: Reservation::new(&target)?,
            pattern: pattern.to_str().ok_or(io::Error::other("its name is not UTF-8"))?.into(),
        })
    }

    pub fn path(&self, step: u64) -> PathBuf {
        self.pattern.replace(STEP_BLANK, &step.to_string()).into()
    }
}

/// Writes a checkpoint of the run in the process `kernel`, unless the file is in other use.
pub fn save_checkpoint(
    path: &Path,
    kernel: u32,
    write: impl FnOnce(&File) -> io::Result<()>,
) -> Result<(), String> {
    let saved = target_of(path).and_then(|target| {
        if is_locked(&target) || Reservation::holder(&target).is_some_and(|p| p != kernel && p != 0)
        {
            return Err(io::Error::other(IN_USE));
        }
        write_atomically(&target, write)
    });
    saved.map_err(|error| {
        let solace = if path.is_file() { " The one that was there is unchanged." } else { "" };
        format!("cannot write the checkpoint {}: {error}.{solace}", path.display())
    })
}
