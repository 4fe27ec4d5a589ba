//! Writing messages. This is the server's hottest code, so it goes around `std::fmt`.

use fuss_soccer_model::{EPSILON, PlayMode, Side, Vec2};

/// Appends each piece to a `String`: `put!(out, "(kick ", 80.5, ' ', -20, ')')`.
#[macro_export]
macro_rules! put {
    ($out:expr, $($piece:expr),+ $(,)?) => {{
        let out: &mut String = $out;
        $($crate::text::Piece::put_in(&$piece, out);)+
    }};
}

/// Something with one way of being written in a message.
pub trait Piece {
    fn put_in(&self, out: &mut String);
}

impl<T: Piece + ?Sized> Piece for &T {
    fn put_in(&self, out: &mut String) {
        (**self).put_in(out);
    }
}

impl Piece for str {
    fn put_in(&self, out: &mut String) {
        out.push_str(self);
    }
}

impl Piece for String {
    fn put_in(&self, out: &mut String) {
        out.push_str(self);
    }
}

impl Piece for char {
    fn put_in(&self, out: &mut String) {
        out.push(*self);
    }
}

macro_rules! integer_pieces {
    ($($integer:ty),+) => {$(
        impl Piece for $integer {
            fn put_in(&self, out: &mut String) {
                out.push_str(itoa::Buffer::new().format(*self));
            }
        }
    )+};
}

integer_pieces!(i32, u32, i64, usize);

impl Piece for Side {
    fn put_in(&self, out: &mut String) {
        out.push_str(self.name());
    }
}

impl Piece for PlayMode {
    fn put_in(&self, out: &mut String) {
        out.push_str(self.name());
    }
}

/// `x y`
impl Piece for Vec2 {
    fn put_in(&self, out: &mut String) {
        put!(out, self.x, ' ', self.y);
    }
}

/// As C's `%g`: six significant digits, and no trailing zeros.
impl Piece for f64 {
    fn put_in(&self, out: &mut String) {
        let size = self.abs();
        if self.is_sign_negative() {
            out.push('-');
        }
        if size == 0.0 {
            return out.push('0');
        }
        let Some(decimals) = decimals_for(size) else { return put_with_exponent(size, out) };
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(nearest_whole(size * SCALES[decimals]) as u32);
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
        let leading_zeros = &"000"[..decimals - fraction.len()];
        out.push_str(if whole.is_empty() { "0" } else { whole });
        match fraction.trim_end_matches('0') {
            "" => {}
            fraction => put!(out, '.', leading_zeros, fraction),
        }
    }
}

const SCALES: [f64; 10] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];

/// `None` if it needs an exponent.
#[inline]
fn decimals_for(size: f64) -> Option<usize> {
    // Its binary exponent gives the count or one less, with no search.
    let exponent = (size.to_bits() >> 52) as i32 - 1022;
    let least = (5 - ((exponent * 1233) >> 12)).clamp(0, 9) as usize;
    let decimals = least + usize::from(size * SCALES[least] < 99_999.95);
    (decimals < SCALES.len() && size < 999_999.5).then_some(decimals)
}

/// The number that a reader gets, when this one is written in a message.
#[inline]
pub fn as_written(number: f64) -> f64 {
    match decimals_for(number.abs()) {
        // Both are exact, so their quotient is rounded as a parser would round it.
        Some(decimals) => nearest_whole(number * SCALES[decimals]) / SCALES[decimals],
        None if number == 0.0 => number,
        None => format!("{number:.5e}").parse().unwrap_or(number),
    }
}

/// As `round_ties_even`, which the first processors of x86-64 need a call for.
#[inline]
fn nearest_whole(number: f64) -> f64 {
    const NO_FRACTION: f64 = (1_u64 << 52) as f64;
    match number.abs() {
        size if size < NO_FRACTION => (size + NO_FRACTION - NO_FRACTION).copysign(number),
        _ => number,
    }
}

fn put_with_exponent(size: f64, out: &mut String) {
    let text = format!("{size:.5e}");
    let Some((digits, exponent)) = text.split_once('e') else { return out.push_str(&text) };
    let exponent: i32 = exponent.parse().unwrap_or(0);
    put!(out, digits.trim_end_matches('0').trim_end_matches('.'), format!("e{exponent:+03}"));
}

/// To the nearest multiple of `step`, with ties to even as in rcssserver. A step of zero is exact.
#[inline]
pub fn quantize(value: f64, step: f64) -> f64 {
    if step < EPSILON { value } else { nearest_whole(value / step) * step }
}

/// An angle in whole degrees, rounded.
#[inline]
pub fn degrees(angle: f64) -> i32 {
    nearest_whole(angle.to_degrees()) as i32
}

/// An angle in whole degrees, cut towards zero, as some messages have it.
pub fn degrees_cut(angle: f64) -> i32 {
    angle.to_degrees() as i32
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_of_any_size_keeps_six_digits() {
        for number in std::iter::successors(Some(1e-9), |it| Some(it * 1.01)).take(4000) {
            assert_eq!(Ok(super::as_written(number)), format!("{number:.5e}").parse());
        }
    }

    #[test]
    fn numbers_are_written_as_c_writes_them() {
        for (number, expected) in [
            (0.0, "0"),
            (-0.0, "-0"),
            (12.0, "12"),
            (-0.30000000000000004, "-0.3"),
            (130600.0, "130600"),
            (125.09596, "125.096"),
            (99999.96, "100000"),
            (0.99999996, "1"),
            (0.0001, "0.0001"),
            (0.000123456789, "0.000123457"),
            (0.00001, "1e-05"),
            (-7.347880794884119e-17, "-7.34788e-17"),
            (999999.7, "1e+06"),
            (2.5e9, "2.5e+09"),
        ] {
            let mut out = String::new();
            put!(&mut out, number);
            assert_eq!(out, expected);
            assert_eq!(Ok(super::as_written(number).to_bits()), out.parse().map(f64::to_bits));
        }
    }
}
