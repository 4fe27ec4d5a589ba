//! Messages as bytes, for every transport. It is prost's encoding, but for the changes of a call or an answer:
//! a large table has so many small ones that prost's general way would take most of a step.

use bytes::{Buf, BufMut};
use prost::encoding::{self, DecodeContext, WireType};
use prost::{DecodeError, Message};

use crate::Payload;
use crate::kernel::{Change, FromModule, ToModule, from_module, to_module};

/// With fewer changes or bytes, there is nothing to gain.
const MANY_CHANGES: usize = 64;
const MANY_BYTES: usize = 2048;
/// A change whose payload has no more is written with lengths of one byte.
const SHORT: usize = 96;

/// Where a message has its changes: the number of the field that holds the call or the answer, and
/// that of the changes within it.
type Fields = (u32, u32);
const OF_ANSWER: Fields = (3, 2);
const OF_CALL: Fields = (2, 4);

fn changes_of(message: &mut dyn std::any::Any) -> Option<(&mut Vec<Change>, Fields)> {
    if message.is::<FromModule>() {
        let from_module::Kind::Achieved(answer) =
            message.downcast_mut::<FromModule>()?.kind.as_mut()?
        else {
            return None;
        };
        return Some((&mut answer.changes, OF_ANSWER));
    }
    let to_module::Kind::AchievePhase(call) = message.downcast_mut::<ToModule>()?.kind.as_mut()?
    else {
        return None;
    };
    Some((&mut call.changes, OF_CALL))
}

pub fn encode(mut message: impl Message + 'static, buffer: &mut impl BufMut) {
    let many = changes_of(&mut message).filter(|(changes, _)| changes.len() >= MANY_CHANGES);
    let Some((changes, (outer, inner))) =
        many.map(|(changes, fields)| (std::mem::take(changes), fields))
    else {
        return message.encode_raw(buffer);
    };
    let rest = message.encode_to_vec();
    let mut content = content_of(&rest, outer).unwrap_or_default().to_vec();
    content.reserve(changes.len() * 48);
    changes.iter().for_each(|change| put_change(inner, change, &mut content));
    encoding::bytes::encode(outer, &content, buffer);
}

fn put_change(field: u32, change: &Change, bytes: &mut Vec<u8>) {
    let is_short = |payload: &&Payload| change.after_ns == 0 && payload.encoded_len() <= SHORT;
    let Some(payload) = change.payload.as_ref().filter(is_short) else {
        return encoding::message::encode(field, change, bytes);
    };
    let (start, data, name) = (bytes.len(), payload.bytes(), payload.name_bytes());
    bytes.extend([tag(field, WireType::LengthDelimited), 0]);
    put_number(1, change.block.into(), bytes);
    put_number(2, change.key, bytes);
    let delimited = |field| tag(field, WireType::LengthDelimited);
    bytes.extend([delimited(3), payload.encoded_len() as u8, delimited(1), data.len() as u8]);
    bytes.extend_from_slice(data);
    if !name.is_empty() {
        bytes.extend([delimited(2), name.len() as u8]);
        bytes.extend_from_slice(name);
    }
    bytes[start + 1] = (bytes.len() - start - 2) as u8;
}

fn put_number(field: u32, number: u64, bytes: &mut Vec<u8>) {
    if number > 0 {
        // All ten groups of seven bits at once, since a hash has no shorter way.
        let length = encoding::encoded_len_varint(number);
        let mut groups: [u8; 10] =
            std::array::from_fn(|index| (number >> (7 * index)) as u8 | 0x80);
        groups[length - 1] &= 0x7f;
        bytes.push(tag(field, WireType::Varint));
        bytes.extend(groups);
        bytes.truncate(bytes.len() - groups.len() + length);
    }
}

fn tag(field: u32, wire_type: WireType) -> u8 {
    (field << 3) as u8 | wire_type as u8
}

pub fn decode<M: Message + Default + 'static>(buffer: &mut impl Buf) -> Result<M, DecodeError> {
    let whole =
        Some(buffer.chunk()).filter(|it| it.len() == buffer.remaining() && it.len() >= MANY_BYTES);
    let Some(message) = whole.and_then(decode_quickly) else { return M::decode(buffer) };
    buffer.advance(buffer.remaining());
    Ok(message)
}

