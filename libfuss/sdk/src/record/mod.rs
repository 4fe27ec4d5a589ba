//! Records: serde structs and Python's dataclasses as the types of blocks. Each becomes a protobuf
//! message whose fields are numbered by their names, so that both languages make the same one.

mod descriptor;
mod reflection;
mod wire;

pub use serde_reflection::Value;

pub use self::reflection::Reflected;

/// Its [`Value`] is a `Seq` of its fields, in the order in which they were given.
pub struct Record {
    name: String,
    /// By name, each with its place in that order. Its number in the message is its index plus one.
    fields: Vec<(String, Field, usize)>,
}

pub enum Field {
    /// With what makes the value that the struct takes.
    Float(fn(f64) -> Value),
    Integer(fn(i64) -> Option<Value>),
    Flag,
    Text,
    Bytes,
    /// An enum, which travels as the name of its variant.
    Choice(Vec<String>),
    Record(Record),
    Optional(Box<Field>),
    List(Box<Field>),
}

impl Record {
    pub fn new(name: &str, fields: Vec<(String, Field)>) -> Result<Self, String> {
        let is_single = |field: &Field| !matches!(field, Field::Optional(_) | Field::List(_));
        for (field, holds) in &fields {
            if matches!(holds, Field::Optional(inner) | Field::List(inner) if !is_single(inner)) {
                return Err(format!(
                    "field `{field}` of `{name}` nests lists or optional values. Put a record between them."
                ));
            }
        }
        let mut fields = Vec::from_iter(
            fields.into_iter().zip(0..).map(|((name, it), place)| (name, it, place)),
        );
        fields.sort_by(|one, other| one.0.cmp(&other.0));
        Ok(Self { name: name.into(), fields })
    }

    /// In the order in which they were given.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        let mut fields = Vec::from_iter(&self.fields);
        fields.sort_by_key(|(.., place)| place);
        fields.into_iter().map(|(_, field, _)| field)
    }
}

/// Lets blocks hold structs that have serde's `Serialize` and `Deserialize`, and `Default`.
///
/// ```
/// # use fuss_sdk as libfuss;
/// #[derive(Default, serde::Serialize, serde::Deserialize)]
/// struct Car {
///     plate: String,
///     energy: f64,
/// }
///
/// libfuss::record_data!(Car);
/// ```
///
/// A field is a number, a `bool`, a `String`, an enum without data or such a struct, or else a `Vec`,
/// an array or an `Option` of one. A Python dataclass of the same name and fields is the same type.
#[macro_export]
macro_rules! record_data {
    ($($record:ty),+ $(,)?) => {$(
        const _: () = {
            static REFLECTED: ::std::sync::LazyLock<$crate::record::Reflected> =
                ::std::sync::LazyLock::new($crate::record::Reflected::of::<$record>);

            impl $crate::Data for $record {
                const TYPE_NAME: &'static str = stringify!($record);

                fn to_bytes(&self) -> Vec<u8> {
                    REFLECTED.encode(self)
                }

                fn from_bytes(bytes: &[u8]) -> $crate::Result<Self> {
                    REFLECTED.decode(bytes)
                }

                fn type_name() -> &'static str {
                    &REFLECTED.type_name
                }

                fn descriptors() -> ::std::result::Result<&'static [u8], String> {
                    REFLECTED.descriptors()
                }
            }
        };
    )+};
}
