//! Large payloads stay where they were written, and a message only says where that is.
//!
//! The lender keeps a buffer until it is returned. The kernel lends on what it has borrowed, so a buffer
//! comes back to its maker when the kernel and the last reader have both let go of it.

use std::any::Any;
use std::collections::btree_map::{BTreeMap, Entry};
use std::io;
use std::sync::{Arc, Weak, mpsc};

use fuss_proto::Payload;
use fuss_proto::flat::{Form, InStorage, Storage};

use crate::bell::Bell;
use crate::buffer::{Buffer, LEAST_BYTES, Return};
use crate::payloads::Carrier;
use crate::segment::Segment;

/// What goes with a message. Segments have the ids that their lender knows them by.
#[derive(PartialEq, prost::Message)]
pub struct Notes {
    /// In the order of their places.
    #[prost(message, repeated, tag = "1")]
    loans: Vec<Loan>,
    #[prost(uint64, repeated, tag = "2")]
    returned: Vec<u64>,
    /// As returned, but never to be written again.
    #[prost(uint64, repeated, tag = "3")]
    retired: Vec<u64>,
    /// The lender has these no longer, so the borrower can unmap them.
    #[prost(uint64, repeated, tag = "4")]
    forgotten: Vec<u64>,
}

#[derive(PartialEq, prost::Message)]
struct Loan {
    /// Which of the message's payloads it is.
    #[prost(uint64, tag = "1")]
    place: u64,
    /// With its first loan, its descriptor comes by the socket.
    #[prost(uint64, tag = "2")]
    segment: u64,
    #[prost(uint64, tag = "3")]
    length: u64,
    #[prost(enumeration = "Form", tag = "4")]
    form: i32,
    #[prost(uint64, repeated, tag = "5")]
    shape: Vec<u64>,
}

pub struct Ledger {
    /// The segments that they have been given.
    given: BTreeMap<u64, Given>,
    /// Those that they have given us.
    mapped: BTreeMap<u64, Arc<Segment>>,
    returns: (mpsc::Sender<Return>, mpsc::Receiver<Return>),
}

struct Given {
    sign_of_life: Weak<u64>,
    /// One for each loan that has yet to be returned.
    lent: Vec<Arc<Buffer>>,
}

impl Ledger {
    pub fn new() -> Self {
        Self { given: BTreeMap::new(), mapped: BTreeMap::new(), returns: mpsc::channel() }
    }

    /// What they have yet to be told, with or without a message.
    pub fn news(&mut self) -> Notes {
        let mut notes = Notes::default();
        for Return { lender_s_id, is_retired } in self.returns.1.try_iter() {
            if is_retired { &mut notes.retired } else { &mut notes.returned }.push(lender_s_id);
        }
        let gone = self.given.extract_if(.., |_, given| given.sign_of_life.strong_count() == 0);
        notes.forgotten.extend(gone.map(|(id, _)| id));
        notes
    }

    /// Empties the message's large payloads. One that cannot be lent stays as it is.
    pub fn lend(&mut self, message: &mut impl Carrier, bell: &Bell) -> Notes {
        let mut notes = self.news();
        for (place, payload) in (0..).zip(message.payloads()) {
            if payload.flat().items.len() >= LEAST_BYTES
                && let Some(loan) = self.lend_one(place, payload, bell)
            {
                notes.loans.push(loan);
                *payload = Payload::copied(&[], payload.name());
            }
        }
        notes
    }

    fn lend_one(&mut self, place: u64, payload: &Payload, bell: &Bell) -> Option<Loan> {
        let flat = payload.flat();
        let copy = || {
            let mut buffer = Buffer::new(flat.items.len())?;
            buffer.bytes_mut().copy_from_slice(flat.items);
            Some(Arc::new(buffer) as _)
        };
        let buffer =
            flat.storage.and_then(lendable).or_else(|| lendable(payload.copy_once(copy)?))?;
        let segment = buffer.segment()?;
        let id = segment.id();
        let given = match self.given.entry(id) {
            Entry::Occupied(given) => given.into_mut(),
            Entry::Vacant(place) => {
                bell.hand_over(&[0], segment.descriptor()?).ok()?;
                place.insert(Given { sign_of_life: segment.sign_of_life(), lent: Vec::new() })
            }
        };
        given.lent.push(buffer);
        let shape = flat.shape.iter().map(|&length| length as u64).collect();
        let (length, form) = (flat.items.len() as u64, flat.form.into());
        Some(Loan { place, segment: id, length, form, shape })
    }

    /// Takes in the notes, and fills the payloads that they lend.
    pub fn settle(
        &mut self,
        notes: Notes,
        message: &mut impl Carrier,
        bell: &mut Bell,
    ) -> io::Result<()> {
        let mut take_back = |id| self.given.get_mut(&id)?.lent.pop();
        notes.retired.into_iter().filter_map(&mut take_back).for_each(|buffer| buffer.retire());
        notes.returned.into_iter().filter_map(take_back).for_each(drop);
        notes.forgotten.iter().for_each(|id| _ = self.mapped.remove(id));
        let mut payloads = (0..).zip(message.payloads());
        for loan in notes.loans {
            let found = payloads.find(|(place, _)| *place == loan.place);
            let (_, payload) = found.ok_or_else(senseless)?;
            *payload = Payload::from_typed(self.borrow(loan, bell)?, payload.name());
        }
        Ok(())
    }

    fn borrow(&mut self, loan: Loan, bell: &mut Bell) -> io::Result<InStorage> {
        let segment = match self.mapped.get(&loan.segment) {
            Some(segment) => Arc::clone(segment),
            None => {
                Arc::clone(self.mapped.entry(loan.segment).or_insert(bell.take_segment()?.into()))
            }
        };
        if loan.length > segment.length() as u64 {
            return Err(senseless());
        }
        let returns = self.returns.0.clone();
        let content = InStorage {
            form: loan.form.try_into().map_err(|_| senseless())?,
            shape: loan.shape.into_iter().map(|length| length as usize).collect(),
            storage: Arc::new(Buffer::borrowed(
                segment,
                loan.length as usize,
                loan.segment,
                returns,
            )),
        };
        if content.view().is_whole() { Ok(content) } else { Err(senseless()) }
    }
}

/// The borrower may live on after the lane, and go on reading.
impl Drop for Ledger {
    fn drop(&mut self) {
        self.given.values().flat_map(|given| &given.lent).for_each(|buffer| buffer.retire());
    }
}

fn lendable(storage: &Arc<dyn Storage>) -> Option<Arc<Buffer>> {
    let any: Arc<dyn Any + Send + Sync> = storage.clone();
    let buffer = any.downcast::<Buffer>().ok()?;
    buffer.segment()?.descriptor().is_some().then_some(buffer)
}

fn senseless() -> io::Error {
    io::Error::other("a loan does not fit its message or its segment")
}
