//! The block of one variable.

use std::time::Duration;

use fuss_sdk::{Array, Cycle, Data, Membership, Result, Value};
use serde::{Deserialize, Serialize};

use crate::datum::{Datum, Plain};
use crate::description::{Type, Variable};

/// A block's unit may have no more.
const MOST_UNIT_BYTES: usize = 64;

pub trait Port: Send {
    fn declare<'a>(&self, phase: Membership<'a>, writes: bool) -> Membership<'a>;
    /// `None` if nobody has written it.
    fn read(&self, cycle: &Cycle) -> Result<Option<Datum>>;
    fn read_unpredicted(&self, cycle: &Cycle) -> Result<Option<Datum>>;
    fn write(&self, cycle: &mut Cycle, datum: &Datum, after_ns: u64) -> Result;
}

/// Of a step.
#[derive(Clone, Copy)]
pub enum Part {
    Whole,
    /// It has the inputs of the beginning.
    FirstHalf,
    /// It has those that are predicted for the end.
    SecondHalf {
        after_ns: u64,
    },
}

impl Part {
    pub fn input(self, port: &dyn Port, cycle: &Cycle) -> Result<Option<Datum>> {
        let now = if matches!(self, Self::Whole) { None } else { port.read_unpredicted(cycle)? };
        Ok(match (self, now, port.read(cycle)?) {
            (Self::SecondHalf { .. }, Some(now), Some(mut middle)) => {
                let mut starts = all_of::<f64>(&now);
                middle.map_floats(|it| it + (it - starts.next().unwrap_or(it)));
                Some(middle)
            }
            (_, now, middle) => now.or(middle),
        })
    }
}

/// `kind` is that of the block. One that `is_transient` is left out of the digest.
pub fn port_for(
    variable: &Variable,
    kind: Type,
    block: String,
    shape: Vec<usize>,
    is_transient: bool,
) -> Box<dyn Port> {
    let is_fit = variable.kind.is_float()
        && variable.unit.len() <= MOST_UNIT_BYTES
        && !variable.unit.contains(|c: char| c.is_control() || "[]".contains(c));
    // Blocks have names that last as long as the program.
    let (name, unit): (&str, &str) =
        (block.leak(), if is_fit { variable.unit.clone().leak() } else { "" });
    let naming = Naming { name, unit, shape, is_transient };
    match (kind, variable.dimensions.is_empty()) {
        (Type::Float32 | Type::Float64, true) => naming.port::<f64>(),
        (Type::Float32 | Type::Float64, false) => naming.port::<Array<f64>>(),
        (Type::Boolean, true) => naming.port::<bool>(),
        (Type::Boolean, false) => naming.port::<Array<bool>>(),
        (Type::String, true) => naming.port::<String>(),
        (Type::String, false) => naming.port::<Texts>(),
        (Type::Binary, true) => naming.port::<Vec<u8>>(),
        (Type::Binary, false) => naming.port::<Blobs>(),
        (_, true) => naming.port::<i64>(),
        (_, false) => naming.port::<Array<i64>>(),
    }
}

struct Naming {
    name: &'static str,
    unit: &'static str,
    shape: Vec<usize>,
    is_transient: bool,
}

impl Naming {
    fn port<T: Carried>(self) -> Box<dyn Port> {
        let block = Value::<T>::new(self.name).unit(self.unit);
        Box::new((if self.is_transient { block.transient() } else { block }, self.shape))
    }
}

impl<T: Carried> Port for (Value<T>, Vec<usize>) {
    fn declare<'a>(&self, phase: Membership<'a>, writes: bool) -> Membership<'a> {
        if writes { phase.writes(self.0) } else { phase.reads(self.0) }
    }

    fn read(&self, cycle: &Cycle) -> Result<Option<Datum>> {
        Ok(cycle.download_if_written(self.0)?.map(T::to_datum))
    }

    fn read_unpredicted(&self, cycle: &Cycle) -> Result<Option<Datum>> {
        Ok(cycle.download_unpredicted(self.0)?.as_ref().map(T::to_datum))
    }

    fn write(&self, cycle: &mut Cycle, datum: &Datum, after_ns: u64) -> Result {
        cycle.upload_value_after(self.0, T::of(datum, &self.1)?, Duration::from_nanos(after_ns))
    }
}

trait Carried: Data {
    fn of(datum: &Datum, shape: &[usize]) -> Result<Self>;
    fn to_datum(&self) -> Datum;
}

#[derive(Default, Deserialize, Serialize)]
struct Texts {
    items: Vec<String>,
}

/// Protobuf has no lists of lists.
#[derive(Default, Deserialize, Serialize)]
struct Blobs {
    items: Vec<Blob>,
}

#[derive(Default, Deserialize, Serialize)]
struct Blob {
    bytes: Vec<u8>,
}

fuss_sdk::record_data!(Texts);
fuss_sdk::record_data!(Blobs);

fn all_of<T: Plain>(datum: &Datum) -> impl Iterator<Item = T> {
    datum.items().iter().map(T::from_item)
}

fn many<'a, T: Plain + 'a>(items: impl IntoIterator<Item = &'a T>) -> Datum {
    Datum::Many(items.into_iter().cloned().map(T::into_item).collect())
}

macro_rules! carried {
    (each: $($type:ty: |$datum:ident, $shape:pat_param| $of:expr, |$it:ident| $to_datum:expr;)+) => {$(
        impl Carried for $type {
            fn of($datum: &Datum, $shape: &[usize]) -> Result<Self> {
                $of
            }

            fn to_datum(&self) -> Datum {
                let $it = self;
                $to_datum
            }
        }
    )+};
    (scalars: $($type:ty),+) => {
        carried!(each: $($type: |datum, _| Ok(all_of(datum).next().unwrap_or_default()), |it| Datum::One(it.to_owned().into_item());)+);
    };
    (arrays: $($type:ty),+) => {
        carried!(each: $(Array<$type>: |datum, shape| Array::new(shape, all_of(datum).collect()), |it| many(it.items());)+);
    };
}

carried!(scalars: f64, i64, bool, String, Vec<u8>);
carried!(arrays: f64, i64, bool);
carried! {
    each:
    Texts: |datum, _| Ok(Self { items: all_of(datum).collect() }), |it| many(&it.items);
    Blobs: |datum, _| Ok(Self { items: all_of(datum).map(|bytes| Blob { bytes }).collect() }), |it| many(it.items.iter().map(|it| &it.bytes));
}
