//! Getting and setting variables, in the C types that each version has for them.

use std::ffi::{CStr, CString, c_char, c_int};
use std::ptr::null;

use fuss_sdk::Result;

use super::{Address, Instance, call};
use crate::datum::{Datum, Item, Plain};
use crate::description::{Type, Variable, Version};

/// Does `$then` with `$c` as the C type of a variable that is a number or a truth value.
macro_rules! with_c_type {
    ($kind:expr, $version:expr, $c:ident => $then:expr, $($other:pat => $otherwise:expr),+) => {
        match $kind {
            Type::Float64 => { type $c = f64; $then }
            Type::Float32 => { type $c = f32; $then }
            Type::Int8 => { type $c = i8; $then }
            Type::UInt8 => { type $c = u8; $then }
            Type::Int16 => { type $c = i16; $then }
            Type::UInt16 => { type $c = u16; $then }
            Type::Int32 => { type $c = i32; $then }
            Type::UInt32 => { type $c = u32; $then }
            Type::Int64 => { type $c = i64; $then }
            Type::UInt64 => { type $c = u64; $then }
            Type::Boolean if $version == Version::Two => { type $c = Truth<c_int>; $then }
            Type::Boolean => { type $c = Truth<u8>; $then }
            $($other => $otherwise),+
        }
    };
}

/// Each way gives `None` for a number that does not fit.
trait Numeral: Copy + Default {
    fn to_item(self) -> Option<Item>;
    fn from_item(item: &Item) -> Option<Self>;
}

#[derive(Clone, Copy, Default)]
#[repr(transparent)]
struct Truth<T>(T);

impl<T: Copy + Default + PartialEq + From<bool>> Numeral for Truth<T> {
    fn to_item(self) -> Option<Item> {
        Some(Item::Flag(self.0 != T::default()))
    }

    fn from_item(item: &Item) -> Option<Self> {
        Some(Self(bool::from_item(item).into()))
    }
}

macro_rules! numerals {
    (floats: $($float:ty),+; wholes: $($whole:ty),+) => {
        $(impl Numeral for $float {
            fn to_item(self) -> Option<Item> {
                Some(Item::Float(self.into()))
            }

            fn from_item(item: &Item) -> Option<Self> {
                Some(<f64 as Plain>::from_item(item) as Self)
            }
        })+
        $(impl Numeral for $whole {
            fn to_item(self) -> Option<Item> {
                i128::from(self).try_into().ok().map(Item::Whole)
            }

            fn from_item(item: &Item) -> Option<Self> {
                match *item {
                    // An input that is scaled reads floats.
                    Item::Float(float) => (!float.is_nan()).then(|| float.round() as i128)?.try_into().ok(),
                    _ => i128::from(<i64 as Plain>::from_item(item)).try_into().ok(),
                }
            }
        })+
    };
}

numerals!(floats: f32, f64; wholes: i8, u8, i16, u16, i32, u32, i64, u64);

impl Instance {
    /// `count` is how many items it has.
    pub fn get(&mut self, variable: &Variable, count: usize) -> Result<Datum> {
        let too_large = || {
            format!(
                "`{}` is too large for a block, whose whole numbers end at {}",
                variable.name,
                i64::MAX
            )
        };
        let mut items = with_c_type!(variable.kind, self.version, C => {
            if variable.dimensions.is_empty() {
                let mut one = [C::default()];
                self.transfer(true, variable, &mut one)?;
                return Ok(Datum::One(one[0].to_item().ok_or_else(too_large)?));
            }
            let mut all = vec![C::default(); count];
            self.transfer(true, variable, &mut all)?;
            all.into_iter().map(C::to_item).collect::<Option<_>>().ok_or_else(too_large)?
        },
            Type::String => self.get_texts(variable, count)?,
            Type::Binary => self.get_bytes(variable, count)?
        );
        Ok(if variable.dimensions.is_empty() {
            Datum::One(items.remove(0))
        } else {
            Datum::Many(items)
        })
    }

