//! The real ring, on a model of a segment. loom fails a test in which a byte is read and written at once,
//! or in which both sides sleep.
#![cfg(test)]

#[allow(dead_code, reason = "lingering needs no order")]
#[path = "../src/ring.rs"]
mod ring;
mod segment;

use std::sync::Arc;

use loom::sync::Notify;
use loom::thread;

use self::ring::Ring;
use self::segment::Segment;

const CAPACITY: usize = 2;

fn stream(bytes: &'static [u8]) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(3);
    model.check(move || {
        let (one, other) = (Segment::new(CAPACITY), Segment::new(CAPACITY));
        let mut writer = Ring::new(one.clone(), other.clone(), CAPACITY);
        let mut reader = Ring::new(other, one, CAPACITY);
        let (for_room, for_news) = (Arc::new(Notify::new()), Arc::new(Notify::new()));
        let (room, news) = (Arc::clone(&for_room), Arc::clone(&for_news));
        let writing = thread::spawn(move || {
            let mut rest = bytes;
            loop {
                rest = &rest[writer.write(rest)..];
                writer.take_bell().then(|| news.notify());
                if rest.is_empty() {
                    return;
                }
                room.wait();
            }
        });
        let mut read = Vec::new();
        while read.len() < bytes.len() {
            if reader.read(&mut read) == 0 {
                if reader.doze() {
                    for_news.wait();
                }
                reader.stop_dozing();
            }
            reader.take_bell().then(|| for_room.notify());
        }
        assert_eq!(read, bytes);
        writing.join().unwrap();
    });
}

#[test]
fn a_reader_that_dozes_is_woken() {
    stream(b"a");
}

#[test]
fn a_writer_that_has_run_out_of_room_is_woken_and_overwrites_nothing_unread() {
    stream(b"abcd");
}
