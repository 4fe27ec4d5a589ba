//! A record's value as the bytes of its protobuf message, and back.

use prost::encoding::{self, DecodeContext, WireType};

use super::{Field, Record, Value};
use crate::Result;

impl Record {
    /// Every field is written, unless it is an optional one with no value.
    pub fn encode(&self, value: &Value) -> Vec<u8> {
        let (mut bytes, values) =
            (Vec::new(), if let Value::Seq(values) = value { &values[..] } else { &[] });
        for (number, (_, field, place)) in (1..).zip(&self.fields) {
            values
                .get(*place)
                .into_iter()
                .for_each(|value| field.encode(number, value, &mut bytes));
        }
        bytes
    }

    /// A field that is not there is zero or empty.
    pub fn decode(&self, mut bytes: &[u8]) -> Result<Value> {
        let mut found = vec![Vec::new(); self.fields.len()];
        while !bytes.is_empty() {
            let (number, wire_type) = encoding::decode_key(&mut bytes)?;
            match self.fields.get(number as usize - 1) {
                Some((name, field, place)) => {
                    let decoded = field
                        .decode(wire_type, &mut bytes)
                        .map_err(|it| format!("field `{name}`: {it}"))?;
                    found[*place].extend(decoded);
                }
                None => {
                    encoding::skip_field(wire_type, number, &mut bytes, DecodeContext::default())?
                }
            }
        }
        self.fields()
            .zip(found)
            .map(|(field, found)| field.gather(found))
            .collect::<Result<_>>()
            .map(Value::Seq)
    }
}

impl Field {
    fn encode(&self, number: u32, value: &Value, bytes: &mut Vec<u8>) {
        match (self, value) {
            (Self::List(inner), Value::Seq(items)) => {
                items.iter().for_each(|it| inner.encode(number, it, bytes))
            }
            (Self::Optional(inner), Value::Option(item)) => {
                item.iter().for_each(|it| inner.encode(number, it, bytes))
            }
            (Self::Record(record), _) => {
                encoding::bytes::encode(number, &record.encode(value), bytes)
            }
            (Self::Choice(names), Value::Variant(index, _)) => {
                names
                    .get(*index as usize)
                    .into_iter()
                    .for_each(|name| encoding::string::encode(number, name, bytes));
            }
            (_, Value::Str(text)) => encoding::string::encode(number, text, bytes),
            (_, Value::Bytes(blob)) => encoding::bytes::encode(number, blob, bytes),
            (_, Value::Bool(flag)) => encoding::bool::encode(number, flag, bytes),
            (_, Value::F64(float)) => encoding::double::encode(number, float, bytes),
            (_, &Value::F32(float)) => encoding::double::encode(number, &float.into(), bytes),
            _ => whole_number(value)
                .iter()
                .for_each(|it| encoding::sint64::encode(number, it, bytes)),
        }
    }

    /// Numbers may come packed, and so several at once.
    fn decode(&self, wire_type: WireType, bytes: &mut &[u8]) -> Result<Vec<Value>> {
        macro_rules! read {
            ($kind:ident) => {{
                let mut items = Vec::new();
                encoding::$kind::merge_repeated(
                    wire_type,
                    &mut items,
                    bytes,
                    DecodeContext::default(),
                )?;
                items.into_iter()
            }};
        }
        match self {
            Self::Optional(inner) | Self::List(inner) => inner.decode(wire_type, bytes),
            Self::Float(value) => Ok(read!(double).map(value).collect()),
            Self::Flag => Ok(read!(bool).map(Value::Bool).collect()),
            Self::Text => Ok(read!(string).map(Value::Str).collect()),
            Self::Bytes => Ok(read!(bytes).map(Value::Bytes).collect()),
            Self::Record(record) => {
                read!(bytes).map(|inner: Vec<u8>| record.decode(&inner)).collect()
            }
            Self::Integer(value) => read!(sint64)
                .map(|it| Ok(value(it).ok_or_else(|| format!("{it} is out of its range"))?))
                .collect(),
            Self::Choice(names) => read!(string)
                .map(|name| {
                    let index = names.iter().position(|known| *known == name);
                    Ok(variant(index.ok_or_else(|| format!("{name:?} is none of {names:?}"))?))
                })
                .collect(),
        }
    }

    fn gather(&self, mut found: Vec<Value>) -> Result<Value> {
        Ok(match self {
            Self::List(_) => Value::Seq(found),
            Self::Optional(_) => Value::Option(found.pop().map(Box::new)),
            _ if !found.is_empty() => found.swap_remove(found.len() - 1),
            Self::Float(value) => value(0.0),
            Self::Integer(value) => value(0).unwrap_or(Value::Unit),
            Self::Flag => Value::Bool(false),
            Self::Text => Value::Str(String::new()),
            Self::Bytes => Value::Bytes(Vec::new()),
            Self::Choice(_) => variant(0),
            Self::Record(record) => record.decode(&[])?,
        })
    }
}

fn variant(index: usize) -> Value {
    Value::Variant(index as u32, Box::new(Value::Unit))
}

/// A `u64` travels with its bits unchanged, so Python sees one from 2^63 up as negative.
fn whole_number(value: &Value) -> Option<i64> {
    Some(match *value {
        Value::I8(it) => it.into(),
        Value::I16(it) => it.into(),
        Value::I32(it) => it.into(),
        Value::I64(it) => it,
        Value::U8(it) => it.into(),
        Value::U16(it) => it.into(),
        Value::U32(it) => it.into(),
        Value::U64(it) => it.cast_signed(),
        _ => return None,
    })
}
