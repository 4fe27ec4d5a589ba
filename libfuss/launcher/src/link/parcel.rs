//! Modules' messages on a link, with what they have in common sent only once.
//!
//! The changes in a call or an answer are cut into pieces: a large payload, or a run of small ones in one
//! block. The outpost puts each piece that crosses, either way, on its [`Shelf`]. The launcher's [`Ledger`]
//! knows what is there, and sends a piece's number in its place. A piece stays for as long as it is in the
//! last message that brought its block to any module there, or took it from one.

use std::collections::{BTreeMap, HashMap};
use std::{io, mem};

use fuss_proto::kernel::{Achieved, Change, FromModule, ToModule, from_module, to_module};
use fuss_proto::{Payload, wire};
use prost::Message;
use prost::bytes::Bytes;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::note::garbled;

/// A payload of this size is a piece by itself.
const LARGE_BYTES: usize = 1024;
/// A smaller piece is not worth a number.
const LEAST_SHELVED_BYTES: usize = 64;
/// About what a change takes beside its payload.
const BYTES_PER_CHANGE: usize = 8;

#[derive(prost::Message)]
pub struct Parcel {
    /// The module's connection.
    #[prost(uint64, tag = "1")]
    pub line: u64,
    /// Without its changes, if there are pieces.
    #[prost(bytes = "bytes", tag = "2")]
    message: Bytes,
    #[prost(message, repeated, tag = "3")]
    pieces: Vec<Piece>,
    /// The pieces that are to leave the shelf after this.
    #[prost(uint64, repeated, tag = "4")]
    spent: Vec<u64>,
}

#[derive(prost::Message)]
struct Piece {
    /// The module's own index for it.
    #[prost(uint32, tag = "1")]
    block: u32,
    /// Zero if it is not for the shelf. The launcher gives even ones, and the outpost odd ones.
    #[prost(uint64, tag = "2")]
    number: u64,
    /// Empty if it is on the shelf already.
    #[prost(bytes = "bytes", tag = "3")]
    changes: Bytes,
}

/// The outpost's side.
#[derive(Default)]
pub struct Shelf {
    pieces: HashMap<u64, Vec<Change>>,
    numbered: u64,
}

/// The launcher's side.
#[derive(Default)]
pub struct Ledger {
    /// By the hash of their content.
    shelved: HashMap<u128, Shelved>,
    /// The hashes of the pieces in each last message.
    claims: BTreeMap<Claim, Vec<u128>>,
    numbered: u64,
    spent: Vec<u64>,
    /// The large payloads of the last call that had any, by address. The next most likely has the same.
    hashed: HashMap<usize, (Payload, u128)>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    line: u64,
    is_as_writer: bool,
    block: u32,
}

struct Shelved {
    number: u64,
    claims: usize,
}

impl Shelf {
    pub fn pack(&mut self, line: u64, mut message: from_module::Kind) -> Parcel {
        let changes = take_if_worth_it(written(&mut message));
        let pieces = Vec::from_iter(cut(&changes).map(|piece| {
            if !is_for_the_shelf(piece) {
                return Piece::whole(piece, 0);
            }
            self.numbered += 1;
            self.pieces.insert(2 * self.numbered - 1, piece.into());
            Piece::whole(piece, 2 * self.numbered - 1)
        }));
        let message = encode(FromModule { kind: Some(message) });
        Parcel { line, message, pieces, spent: Vec::new() }
    }

    pub fn unpack(&mut self, parcel: Parcel) -> io::Result<Option<to_module::Kind>> {
        let mut message = decode::<ToModule>(&parcel.message)?.kind;
        if let Some(changes) = message.as_mut().and_then(read) {
            for piece in &parcel.pieces {
                if piece.number == 0 {
                    changes.extend(piece.open()?);
                    continue;
                } else if !piece.changes.is_empty() {
                    self.pieces.insert(piece.number, piece.open()?);
                }
                let shelved = self.pieces.get(&piece.number).ok_or_else(garbled)?;
                changes
                    .extend(shelved.iter().map(|it| Change { block: piece.block, ..it.clone() }));
            }
        }
        parcel.spent.iter().for_each(|number| _ = self.pieces.remove(number));
        Ok(message)
    }
}

impl Ledger {
    pub fn pack(&mut self, line: u64, mut message: to_module::Kind) -> Parcel {
        let changes = take_if_worth_it(read(&mut message));
        self.hash_large_payloads(&changes);
        let mut claims = BTreeMap::<_, Vec<_>>::new();
        let pieces = Vec::from_iter(cut(&changes).map(|piece| {
            if !is_for_the_shelf(piece) {
                return Piece::whole(piece, 0);
            }
            let (hash, block) = (self.hash(piece), piece[0].block);
            claims.entry(Claim { line, is_as_writer: false, block }).or_default().push(hash);
            let fresh = 2 * (self.numbered + 1);
            match self.claim(hash, fresh) {
                number if number == fresh => {
                    self.numbered += 1;
                    Piece::whole(piece, number)
                }
                number => Piece { block, number, changes: Bytes::new() },
            }
        }));
        self.supersede(claims);
        let message = encode(ToModule { kind: Some(message) });
        Parcel { line, message, pieces, spent: mem::take(&mut self.spent) }
    }

