use fuss_soccer_model::advice::Kind;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::parser::DEEPEST;
use super::*;

fn say(message: &str) -> Option<Advice> {
    parse(&format!("(say {message})"), Side::Left, 10)
}

#[test]
fn a_message_has_a_kind_and_versions() {
    for (message, kind, oldest, newest) in [
        (r#"(freeform "go (left)?")"#, Kind::Freeform, 7, 8),
        ("(meta (ver 7.5))", Kind::Meta, 7, 7),
        ("(info (60 (bowner opp {9}) (do our {4} (mark {9}))) (clear))", Kind::Info, 7, 7),
        ("(advice (60 (true) (dont our {0} (hold))))", Kind::Advice, 8, 7),
        (r#"(define (definer "a" (arc (pt ball) 0 1.5 0 360)))"#, Kind::Define, 7, 8),
        (r#"(define (definer "a" (rec (pt 0 0) (pt our 2))))"#, Kind::Define, 8, 8),
        ("(define (definerule A direc ((true) X (Y Z) ((false) all))))", Kind::Define, 8, 8),
        ("(delete (A B))", Kind::Del, 8, 8),
        ("(rule (on all))", Kind::Rule, 8, 8),
    ] {
        let (side, kind, text) = (Side::Left, kind.into(), message.into());
        assert_eq!(say(message), Some(Advice { side, kind, text, oldest, newest }));
    }
}

#[test]
fn text_is_rewritten_as_rcssserver_prints_it() {
    for (definition, given, printed) in [
        ("definec", "(3<=time)", "(time >= 3)"),
        ("definec", r#"(not "b")"#, r#"(not ""b"")"#),
        ("defined", r#"(do opp {1 2 "b"} (hold) "c")"#, r#"(do opp {b 2 1} (hold)"c")"#),
        ("definea", "(bto (null) {s pp})", "(bto (null) {ps})"),
        ("definer", "(pt +1.50-2e1 ((pt .1234567 0)))", "(pt 1.5 -20 (pt 0.123457 0))"),
        ("definer", "(quad (pt 1 1)(pt 2 2)(pt 3 3)(pt 4 4))", "(quad (pt 1 1) (pt 2 2) (pt 3 3))"),
        ("definer", r#"(reg "b" (reg "c") "d")"#, r#"(reg (reg "b" "c") "d")"#),
        ("definer", "((pt 1 1)+(pt 2 2)*(pt 3 3))", "((pt 1 1) + ((pt 2 2) * (pt 3 3)))"),
    ] {
        let message = |body| format!("(define ({definition} \"a\" {body}))");
        assert_eq!(say(&message(given)).map(|advice| advice.text), Some(message(printed)));
    }
    assert_eq!(say("(rule (on (A)) (off B))").unwrap().text, "(rule (on A)(off B))");
}

#[test]
fn mistakes_are_refused() {
    for message in [
        "(advice nonsense)",
        "(info)",
        "(delete A) B",
        "(delete A)) (delete B",
        "(delete ABCDEFGHI)",
        "(delete striker)",
        "(delete home)",
        r#"(freeform "")"#,
        r#"(freeform "12345678901")"#,
        "(freeform \"a\nb\")",
        "(meta (ver 1e999))",
        r#"(define (definerule A direc ((true) "d" B)))"#,
    ] {
        assert_eq!(say(message), None, "{message}");
    }
}

#[test]
fn nesting_and_size_are_limited() {
    let nested = |depth| {
        let (open, close) = ("(not ".repeat(depth), ")".repeat(depth));
        say(&format!("(define (definec \"a\" {open}(true){close}))"))
    };
    assert!(nested(DEEPEST - 4).is_some());
    assert!(nested(DEEPEST - 3).is_none());
    assert!(say(&format!("(define (definer \"a\" {}", "(".repeat(8000))).is_none());

    let growing = |count| say(&format!("(info (1 (bowner our {{{}}}) \"a\"))", "-1".repeat(count)));
    assert!(growing(700).is_some());
    assert!(growing(800).is_none());
}

const SAMPLE: &str = r#"(define (definerule R direc ((and (time < 30) (ppos our {X 2} 1 2 (reg "a"
    (reg ((pt 1 2.5) + (pt ball)))))) (do our {0} (bto (tri (pt 0 0) (pt 1 1) (pt opp 3)) {p})))))"#;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_damaged_message_is_refused_or_stays_on_one_line(
        at in 0..SAMPLE.len(),
        cut in 0..4_usize,
        patch in r#"(?s)([(){}"+. e1p\n-]|.){0,3}"#,
    ) {
        let damaged = [&SAMPLE[..at], &patch, SAMPLE.get(at + cut..).unwrap_or_default()].concat();
        if let Some(advice) = say(&damaged) {
            prop_assert!(advice.text.bytes().all(|byte| matches!(byte, b' '..=b'~')));
        }
    }
}
