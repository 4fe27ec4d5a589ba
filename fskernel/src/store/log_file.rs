//! A log's file. It always has a header that fits and whole rows: rows are only appended, and
//! anything else is done in a draft. Rows that a restored run drops are kept in a part beside it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use super::claim::{Claim, IN_USE, lock};
use super::draft::Draft;
use super::sheet::{Sheet, Tally};

pub struct LogFile {
    target: PathBuf,
    file: File,
    /// It takes the rows while the run is being restored, so that a restore that fails spoils nothing.
    draft: Option<Draft>,
    /// An earlier part, if that has the rows to go on from.
    source: Option<File>,
    /// Where the file's former rows are, until the run has made them all again.
    pub set_aside: Option<PathBuf>,
    pub length: u64,
}

impl LogFile {
    pub fn new(claim: Claim) -> io::Result<Self> {
        let (target, file) = (claim.target.clone(), claim.into_file()?);
        Ok(Self { target, file, draft: None, source: None, set_aside: None, length: 0 })
    }

    /// Of the rows that it holds.
    pub fn tally(&self) -> io::Result<Tally> {
        tally(&self.file, u64::MAX)
    }

    /// Says whether the file or one of its parts begins with these rows.
    pub fn go_on_from(&mut self, wanted: Tally) -> bool {
        let has_them = |file: &File| tally(file, wanted.rows).is_ok_and(|found| found == wanted);
        if has_them(&self.file) {
            return true;
        }
        let part = self.parts().map_while(|part| File::open(part).ok()).find(has_them);
        self.source = part;
        self.source.is_some()
    }

    pub fn append(&mut self, text: &[u8]) -> io::Result<()> {
        let file = self.current();
        file.write_all_at(text, self.length).inspect_err(|_| _ = file.set_len(self.length))?;
        self.length += text.len() as u64;
        Ok(())
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    /// Leaves it with the sheet's header and the rows that the sheet counts as written.
    pub fn rewrite(&mut self, sheet: &Sheet, is_live: bool) -> io::Result<()> {
        if sheet.written.rows == 0 && is_live {
            self.make_way(sheet)?;
            self.current().set_len(0)?;
            self.length = 0;
            return self.append(&sheet.header()?);
        }
        let draft = Draft::new(&self.target)?;
        let mut text = BufWriter::new(draft.file());
        text.write_all(&sheet.header()?)?;
        let (mut rows, source) = (csv::Writer::from_writer(text), self.source.as_ref());
        let copy = |row: &csv::ByteRecord| sheet.write_row(row, &mut rows);
        if read(source.unwrap_or(self.current()), sheet.written.rows, copy)? < sheet.written.rows {
            return Err(io::Error::other("another program has taken rows out of it"));
        }
        rows.flush()?;
        drop(rows);
        self.length = draft.file().metadata()?.len();
        (self.draft, self.source) = (Some(draft), None);
        if is_live { self.publish(sheet) } else { Ok(()) }
    }

    /// Puts the rows written so far under the file's name.
    pub fn publish(&mut self, sheet: &Sheet) -> io::Result<()> {
        self.make_way(sheet)?;
        if let Some(draft) = self.draft.take() {
            self.file = draft.publish()?;
        }
        if let Some(part) = self.set_aside.take_if(|_| sheet.unrepeated.is_none()) {
            self.sync().and_then(|()| fs::remove_file(part))?;
        }
        Ok(())
    }

    fn make_way(&mut self, sheet: &Sheet) -> io::Result<()> {
        if sheet.unrepeated.is_some() && self.set_aside.is_none() {
            let free = self.parts().find(|part| part.symlink_metadata().is_err());
            let free = free.unwrap_or_default();
            fs::rename(&self.target, &free)?;
            self.set_aside = Some(free);
            self.file = lock(&self.target)?.ok_or(io::Error::other(IN_USE))?;
        }
        Ok(())
    }

    fn parts(&self) -> impl Iterator<Item = PathBuf> {
        (1_u32..).map(|number| self.target.with_added_extension(format!("part{number}")))
    }

    fn current(&self) -> &File {
        self.draft.as_ref().map_or(&self.file, Draft::file)
    }
}

fn tally(file: &File, most_rows: u64) -> io::Result<Tally> {
    let mut found = Tally::default();
    let count = |row: &csv::ByteRecord| {
        found.add(row);
        Ok(())
    };
    read(file, most_rows, count).map(|_| found)
}

/// Gives each of the first rows, and says how many there were.
fn read(
    mut file: &File,
    most_rows: u64,
    mut take: impl FnMut(&csv::ByteRecord) -> io::Result<()>,
) -> io::Result<u64> {
    file.rewind()?;
    let mut rows = csv::ReaderBuilder::new().flexible(true).from_reader(file);
    let (mut row, mut count) = (csv::ByteRecord::new(), 0);
    while count < most_rows && rows.read_byte_record(&mut row)? {
        take(&row)?;
        count += 1;
    }
    Ok(count)
}