    pub fn unpack(&mut self, parcel: &Parcel) -> io::Result<Option<from_module::Kind>> {
        let (mut message, mut claims) =
            (decode::<FromModule>(&parcel.message)?.kind, BTreeMap::<_, Vec<_>>::new());
        if let Some(changes) = message.as_mut().and_then(written) {
            for piece in &parcel.pieces {
                let content = piece.open()?;
                if piece.number > 0 {
                    let hash = self.hash(&content);
                    let claim = Claim { line: parcel.line, is_as_writer: true, block: piece.block };
                    claims.entry(claim).or_default().push(hash);
                    if self.claim(hash, piece.number) != piece.number {
                        self.spent.push(piece.number);
                    }
                }
                changes.extend(content);
            }
        }
        self.supersede(claims);
        Ok(message)
    }

    /// The line has closed. The parcel only clears the shelf.
    pub fn release(&mut self, line: u64) -> Parcel {
        let first_of = |line| Claim { line, is_as_writer: false, block: 0 };
        let of_line = first_of(line)..first_of(line.saturating_add(1));
        let claims = Vec::from_iter(self.claims.extract_if(of_line, |_, _| true));
        claims.into_iter().for_each(|(_, hashes)| self.let_go(hashes));
        Parcel { line, spent: mem::take(&mut self.spent), ..Parcel::default() }
    }

    /// Gives the piece's number, which is this one unless it has one already.
    fn claim(&mut self, hash: u128, number: u64) -> u64 {
        let shelved = self.shelved.entry(hash).or_insert(Shelved { number, claims: 0 });
        shelved.claims += 1;
        shelved.number
    }

    fn supersede(&mut self, claims: BTreeMap<Claim, Vec<u128>>) {
        for (claim, hashes) in claims {
            let earlier = self.claims.insert(claim, hashes);
            self.let_go(earlier.unwrap_or_default());
        }
    }

    fn let_go(&mut self, hashes: Vec<u128>) {
        for hash in hashes {
            let Some(shelved) = self.shelved.get_mut(&hash) else { continue };
            shelved.claims -= 1;
            if shelved.claims == 0 {
                self.spent.push(shelved.number);
                self.shelved.remove(&hash);
            }
        }
    }

    fn hash_large_payloads(&mut self, changes: &[Change]) {
        let large = changes.iter().filter(|it| is_large(it)).flat_map(|it| &it.payload);
        let entry = |it: &Payload| (it.bytes().as_ptr().addr(), (it.clone(), self.hash_large(it)));
        let hashed = HashMap::from_iter(large.map(entry));
        if !hashed.is_empty() {
            self.hashed = hashed;
        }
    }

    fn hash_large(&self, payload: &Payload) -> u128 {
        let bytes = payload.bytes();
        let known = self.hashed.get(&bytes.as_ptr().addr());
        let known = known.filter(|(known, _)| known.bytes().len() == bytes.len());
        known.map_or_else(|| xxh3_128(bytes), |&(_, hash)| hash)
    }

    /// Of all but the block, for which each module has its own index.
    fn hash(&self, piece: &[Change]) -> u128 {
        let mut hash = Xxh3::new();
        for change in piece {
            let payload = change.payload.as_ref();
            let lengths = payload.map(|it| [it.bytes(), it.name_bytes()].map(|it| it.len() as u64));
            let [data, name] = lengths.unwrap_or([u64::MAX; 2]);
            hash.update(
                [change.key, change.after_ns, data, name].map(u64::to_le_bytes).as_flattened(),
            );
            let Some(payload) = payload else { continue };
            hash.update(payload.name_bytes());
            match is_large(change) {
                true => hash.update(&self.hash_large(payload).to_le_bytes()),
                false => hash.update(payload.bytes()),
            }
        }
        hash.digest128()
    }
}

impl Piece {
    /// As an answer, since those have the quick encoding.
    fn whole(changes: &[Change], number: u64) -> Self {
        let answer = Achieved { changes: changes.into(), ..Achieved::default() };
        let message = FromModule { kind: Some(from_module::Kind::Achieved(answer)) };
        Self { block: changes[0].block, number, changes: encode(message) }
    }

    fn open(&self) -> io::Result<Vec<Change>> {
        let mut message = decode::<FromModule>(&self.changes)?.kind;
        message.as_mut().and_then(written).map(mem::take).ok_or_else(garbled)
    }
}

fn read(message: &mut to_module::Kind) -> Option<&mut Vec<Change>> {
    if let to_module::Kind::AchievePhase(call) = message { Some(&mut call.changes) } else { None }
}

