//! The floats in a message of any type, and all else that it holds.

use fskernel_units::Conversion;
use fuss_proto::{Payload, data};
use prost::Message;
use prost_reflect::{DynamicMessage, Kind, ReflectMessage, Value};

use crate::error::BlockError;
use crate::schema::Schema;

pub struct Parts {
    /// In an order that depends only on the rest.
    pub floats: Vec<f64>,
    /// The message with every float at zero.
    pub rest: DynamicMessage,
}

pub fn take_apart(schema: &Schema, payload: &Payload) -> Result<Parts, BlockError> {
    let (mut rest, mut floats) = (schema.decode(payload)?, Vec::new());
    visit(&mut rest, &mut |float| {
        floats.push(float);
        Some(0.0)
    });
    Ok(Parts { floats, rest })
}

pub fn floats_in(schema: &Schema, payload: &Payload) -> Option<Vec<f64>> {
    match schema.is_number() {
        true => Some(vec![data::Number::decode(payload.bytes()).ok()?.value()]),
        false => Some(take_apart(schema, payload).ok()?.floats),
    }
}

/// The same message with these floats.
pub fn with_floats(
    schema: &Schema,
    payload: &Payload,
    floats: &[f64],
) -> Result<Payload, BlockError> {
    if let (true, &[number]) = (schema.is_number(), floats) {
        return Ok(Payload::of_number(number, payload.name()));
    }
    let (mut message, mut floats) = (schema.decode(payload)?, floats.iter().copied());
    visit(&mut message, &mut |old| floats.next().filter(|&new| new != old));
    Ok(Payload::named(message.encode_to_vec(), payload.name()))
}

/// Bytes that are not of their type stay as they are, for their reader to complain of.
pub fn convert(schema: &Schema, payload: &mut Payload, conversion: Conversion) {
    let converted = if schema.is_number() {
        let number = data::Number::decode(payload.bytes()).ok();
        number.map(|number| Payload::of_number(conversion.of(number.value()), payload.name()))
    } else {
        take_apart(schema, payload).ok().and_then(|parts| {
            let floats = Vec::from_iter(parts.floats.into_iter().map(|float| conversion.of(float)));
            with_floats(schema, payload, &floats).ok()
        })
    };
    converted.into_iter().for_each(|converted| *payload = converted);
}

/// It gets each float, and may give another in its place.
type Visitor<'a> = &'a mut dyn FnMut(f64) -> Option<f64>;

fn visit(message: &mut DynamicMessage, visitor: Visitor) {
    for field in message.descriptor().fields() {
        let is_float = matches!(field.kind(), Kind::Double | Kind::Float) && !field.is_list();
        if message.has_field(&field) {
            visit_value(message.get_field_mut(&field), visitor);
        } else if is_float && field.containing_oneof().is_none_or(|oneof| oneof.is_synthetic()) {
            // Zero is often left out of an encoding, and is a number like any other.
            let mut value = field.default_value();
            if visit_value(&mut value, visitor) {
                message.set_field(&field, value);
            }
        }
    }
}

/// Says whether the value is a float, and has been replaced.
fn visit_value(value: &mut Value, visitor: Visitor) -> bool {
    match value {
        Value::F64(float) => return visitor(*float).map(|new| *float = new).is_some(),
        Value::F32(float) => {
            return visitor((*float).into()).map(|new| *float = new as f32).is_some();
        }
        Value::Message(message) => visit(message, visitor),
        Value::List(items) => items.iter_mut().for_each(|item| _ = visit_value(item, visitor)),
        Value::Map(entries) => {
            let mut entries = Vec::from_iter(entries);
            entries.sort_unstable_by_key(|&(key, _)| key);
            entries.into_iter().for_each(|(_, item)| _ = visit_value(item, visitor));
        }
        _ => {}
    }
    false
}
