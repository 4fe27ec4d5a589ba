//! A record as a protobuf descriptor, by which the kernel and its tools know it.

use fuss_proto::RECORD_PACKAGE;
use prost::Message;
use prost_types::field_descriptor_proto::{Label, Type};
use prost_types::{DescriptorProto, FieldDescriptorProto, FileDescriptorProto, FileDescriptorSet};
use xxhash_rust::xxh3::xxh3_64;

use super::{Field, Record};

impl Record {
    /// Its full name, and an encoded `FileDescriptorSet`. The name has a hash of the fields, so that
    /// two modules whose records differ are refused.
    pub fn describe(&self) -> (String, Vec<u8>) {
        let message = self.message(self.name.clone());
        let package = format!("{RECORD_PACKAGE}.r{:016x}", xxh3_64(&message.encode_to_vec()));
        let type_name = format!("{package}.{}", self.name);
        // It is proto2, in which every field has presence, so that -0.0 survives.
        let file = FileDescriptorProto {
            name: Some(format!("{package}.proto")),
            package: Some(package),
            message_type: vec![message],
            ..Default::default()
        };
        (type_name, FileDescriptorSet { file: vec![file] }.encode_to_vec())
    }

    fn message(&self, name: String) -> DescriptorProto {
        let mut message = DescriptorProto { name: Some(name), ..Default::default() };
        for (number, (name, field, _)) in (1..).zip(&self.fields) {
            let label =
                if matches!(field, Field::List(_)) { Label::Repeated } else { Label::Optional };
            let inner = format!("Field{number}");
            let kind =
                field.kind(&mut |record| message.nested_type.push(record.message(inner.clone())));
            message.field.push(FieldDescriptorProto {
                name: Some(name.clone()),
                json_name: Some(name.clone()),
                number: Some(number),
                label: Some(label.into()),
                r#type: Some(kind.into()),
                type_name: (kind == Type::Message).then_some(inner),
                ..Default::default()
            });
        }
        message
    }
}

impl Field {
    fn kind(&self, nest: &mut dyn FnMut(&Record)) -> Type {
        match self {
            Self::Float(_) => Type::Double,
            Self::Integer(_) => Type::Sint64,
            Self::Flag => Type::Bool,
            Self::Text | Self::Choice(_) => Type::String,
            Self::Bytes => Type::Bytes,
            Self::Optional(inner) | Self::List(inner) => inner.kind(nest),
            Self::Record(record) => {
                nest(record);
                Type::Message
            }
        }
    }
}
