//! From one unit into another. The calculator fend knows the units, and gives exact fractions.
//!
//! It is a crate so that fend's generic code is not optimised with the kernel's. It is internal to
//! FUSS, and any release may change it.

use std::sync::atomic::{AtomicU32, Ordering};

use fend_core::{Context, CustomUnitAttribute, Interrupt, evaluate_with_interrupt};

/// What fend needs for a unit is some thousands.
const MOST_OPERATIONS: u32 = 100_000;
/// To fend, a unit that is like no other.
const BASE: &str = "!";
/// Those that fend lacks, or gives no prefixes. Reactive and apparent power are kept apart from
/// watts, and hertz from radians per second, since to take one for the other is a mistake.
const MORE_UNITS: [(&str, &str); 9] = [
    ("var", BASE),
    ("VAr", "var"),
    ("VA", BASE),
    ("Hz", BASE),
    ("Nm", "N m"),
    ("bar", "100000 Pa"),
    ("ohm", "V / A"),
    ("pu", "1"),
    ("a", "year"),
];
const SPELLINGS: [(&str, &str); 14] = [
    ("p.u.", "pu"),
    ("degC", "°C"),
    ("degF", "°F"),
    ("**", "^"),
    ("²", "^2"),
    ("³", "^3"),
    // Of gas, and not newton metres or nanometres.
    ("Nm^3", "normal_cubic_metre"),
    ("Nm3", "normal_cubic_metre"),
    ("\u{3a9}", "ohm"),
    ("\u{2126}", "ohm"),
    ("\u{3bc}", "µ"),
    ("€", "EUR"),
    ("·", " "),
    (".", " "),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conversion {
    /// A fraction, so that 1500 kW are 1.5 MW exactly.
    times: f64,
    per: f64,
    plus: f64,
}

impl Conversion {
    pub const NONE: Self = Self { times: 1.0, per: 1.0, plus: 0.0 };

    /// `None` if they measure different things, or if one cannot be made sense of.
    pub fn between(from: &str, to: &str) -> Option<Self> {
        let (from, to) = (spelt_for_fend(from)?, spelt_for_fend(to)?);
        if from == to {
            return Some(Self::NONE);
        }
        let mut calculator = Calculator::knowing(&format!("{from} {to}"))?;
        let converted = |number| format!("({number} ({from}) to ({to}))");
        let (times, per) = calculator.fraction(&format!("{} - {}", converted(1), converted(0)))?;
        let zero = calculator.fraction(&converted(0))?;
        (times / per).is_normal().then_some(Self { times, per, plus: zero.0 / zero.1 })
    }

    pub fn of(self, number: f64) -> f64 {
        let scaled = number * self.times / self.per;
        // Adding zero would cost -0.0 its sign.
        if self.plus == 0.0 { scaled } else { scaled + self.plus }
    }
}

/// fend takes a whole language, and is given only what a unit needs of it.
fn spelt_for_fend(unit: &str) -> Option<String> {
    let unit =
        SPELLINGS.iter().fold(unit.trim().to_owned(), |unit, (it, known)| unit.replace(it, known));
    let is_plain = unit.chars().all(|c| c.is_alphanumeric() || " */^()-%°_".contains(c));
    // One step of a power such as 9^9^9 could take minutes.
    let powers = Vec::from_iter(unit.split('^').skip(1));
    let are_small = powers.iter().all(|power| power.matches(char::is_numeric).count() <= 2)
        && powers.iter().rev().skip(1).all(|power| power.contains(char::is_alphabetic));
    // So could `999d999`, which fend reads as dice, and `1e99999999`.
    let is_costly = |word: &str| {
        let rest = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
        let digits_after = |letters: &[char]| {
            let after = rest.strip_prefix(letters).unwrap_or_default().trim_start_matches('-');
            after.chars().take_while(char::is_ascii_digit).count()
        };
        digits_after(&['d']) > 0 || digits_after(&['e', 'E']) > 2
    };
    let is_cheap = are_small
        && !unit
            .split(|c| " */^()%°".contains(c))
            .any(|it| is_costly(it) || it.split('-').any(is_costly));
    (is_plain && is_cheap).then(|| if unit == "-" { "1".into() } else { unit })
}

struct Calculator(Context);

impl Calculator {
    /// A word that fend does not know, such as `EUR` or `cars`, becomes a unit like no other.
    fn knowing(units: &str) -> Option<Self> {
        let mut calculator = Self(Context::new());
        for (name, definition) in MORE_UNITS {
            calculator.0.define_custom_unit_v1(
                name,
                name,
                definition,
                &CustomUnitAttribute::AllowShortPrefix,
            );
        }
        let words = units.split(|c: char| !c.is_alphanumeric() && c != '_');
        for word in words.filter(|word| word.starts_with(char::is_alphabetic)) {
            let Some(one) = calculator.evaluate(&format!("1 {word}")) else {
                calculator.0.define_custom_unit_v1(word, word, BASE, &CustomUnitAttribute::None);
                continue;
            };
            // fend mends letter case, but `mw` may be milliwatts or megawatts. Only kilo is safe.
            let understood = one.trim_start_matches("1 ").replace('^', "");
            if understood != word
                && understood.eq_ignore_ascii_case(word)
                && !word.starts_with(['k', 'K'])
                && word.len() > 1
            {
                return None;
            }
        }
        Some(calculator)
    }

    fn fraction(&mut self, expression: &str) -> Option<(f64, f64)> {
        let result = self.evaluate(&format!("({expression}) to fraction"))?;
        let mut number =
            result.trim_start_matches("approx. ").split(|c| !"0123456789/-".contains(c));
        let number = number.next()?;
        let (above, below) = number.split_once('/').unwrap_or((number, "1"));
        above.parse().ok().zip(below.parse().ok())
    }

    fn evaluate(&mut self, expression: &str) -> Option<String> {
        let result = evaluate_with_interrupt(expression, &mut self.0, &Budget::default());
        result.ok().map(|result| result.get_main_result().into())
    }
}

/// Counts work and not time, so that every machine gives up on the same units.
#[derive(Default)]
struct Budget(AtomicU32);

impl Interrupt for Budget {
    fn should_interrupt(&self) -> bool {
        self.0.fetch_add(1, Ordering::Relaxed) > MOST_OPERATIONS
    }
}