    pub fn set(&mut self, variable: &Variable, datum: &Datum) -> Result {
        let misfit = || {
            format!(
                "`{}` is of type {:?}, and is given a number that does not fit it",
                variable.name, variable.kind
            )
        };
        with_c_type!(variable.kind, self.version, C => match datum {
            Datum::One(item) => self.transfer(false, variable, &mut [<C as Numeral>::from_item(item).ok_or_else(misfit)?]),
            Datum::Many(items) => {
                let mut all: Vec<C> = items.iter().map(Numeral::from_item).collect::<Option<_>>().ok_or_else(misfit)?;
                self.transfer(false, variable, &mut all)
            }
        },
            Type::String => {
                let texts = datum.items().iter().map(|it| CString::new(String::from_item(it))).collect::<std::result::Result<Vec<_>, _>>();
                let texts = texts.map_err(|_| format!("`{}` is given a text with a zero byte", variable.name))?;
                self.transfer(false, variable, &mut Vec::from_iter(texts.iter().map(|it| it.as_ptr())))
            },
            Type::Binary => {
                let all = Vec::from_iter(datum.items().iter().map(Vec::<u8>::from_item));
                let (mut sizes, mut starts): (Vec<_>, Vec<_>) = all.iter().map(|it| (it.len(), it.as_ptr())).unzip();
                self.transfer_bytes(false, variable, &mut sizes, &mut starts)
            }
        )
    }

    fn get_texts(&mut self, variable: &Variable, count: usize) -> Result<Vec<Item>> {
        let mut starts = vec![null::<c_char>(); count];
        self.transfer(true, variable, &mut starts)?;
        // SAFETY: each ends with a zero, and is good until the next call.
        let text = |start: *const c_char| {
            (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) }.to_string_lossy().into())
        };
        Ok(starts.into_iter().map(|start| Item::Text(text(start).unwrap_or_default())).collect())
    }

    fn get_bytes(&mut self, variable: &Variable, count: usize) -> Result<Vec<Item>> {
        let (mut sizes, mut starts) = (vec![0; count], vec![null(); count]);
        self.transfer_bytes(true, variable, &mut sizes, &mut starts)?;
        // SAFETY: each has the size that came with it, and is good until the next call.
        let bytes = |(start, size): (*const u8, usize)| {
            (!start.is_null()).then(|| unsafe { std::slice::from_raw_parts(start, size) }.into())
        };
        Ok(starts
            .into_iter()
            .zip(sizes)
            .map(|it| Item::Bytes(bytes(it).unwrap_or_default()))
            .collect())
    }

    fn accessor(&self, gets: bool, variable: &Variable) -> Address {
        (if gets { &self.getters } else { &self.setters })[variable.kind as usize]
    }

    fn transfer<T>(&mut self, gets: bool, variable: &Variable, items: &mut [T]) -> Result {
        let (address, reference) = (self.accessor(gets, variable), &raw const variable.reference);
        let status = match self.version {
            Version::Two => {
                call!(self, address, reference => *const u32, 1 => usize, items.as_mut_ptr() => *mut T)
            }
            Version::Three => {
                call!(self, address, reference => *const u32, 1 => usize, items.as_mut_ptr() => *mut T, items.len() => usize)
            }
        };
        self.check_access(gets, variable, status)
    }

    fn transfer_bytes(
        &mut self,
        gets: bool,
        variable: &Variable,
        sizes: &mut [usize],
        starts: &mut [*const u8],
    ) -> Result {
        let status = call!(
            self, self.accessor(gets, variable), &raw const variable.reference => *const u32, 1 => usize,
            sizes.as_mut_ptr() => *mut usize, starts.as_mut_ptr() => *mut *const u8, starts.len() => usize
        );
        self.check_access(gets, variable, status)
    }

    fn check_access(&mut self, gets: bool, variable: &Variable, status: c_int) -> Result {
        if status == 0 {
            return self.check("", status);
        }
        self.check(
            &format!(
                "{}{} for `{}`",
                if gets { "Get" } else { "Set" },
                self.name_of(variable.kind),
                variable.name
            ),
            status,
        )
    }
}
