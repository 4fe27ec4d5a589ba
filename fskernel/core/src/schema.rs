//! The types that modules have registered, which let tools read and write any block as JSON.

use std::fmt;

use fuss_proto::kernel::{BlockKind, Row};
use fuss_proto::{Payload, RECORD_PACKAGE, key_of};
use prost::Message;
use prost::encoding::{decode_key, skip_field};
use prost_reflect::{
    DescriptorPool, DynamicMessage, FieldDescriptor, Kind, MessageDescriptor, SerializeOptions,
};
use serde_json::{Value, json};

use crate::error::BlockError;

/// Its types wrap a single field, and their JSON is that field's.
const PLAIN_PACKAGE: &str = "fuss.data.v1";
const NUMBER: &str = "fuss.data.v1.Number";
const PLAIN_FIELD: &str = "value";
/// Its arrays have this field too, and their JSON is lists within lists.
const SHAPE_FIELD: &str = "shape";
const MOST_DIMENSIONS: usize = 64;

pub struct Schemas(DescriptorPool);

impl Default for Schemas {
    fn default() -> Self {
        Self(DescriptorPool::decode(fuss_proto::data::DESCRIPTORS).unwrap_or_default())
    }
}

impl Schemas {
    pub fn register(&mut self, descriptors: &[u8]) -> Result<(), BlockError> {
        let added = self.0.decode_file_descriptor_set(descriptors);
        added.map_err(|error| BlockError::BadDescriptors(error.to_string()))
    }

    pub fn get(&self, type_name: &str) -> Result<Schema, BlockError> {
        self.0
            .get_message_by_name(type_name)
            .map(Schema)
            .ok_or_else(|| BlockError::UnknownType(type_name.into()))
    }

    /// That of a plain float.
    pub fn of_numbers(&self) -> Option<Schema> {
        self.get(NUMBER).ok()
    }

    pub fn in_words(&self, type_name: &str) -> String {
        self.get(type_name).map_or(type_name.into(), |schema| schema.to_string())
    }
}

#[derive(Clone)]
pub struct Schema(MessageDescriptor);

impl Schema {
    pub fn decode(&self, payload: &Payload) -> Result<DynamicMessage, BlockError> {
        DynamicMessage::decode(self.0.clone(), payload.bytes()).map_err(|error| {
            BlockError::BadBytes { type_name: self.to_string(), cause: error.to_string() }
        })
    }

    /// A value as itself, a table as an object and a channel as an array.
    pub fn block_to_json(&self, kind: BlockKind, rows: &[Row]) -> Result<Value, BlockError> {
        let json = |row: &Row| self.to_json(&row.payload.clone().unwrap_or_default());
        let label = |row: &Row| match row.payload.as_ref().map_or("", Payload::name) {
            "" => row.key.to_string(),
            name => name.into(),
        };
        match kind {
            BlockKind::Table => rows.iter().map(|r| Ok((label(r), json(r)?))).collect(),
            BlockKind::Channel => rows.iter().map(json).collect(),
            _ => rows.first().map_or(Ok(Value::Null), json),
        }
    }

    /// The reverse of [`Self::block_to_json`].
    pub fn block_from_json(
        &self,
        kind: BlockKind,
        keyed_by_text: bool,
        json: &Value,
    ) -> Result<Vec<Row>, BlockError> {
        let row = |key, name, json| {
            Ok(Row { key, payload: Some(Payload::named(self.parse_json(json)?, name)) })
        };
        match (kind, json) {
            (BlockKind::Table, Value::Object(rows)) => rows
                .iter()
                .map(|(key, json)| match key.parse() {
                    _ if keyed_by_text && !key.is_empty() => row(key_of(key), key, json),
                    Ok(number) => row(number, "", json),
                    Err(_) => Err(BlockError::BadKey(key.clone())),
                })
                .collect(),
            (BlockKind::Table, _) => Err(BlockError::NotATable),
            (BlockKind::Channel, Value::Array(all)) => {
                all.iter().map(|one| row(0, "", one)).collect()
            }
            (BlockKind::Channel, _) => Err(BlockError::NotAList),
            _ => Ok(vec![row(0, "", json)?]),
        }
    }

    fn is_plain(&self) -> bool {
        self.0.package_name() == PLAIN_PACKAGE
    }

    fn plain_kind(&self) -> Option<Kind> {
        self.0.get_field_by_name(PLAIN_FIELD).filter(|_| self.is_plain()).map(|field| field.kind())
    }

    pub fn is_number(&self) -> bool {
        self.0.full_name() == NUMBER
    }

    /// One or many, and nothing else.
    pub fn holds_floats(&self) -> bool {
        matches!(self.plain_kind(), Some(Kind::Double | Kind::Float))
    }

    pub fn holds_whole_numbers(&self) -> bool {
        matches!(self.plain_kind(), Some(Kind::Sint64 | Kind::Sint32 | Kind::Uint32))
    }

