//! Learning a serde struct's fields, and making a record of them.

use serde::Serialize;
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde_reflection::{
    ContainerFormat, Format, Named, Registry, Samples, Tracer, TracerConfig, VariantFormat,
};

use super::{Field, Record, Value};

/// Only a struct that holds itself is deeper.
const MOST_DEPTH: usize = 32;
const MOST_PASSES: usize = 4096;

pub struct Reflected {
    pub type_name: String,
    /// With its descriptors.
    record: Result<(Record, Vec<u8>), String>,
}

impl Reflected {
    pub fn of<T: DeserializeOwned>() -> Self {
        match trace::<T>() {
            Ok(record) => {
                let (type_name, descriptors) = record.describe();
                Self { type_name, record: Ok((record, descriptors)) }
            }
            Err(fault) => {
                let type_name = std::any::type_name::<T>().into();
                Self {
                    record: Err(format!("`{type_name}` cannot be a record: {fault}")),
                    type_name,
                }
            }
        }
    }

    pub fn descriptors(&self) -> Result<&[u8], String> {
        self.record.as_ref().map(|(_, descriptors)| &descriptors[..]).map_err(Clone::clone)
    }

    pub fn encode(&self, item: &impl Serialize) -> Vec<u8> {
        let traced = Tracer::new(TracerConfig::default()).trace_value(&mut Samples::new(), item);
        let both = self.record.as_ref().ok().zip(traced.ok());
        both.map(|((record, _), (_, value))| record.encode(&value)).unwrap_or_default()
    }

    pub fn decode<T: DeserializeOwned>(&self, bytes: &[u8]) -> crate::Result<T> {
        let value = self.record.as_ref().map_err(Clone::clone)?.0.decode(bytes)?;
        Ok(T::deserialize((&value).into_deserializer()).map_err(|error| error.to_string())?)
    }
}

fn trace<T: DeserializeOwned>() -> Result<Record, String> {
    let (mut first, mut tracer) =
        (Tracer::new(TracerConfig::default()), Tracer::new(TracerConfig::default()));
    let format = first.trace_simple_type::<T>().map_err(|error| error.to_string())?.0;
    let types = first.registry_unchecked();
    // Each pass finds one more variant of each enum.
    for _ in 0..MOST_PASSES {
        tracer.trace_simple_type::<T>().map_err(|error| error.to_string())?;
        if types.keys().filter_map(|name| tracer.check_incomplete_enum(name)).count() == 0 {
            break;
        }
    }
    match field(&format, &tracer.registry().map_err(|error| error.to_string())?, 0)? {
        Field::Record(record) => Ok(record),
        _ => Err("it is no struct with named fields".into()),
    }
}

fn field(format: &Format, types: &Registry, depth: usize) -> Result<Field, String> {
    macro_rules! integer {
        ($width:ident) => {
            Field::Integer(|number| number.try_into().ok().map(Value::$width))
        };
    }
    let inner = |format| field(format, types, depth + 1);
    Ok(match format {
        _ if depth > MOST_DEPTH => return Err("it holds itself".into()),
        Format::F64 => Field::Float(Value::F64),
        Format::F32 => Field::Float(|number| Value::F32(number as f32)),
        Format::I64 => Field::Integer(|number| Some(Value::I64(number))),
        Format::U64 => Field::Integer(|number| Some(Value::U64(number.cast_unsigned()))),
        Format::I32 => integer!(I32),
        Format::I16 => integer!(I16),
        Format::I8 => integer!(I8),
        Format::U32 => integer!(U32),
        Format::U16 => integer!(U16),
        Format::U8 => integer!(U8),
        Format::Bool => Field::Flag,
        Format::Str => Field::Text,
        Format::Bytes => Field::Bytes,
        Format::Option(content) => Field::Optional(Box::new(inner(content)?)),
        Format::Seq(content) | Format::TupleArray { content, .. } => {
            Field::List(Box::new(inner(content)?))
        }
        Format::TypeName(name) => match types.get(name) {
            Some(ContainerFormat::NewTypeStruct(content)) => inner(content)?,
            Some(ContainerFormat::Struct(fields)) => {
                let fields =
                    fields.iter().map(|Named { name, value }| Ok((name.clone(), inner(value)?)));
                Field::Record(Record::new(name, fields.collect::<Result<_, String>>()?)?)
            }
            Some(ContainerFormat::Enum(variants))
                if variants.values().all(|it| it.value == VariantFormat::Unit) =>
            {
                Field::Choice(variants.values().map(|variant| variant.name.clone()).collect())
            }
            _ => {
                return Err(format!(
                    "`{name}` is neither a struct with named fields nor an enum without data"
                ));
            }
        },
        _ => {
            return Err(
                "it holds a map, a mixed tuple or the like. Use a `Vec` of structs for that."
                    .into(),
            );
        }
    })
}