/// `None` leaves it to prost, which also says what is wrong.
fn decode_quickly<M: Message + Default + 'static>(bytes: &[u8]) -> Option<M> {
    let mut message = M::decode(&[*bytes.first()?, 0][..]).ok()?;
    let (changes, (outer, inner)) = changes_of(&mut message)?;
    let (mut content, mut others) = (content_of(bytes, outer)?, Vec::new());
    while !content.is_empty() {
        let from = content;
        if let Some(change) = take_short(&mut content, inner).and_then(short_change) {
            changes.push(change);
            continue;
        }
        content = from;
        let ((field, wire_type), context) =
            (encoding::decode_key(&mut content).ok()?, DecodeContext::default());
        if field == inner {
            encoding::message::merge_repeated(wire_type, changes, &mut content, context).ok()?;
        } else {
            encoding::skip_field(wire_type, field, &mut content, context).ok()?;
            others.extend_from_slice(&from[..from.len() - content.len()]);
        }
    }
    let mut rest = Vec::new();
    encoding::bytes::encode(outer, &others, &mut rest);
    message.merge(&rest[..]).ok().map(|()| message)
}

/// If the message is nothing but this field.
fn content_of(mut message: &[u8], field: u32) -> Option<&[u8]> {
    let is_it = encoding::decode_key(&mut message).ok()? == (field, WireType::LengthDelimited);
    (is_it && encoding::decode_varint(&mut message).ok()? == message.len() as u64)
        .then_some(message)
}

/// One that is as `put_change` writes them.
fn short_change(mut bytes: &[u8]) -> Option<Change> {
    let (block, key) = (take_number(&mut bytes, 1)?.try_into().ok()?, take_number(&mut bytes, 2)?);
    let mut payload = take_short(&mut bytes, 3)?;
    let data = take_short(&mut payload, 1)?;
    let name =
        if payload.is_empty() { "" } else { str::from_utf8(take_short(&mut payload, 2)?).ok()? };
    (bytes.is_empty() && payload.is_empty()).then(|| Change {
        block,
        key,
        payload: Some(Payload::copied(data, name)),
        after_ns: 0,
    })
}

fn take_number(bytes: &mut &[u8], field: u32) -> Option<u64> {
    let Some(rest) = bytes.strip_prefix(&[tag(field, WireType::Varint)]) else { return Some(0) };
    *bytes = rest;
    encoding::decode_varint(bytes).ok()
}

fn take_short<'a>(bytes: &mut &'a [u8], field: u32) -> Option<&'a [u8]> {
    let (&[found, length], rest) = bytes.split_first_chunk()?;
    let content;
    (content, *bytes) = rest
        .split_at_checked(length.into())
        .filter(|_| found == tag(field, WireType::LengthDelimited) && length < 0x80)?;
    Some(content)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::{AchievePhase, Achieved};

    fn agrees_with_prost<M: Message + Clone + Default + PartialEq + std::fmt::Debug + 'static>(
        message: M,
    ) {
        let mut bytes = Vec::new();
        encode(message.clone(), &mut bytes);
        assert_eq!(M::decode(&bytes[..]).as_ref(), Ok(&message));
        assert_eq!(decode_quickly(&message.encode_to_vec()), Some(message));
        for place in (0..bytes.len()).step_by(37) {
            let mut damaged = bytes.clone();
            damaged[place] ^= 1 << (place % 8);
            assert_eq!(decode::<M>(&mut &damaged[..]), M::decode(&damaged[..]), "at {place}");
        }
    }

    #[test]
    fn many_changes_are_what_prost_would_make_of_them() {
        let change = |index: u32| Change {
            block: index % 3 * 200,
            key: u64::MAX.checked_shr(index % 65).unwrap_or(0),
            payload: (!index.is_multiple_of(7)).then(|| {
                Payload::named(vec![7; index as usize % 130], &"é".repeat(index as usize % 4))
            }),
            after_ns: u64::from(index.is_multiple_of(11)),
        };
        let changes = Vec::from_iter((0..200).map(change));
        let answer = Achieved {
            phase: 1,
            changes: changes.clone(),
            wake_at_ns: Some(0),
            ..Default::default()
        };
        agrees_with_prost(FromModule { kind: Some(from_module::Kind::Achieved(answer)) });
        let call = AchievePhase { changes, step: 2, seed: 3, ..Default::default() };
        agrees_with_prost(ToModule { kind: Some(to_module::Kind::AchievePhase(call)) });
    }
}
