//! Both ends of a lane in one process. All tests share the pool, so each has a size of buffer to itself.
#![allow(clippy::unwrap_used, reason = "in a test's helpers too, a panic is the way to fail")]

use std::io::Write;
use std::os::unix::net::UnixStream;

use fuss_proto::Payload;
use fuss_proto::flat::Storage;
use fuss_proto::kernel::{Change, FromModule, Uploads, from_module};

use crate::{Buffer, Lane, Offer};

/// A module's end, and the kernel's.
fn pair() -> (Lane, Lane) {
    let (near, far) = UnixStream::pair().unwrap();
    let (offer, far) = (Offer::new(near).unwrap(), Lane::accept(far).unwrap());
    (offer.conclude().unwrap(), far)
}

fn message(payloads: impl IntoIterator<Item = Payload>) -> FromModule {
    let change = |payload| Change { payload: Some(payload), ..Change::default() };
    let changes = payloads.into_iter().map(change).collect();
    FromModule { kind: Some(from_module::Kind::Uploads(Uploads { changes })) }
}

fn filled(byte: u8, length: usize) -> Payload {
    Payload::named(vec![byte; length], "name")
}

fn receive(from: &mut Lane, to: &mut Lane) -> Option<FromModule> {
    while to.exchange() | from.exchange() {}
    to.take().ok().unwrap()
}

fn pass(message: FromModule, from: &mut Lane, to: &mut Lane) -> FromModule {
    from.send(message);
    receive(from, to).unwrap()
}

fn pass_news(from: &mut Lane, to: &mut Lane) {
    from.send_news();
    receive(from, to);
}

/// What the next buffer of this size holds before it is written.
fn left_over(length: usize) -> u8 {
    let buffer = Buffer::new(length).unwrap();
    buffer.retire();
    buffer.bytes()[0]
}

#[test]
fn messages_of_any_length_arrive_whole_and_in_order() {
    let (mut near, mut far) = pair();
    let lengths = [0, 1, 29, 30, 5000, 32_767, 32_768];
    let all = Vec::from_iter((0..50).map(|count| {
        message((0..count).map(|index| filled(count, lengths[usize::from(index + count) % 7])))
    }));
    all.iter().for_each(|message| near.send(message.clone()));
    assert!(near.backlog() > 0);
    assert!(all.into_iter().all(|sent| receive(&mut near, &mut far) == Some(sent)));
    assert_eq!(receive(&mut near, &mut far), None);
}

#[test]
fn a_lane_with_news_never_dozes_however_often_it_is_asked() {
    let (mut near, mut far) = pair();
    assert!(far.doze());
    near.send(message([]));
    assert!(!far.doze() && !far.doze());
    assert!(receive(&mut near, &mut far).is_some() && far.doze());
}

#[test]
fn of_a_sender_that_dies_only_whole_messages_arrive() {
    let (mut near, mut far) = pair();
    near.send(message([filled(1, 10)]));
    near.send(message(vec![filled(2, 30_000); 10]));
    drop(near);
    far.hear();
    assert!(far.has_hung_up() && far.exchange() && !far.doze());
    assert_eq!(far.take().ok(), Some(Some(message([filled(1, 10)]))));
    assert_eq!(far.take::<FromModule>().ok(), Some(None));
}

#[test]
fn a_buffer_is_written_again_only_when_its_last_reader_has_let_go() {
    let length = 100_000;
    let ((mut writer, mut from_writer), (mut reader, mut to_reader)) = (pair(), pair());
    let in_kernel = pass(message([filled(7, length)]), &mut writer, &mut from_writer);
    let read = pass(in_kernel, &mut to_reader, &mut reader);
    pass_news(&mut from_writer, &mut writer);
    assert_eq!((left_over(length), &read), (0, &message([filled(7, length)])));
    drop(read);
    pass_news(&mut reader, &mut to_reader);
    pass_news(&mut from_writer, &mut writer);
    assert_eq!(left_over(length), 7);
}

#[test]
fn one_whose_reader_has_outlived_its_lane_is_never_written_again() {
    let length = 200_000;
    let ((mut writer, mut from_writer), (mut reader, mut to_reader)) = (pair(), pair());
    let in_kernel = pass(message([filled(7, length)]), &mut writer, &mut from_writer);
    let read = pass(in_kernel, &mut to_reader, &mut reader);
    drop((to_reader, reader));
    pass_news(&mut from_writer, &mut writer);
    assert_eq!((left_over(length), read), (0, message([filled(7, length)])));
}

#[test]
fn a_payload_that_is_passed_back_and_forth_does_not_hold_its_first_buffer() {
    let (length, (mut module, mut kernel)) = (400_000, pair());
    let in_kernel = pass(message([filled(7, length)]), &mut module, &mut kernel);
    let back = pass(in_kernel, &mut kernel, &mut module);
    let _again = pass(back, &mut module, &mut kernel);
    pass_news(&mut module, &mut kernel);
    pass_news(&mut kernel, &mut module);
    assert_eq!(left_over(length), 7);
}

#[test]
fn a_stranger_gets_no_lane() {
    let (mut near, far) = UnixStream::pair().unwrap();
    near.write_all(b"FUSS lane, version 2    ").unwrap();
    assert!(Lane::accept(far).is_err());
    let (near, mut far) = UnixStream::pair().unwrap();
    let offer = Offer::new(near).unwrap();
    far.write_all(&[0, 0, 0, 4, 0, 0, 0, 0, 0]).unwrap();
    assert!(offer.conclude().is_err());
}
