//! Lets a Rust enum or id stand in for a protobuf message that holds just its name.

/// The type needs `name(self) -> &'static str`, `from_name(&str) -> Option<Self>` and `Default`.
macro_rules! travels_by_name {
    ($type:ty) => {
        impl prost::Message for $type {
            fn encode_raw(&self, buffer: &mut impl prost::bytes::BufMut) {
                use prost::encoding::{WireType, encode_key, encode_varint};
                encode_key(1, WireType::LengthDelimited, buffer);
                encode_varint(self.name().len() as u64, buffer);
                buffer.put_slice(self.name().as_bytes());
            }

            fn merge_field(
                &mut self,
                field: u32,
                wire_type: prost::encoding::WireType,
                buffer: &mut impl prost::bytes::Buf,
                context: prost::encoding::DecodeContext,
            ) -> Result<(), prost::DecodeError> {
                if field != 1 {
                    return prost::encoding::skip_field(wire_type, field, buffer, context);
                }
                let mut name = String::new();
                prost::encoding::string::merge(wire_type, &mut name, buffer, context)?;
                #[allow(deprecated, reason = "prost has no other way to make this error")]
                let unknown =
                    || prost::DecodeError::new(format!("{name:?} is no {}", stringify!($type)));
                *self = Self::from_name(&name).ok_or_else(unknown)?;
                Ok(())
            }

            fn encoded_len(&self) -> usize {
                let length = self.name().len();
                1 + prost::length_delimiter_len(length) + length
            }

            fn clear(&mut self) {
                *self = Self::default();
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

pub(crate) use travels_by_name;
