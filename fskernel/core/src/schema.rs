//! The types that modules have registered, which let tools read and write any block as JSON.

use fuss_proto::Payload;
use fuss_proto::kernel::{BlockKind, Row};
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, Kind, MessageDescriptor, SerializeOptions};
use serde_json::{Value, json};

use crate::error::BlockError;

/// Its types wrap a single field, and their JSON is that field's.
const PLAIN_PACKAGE: &str = "fuss.data.v1";
const PLAIN_FIELD: &str = "value";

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
}

#[derive(Clone)]
pub struct Schema(MessageDescriptor);

impl Schema {
    pub fn decode(&self, payload: &Payload) -> Result<DynamicMessage, BlockError> {
        DynamicMessage::decode(self.0.clone(), payload.bytes().clone()).map_err(|error| {
            BlockError::BadBytes { type_name: self.0.full_name().into(), cause: error.to_string() }
        })
    }

    /// A value as itself, a table as an object and a channel as an array.
    pub fn block_to_json(&self, kind: BlockKind, rows: &[Row]) -> Result<Value, BlockError> {
        let json = |row: &Row| self.to_json(&row.payload.clone().unwrap_or_default());
        match kind {
            BlockKind::Table => rows.iter().map(|r| Ok((r.key.to_string(), json(r)?))).collect(),
            BlockKind::Channel => rows.iter().map(json).collect(),
            _ => rows.first().map_or(Ok(Value::Null), json),
        }
    }

    /// The reverse of [`Self::block_to_json`].
    pub fn block_from_json(&self, kind: BlockKind, json: &Value) -> Result<Vec<Row>, BlockError> {
        let row = |key, json| Ok(Row { key, payload: Some(self.parse_json(json)?) });
        match (kind, json) {
            (BlockKind::Table, Value::Object(rows)) => rows
                .iter()
                .map(|(key, json)| {
                    let number = key.parse().map_err(|_| BlockError::BadKey(key.clone()));
                    row(number?, json)
                })
                .collect(),
            (BlockKind::Table, _) => Err(BlockError::NotATable),
            (BlockKind::Channel, Value::Array(all)) => all.iter().map(|one| row(0, one)).collect(),
            (BlockKind::Channel, _) => Err(BlockError::NotAList),
            _ => Ok(vec![row(0, json)?]),
        }
    }

    fn is_plain(&self) -> bool {
        self.0.package_name() == PLAIN_PACKAGE
    }

    pub fn to_json(&self, payload: &Payload) -> Result<Value, BlockError> {
        let options = SerializeOptions::new()
            .stringify_64_bit_integers(false)
            .skip_default_fields(false)
            .use_proto_field_name(true);
        let message = self.decode(payload)?;
        let json = message.serialize_with_options(serde_json::value::Serializer, &options);
        let mut json = json.map_err(|error| BlockError::NoJson(error.to_string()))?;
        Ok(if self.is_plain() { json[PLAIN_FIELD].take() } else { json })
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

    fn parse_json(&self, json: &Value) -> Result<Payload, BlockError> {
        let json = if self.is_plain() { &json!({ PLAIN_FIELD: json }) } else { json };
        let message = DynamicMessage::deserialize(self.0.clone(), json).map_err(|error| {
            BlockError::BadJson { type_name: self.0.full_name().into(), cause: error.to_string() }
        })?;
        Ok(Payload::from_bytes(message.encode_to_vec()))
    }
}
