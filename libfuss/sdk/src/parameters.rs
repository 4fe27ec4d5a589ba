//! Making a module from its parameters.

use fuss_proto::kernel::Failure;
use fuss_text::did_you_mean;
use serde::de::{self, DeserializeOwned, Deserializer, Visitor};
use serde_json::Value;

/// Refuses a parameter that the module would ignore, since it is most likely misspelt.
pub fn parse<T: DeserializeOwned>(parameters: &Value) -> Result<T, Failure> {
    let no_such = |parameter: String, advice: &str| Failure {
        message: format!("it has no parameter `{parameter}`. {advice}"),
        parameter,
    };
    // To serde, a unit struct is null and not an empty table.
    if size_of::<T>() == 0
        && let Ok(unit) = T::deserialize(Value::Null)
    {
        let first = parameters.as_object().and_then(|table| table.keys().next()).cloned();
        return first.map_or(Ok(unit), |parameter| Err(no_such(parameter, "It takes none.")));
    }
    let mut unknown = None;
    let mut note = |path: serde_ignored::Path| _ = unknown.get_or_insert(path.to_string());
    let parsed =
        serde_path_to_error::deserialize(serde_ignored::Deserializer::new(parameters, &mut note));
    match (parsed, unknown) {
        (Ok(module), None) => Ok(module),
        (_, Some(parameter)) => {
            let mut fields = &[][..];
            T::deserialize(FieldNames(&mut fields)).ok();
            let advice = match fields.is_empty() || parameter.contains('.') {
                true => "Correct or remove it.".into(),
                false => did_you_mean(&parameter, fields.iter().copied()),
            };
            Err(no_such(parameter, &advice))
        }
        (Err(error), None) => {
            let parameter = error.path().to_string();
            let fault = fuss_text::in_plain_words(&error.to_string());
            Err(Failure { message: format!("in its parameters: {fault}"), parameter })
        }
    }
}

/// Notes the fields that a struct asks it for, and gives nothing.
struct FieldNames<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for FieldNames<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("only names are wanted"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