    fn has_shape(&self) -> bool {
        self.is_plain() && self.0.get_field_by_name(SHAPE_FIELD).is_some()
    }

    pub fn to_json(&self, payload: &Payload) -> Result<Value, BlockError> {
        let options = SerializeOptions::new()
            .stringify_64_bit_integers(false)
            .skip_default_fields(false)
            .use_proto_field_name(true);
        let message = self.decode(payload)?;
        let json = message.serialize_with_options(serde_json::value::Serializer, &options);
        let mut json = json.map_err(|error| BlockError::NoJson(error.to_string()))?;
        if self.has_shape() {
            let lengths =
                json[SHAPE_FIELD].as_array().into_iter().flatten().flat_map(Value::as_u64);
            let shape = Vec::from_iter(lengths.map(|length| length as usize));
            return Ok(nest(json[PLAIN_FIELD].take(), &shape));
        }
        Ok(if self.is_plain() { json[PLAIN_FIELD].take() } else { json })
    }

    /// The message with only the field of that name, which is far quicker to decode if it is large.
    pub fn narrowed(&self, payload: &Payload, field: &str) -> Option<Payload> {
        let wanted = self.0.get_field_by_name(field).filter(|_| !self.is_plain())?.number();
        let (mut rest, mut kept) = (payload.bytes(), Vec::new());
        while !rest.is_empty() {
            let start = rest;
            let (number, wire_type) = decode_key(&mut rest).ok()?;
            skip_field(wire_type, number, &mut rest, Default::default()).ok()?;
            if number == wanted {
                kept.extend_from_slice(&start[..start.len() - rest.len()]);
            }
        }
        Some(Payload::from_bytes(kept))
    }

    /// Whether its JSON has floats under these keys. Only so can a NaN be told from a text.
    pub fn holds_floats_at(&self, keys: &[&str]) -> bool {
        let plain_key = self.is_plain().then_some(&PLAIN_FIELD);
        let inner = |kind: Kind, key: &&str| match kind.as_message()? {
            map if map.is_map_entry() => Some(map.map_entry_value_field().kind()),
            message => Some(message.get_field_by_name(key)?.kind()),
        };
        match plain_key.into_iter().chain(keys).try_fold(Kind::Message(self.0.clone()), inner) {
            Some(Kind::Double | Kind::Float) => true,
            Some(Kind::Message(wrapper)) => ["DoubleValue", "FloatValue"].contains(&wrapper.name()),
            _ => false,
        }
    }

    fn parse_json(&self, json: &Value) -> Result<Vec<u8>, BlockError> {
        let bad = |cause| BlockError::BadJson { type_name: self.to_string(), cause };
        let json = if self.has_shape() {
            &unnest(json).ok_or_else(|| bad("its lists differ in length".into()))?
        } else if self.is_plain() {
            &json!({ PLAIN_FIELD: json })
        } else {
            json
        };
        let message = DynamicMessage::deserialize(self.0.clone(), json);
        Ok(message.map_err(|error| bad(error.to_string()))?.encode_to_vec())
    }
}

/// A record's package is only a hash, so its fields are shown in its place.
impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.package_name().starts_with(RECORD_PACKAGE) {
            return f.write_str(self.0.full_name());
        }
        let describe = |field: FieldDescriptor| {
            let holds = match field.kind() {
                // One level, since a message from elsewhere may hold itself.
                Kind::Message(inner) => format!(
                    "{{ {} }}",
                    Vec::from_iter(inner.fields().map(|it| it.name().to_owned())).join(", ")
                ),
                Kind::Double => "float".into(),
                Kind::Sint64 => "int".into(),
                Kind::String => "text".into(),
                other => format!("{other:?}"),
            };
            format!("{}: {}{holds}", field.name(), if field.is_list() { "list of " } else { "" })
        };
        write!(
            f,
            "{} {{ {} }}",
            self.0.name(),
            Vec::from_iter(self.0.fields().map(describe)).join(", ")
        )
    }
}

/// An array that its shape does not fit stays flat.
fn nest(flat: Value, shape: &[usize]) -> Value {
    let Value::Array(mut items) = flat else { return flat };
    let count = shape.iter().try_fold(1_usize, |count, &length| count.checked_mul(length));
    if items.is_empty() || count != Some(items.len()) || shape.len() > MOST_DIMENSIONS {
        return items.into();
    }
    for &length in shape.iter().rev() {
        let mut rest = items.into_iter();
        let lists = rest.len() / length;
        items = (0..lists).map(|_| rest.by_ref().take(length).collect()).collect();
    }
    items.swap_remove(0)
}

fn unnest(json: &Value) -> Option<Value> {
    let (mut items, mut shape) = (vec![json], Vec::new());
    while let Some(Value::Array(first)) = items.first() {
        shape.push(first.len());
        let lists =
            items.iter().map(|item| item.as_array().filter(|list| list.len() == first.len()));
        items = lists.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
    }
    Some(json!({ PLAIN_FIELD: items, SHAPE_FIELD: shape }))
}