/// Uploads stay off the shelf, since no call need follow them that would clear it.
fn written(message: &mut from_module::Kind) -> Option<&mut Vec<Change>> {
    if let from_module::Kind::Achieved(answer) = message { Some(&mut answer.changes) } else { None }
}

fn take_if_worth_it(changes: Option<&mut Vec<Change>>) -> Vec<Change> {
    changes.filter(|changes| cut(changes).any(is_for_the_shelf)).map(mem::take).unwrap_or_default()
}

fn cut(changes: &[Change]) -> impl Iterator<Item = &[Change]> {
    changes.chunk_by(|one, next| one.block == next.block && !is_large(one) && !is_large(next))
}

fn size(change: &Change) -> usize {
    change.payload.as_ref().map_or(0, |payload| payload.bytes().len())
}

fn is_large(change: &Change) -> bool {
    size(change) >= LARGE_BYTES
}

fn is_for_the_shelf(piece: &[Change]) -> bool {
    let enough = piece.iter().take(LEAST_SHELVED_BYTES / BYTES_PER_CHANGE);
    enough.map(|change| BYTES_PER_CHANGE + size(change)).sum::<usize>() >= LEAST_SHELVED_BYTES
}

fn encode(message: impl Message + 'static) -> Bytes {
    let mut bytes = Vec::new();
    wire::encode(message, &mut bytes);
    bytes.into()
}

fn decode<M: Message + Default + 'static>(mut bytes: &[u8]) -> io::Result<M> {
    wire::decode(&mut bytes).map_err(|_| garbled())
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use fuss_proto::kernel::AchievePhase;

    use super::*;

    fn rows(block: u32, count: u64, length: usize, fill: u8) -> Vec<Change> {
        let payload = (length > 0).then(|| Payload::named(vec![fill; length], ""));
        (0..count).map(|key| Change { block, key, payload: payload.clone(), after_ns: 0 }).collect()
    }

    fn call(changes: Vec<Change>) -> to_module::Kind {
        to_module::Kind::AchievePhase(AchievePhase { changes, step: 3, ..Default::default() })
    }

    fn answer(changes: Vec<Change>) -> from_module::Kind {
        from_module::Kind::Achieved(Achieved { changes, phase: 2, ..Default::default() })
    }

    #[test]
    fn a_block_crosses_once_whoever_has_written_it_and_however_small_its_rows_are() {
        for (count, length) in [(1, 100_000), (5, 20_000), (10_000, 9)] {
            let (mut ledger, mut shelf) = <(Ledger, Shelf)>::default();
            let mut bytes_for = |ledger: &mut Ledger, line: u32, fill| {
                let message = call(rows(line, count, length, fill));
                let parcel = ledger.pack(line.into(), message.clone());
                let bytes = parcel.encoded_len();
                assert_eq!(shelf.unpack(parcel).unwrap(), Some(message));
                if line == 19 {
                    ledger.unpack(&shelf.pack(20, answer(rows(7, count, length, 2)))).unwrap();
                }
                bytes
            };
            assert!(bytes_for(&mut ledger, 0, 1) > 100_000);
            assert!((1..20).all(|line| bytes_for(&mut ledger, line, 1) < 100));
            assert!((0..20).all(|line| bytes_for(&mut ledger, line, 2) < 100));
        }
    }

    #[test]
    fn messages_that_cross_each_other_arrive_whole_and_leave_nothing_behind() {
        let (mut ledger, mut shelf, mut lot) = (Ledger::default(), Shelf::default(), 0_u64);
        let mut below = |end: u64| {
            lot += 1;
            xxh3_128(&lot.to_le_bytes()) as u64 % end
        };
        let (mut down, mut up) = (VecDeque::new(), VecDeque::new());
        for turn in 0..5000 {
            let (line, mut changes) = (below(3), Vec::new());
            for _ in 0..below(4) {
                let length = [0, 1, 60, 2000][below(4) as usize];
                changes.extend(rows(below(2) as u32, below(3) * 5, length, below(2) as u8));
            }
            match if turn < 4000 { below(5) } else { turn % 2 } {
                0 if let Some((parcel, sent)) = down.pop_front() => {
                    assert_eq!(shelf.unpack(parcel).unwrap(), sent);
                }
                1 if let Some((parcel, sent)) = up.pop_front() => {
                    assert_eq!(ledger.unpack(&parcel).unwrap(), Some(sent));
                }
                2 => {
                    down.push_back((ledger.pack(line, call(changes.clone())), Some(call(changes))))
                }
                3 => up.push_back((shelf.pack(line, answer(changes.clone())), answer(changes))),
                4 if below(20) == 0 => down.push_back((ledger.release(line), None)),
                _ => {}
            }
        }
        assert!(down.is_empty() && up.is_empty() && !shelf.pieces.is_empty());
        (0..3).for_each(|line| _ = shelf.unpack(ledger.release(line)).unwrap());
        assert_eq!((shelf.pieces.len(), ledger.shelved.len()), (0, 0));
    }
}
