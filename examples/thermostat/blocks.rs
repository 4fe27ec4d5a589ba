//! The shared memory, which is all that the modules know of each other.

use libfuss::Value;

/// The room's temperature, in °C.
pub const TEMPERATURE: Value<f64> = Value::new("temperature");
/// The heat that goes into the room this minute, in °C.
pub const HEAT: Value<f64> = Value::new("heat");
