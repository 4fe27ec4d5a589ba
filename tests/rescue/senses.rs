//! Seeing and hearing, as measured in the league's simulator.

use fuss_rescue_model::blocks::*;
use fuss_rescue_model::command::Order;
use fuss_rescue_model::{Id, Sight, Speech, Subscription};

use crate::rescue::drill::*;
use crate::rescue::street::HOUSE;

fn say(channel: u32, bytes: usize) -> Order {
    Order::Speak(Speech { channel, content: vec![b'x'; bytes].into() })
}

fn tune(channels: &[u32]) -> Order {
    Order::Subscribe(Subscription { channels: channels.into() })
}

impl Drill {
    fn sight(&self, id: Id) -> Sight {
        self.wait(1);
        self.trial.download(SIGHTS).unwrap().remove(&id.into()).unwrap()
    }

    /// Each message's speaker and length.
    fn heard(&self, id: Id) -> Vec<(Id, usize)> {
        let hearing = self.trial.download(HEARINGS).unwrap().remove(&id.into()).unwrap();
        hearing.messages.iter().map(|it| (it.speaker, it.speech.content.len())).collect()
    }
}

#[test]
fn people_are_seen_within_a_square_of_30_m_and_through_doors_and_blockades_but_not_walls() {
    let drill = Drill::new("policeforce@1 policeforce@1 policeforce@1 civilian@11");
    drill.block([20.0, 25.0], [0.0, 6.0]);
    drill.put(A, 15.0, 0.5);
    drill.put(B, 44.9, 5.5);
    drill.put(C, 45.1, 0.5);
    assert_eq!(drill.sight(A), Sight { areas: vec![1, 2, HOUSE, 12], people: vec![A, B, D] });
    drill.put(A, 5.0, 3.0);
    assert_eq!(drill.sight(A).people, [A]);
    drill.step([(A, go([HOUSE]))]);
    assert_eq!(drill.sight(A).areas, [1, HOUSE]);
}

#[test]
fn a_voice_carries_30_m_through_walls_and_one_message_of_256_bytes() {
    let drill = Drill::new("policeforce@1 policeforce@1 policeforce@1 policeforce@11");
    drill.put(A, 5.0, 3.0);
    drill.put(B, 34.9, 3.0);
    drill.put(C, 35.1, 3.0);
    drill.hurt(A, 10_000, 5, [0.0; 2]);
    drill.step([(A, say(0, 257)), (A, say(0, 256)), (A, say(0, 1))]);
    assert_eq!(
        [A, B, C, D].map(|id| drill.heard(id)),
        [vec![(A, 256)], vec![(A, 256)], vec![], vec![(A, 256)]]
    );
    drill.hurt(A, 0, 0, [0.0; 2]);
    drill.step([(A, say(0, 1))]);
    assert_eq!(drill.heard(B), []);
}

#[test]
fn radio_reaches_subscribers_at_once_and_a_platoon_has_one_channel_and_a_centre_two() {
    let drill = Drill::new("policeforce@1 policeforce@10 policeforce@1 firestation@15");
    drill.step([(A, say(1, 5)), (B, tune(&[1])), (15, tune(&[1, 2])), (C, say(2, 6))]);
    assert_eq!([A, B, 15].map(|id| drill.heard(id)), [vec![], vec![(A, 5)], vec![(A, 5), (C, 6)]]);
    drill.step([(B, tune(&[0, 2])), (15, say(1, 7)), (B, say(1, 8)), (C, say(2, 6))]);
    assert_eq!(drill.heard(B), [(15, 7), (B, 8)]);
    drill.step([(B, tune(&[2])), (A, say(1, 5))]);
    assert_eq!(drill.heard(B), []);
}

#[test]
fn senders_share_a_band_and_what_follows_an_overflow_is_lost_too() {
    let drill = Drill::new("policeforce@1 policeforce@1 policeforce@1");
    drill.step([(A, tune(&[1])), (A, say(1, 1024))]);
    assert_eq!(drill.heard(A), [(A, 1024)]);
    drill.step([(A, say(1, 1025))]);
    assert_eq!(drill.heard(A), []);
    drill.step([(B, say(1, 600)), (B, say(1, 500)), (B, say(1, 10))]);
    assert_eq!(drill.heard(A), [(B, 600)]);
}

#[test]
fn the_seed_decides_who_gets_through_a_full_band_but_a_centre_always_does() {
    let winner = |seed| {
        let drill =
            Drill::with(seed, "firebrigade@1 policeforce@1 policeoffice@15", "", "").after(2);
        drill.step([(A, tune(&[1])), (A, say(1, 500)), (B, say(1, 500)), (15, say(1, 500))]);
        let [(15, _), (winner, _)] = drill.heard(A)[..] else { panic!("{:?}", drill.heard(A)) };
        winner
    };
    assert!((12..=28).contains(&(0..40).filter(|&seed| winner(seed) == A).count()));
}

#[test]
fn noise_loses_and_empties_messages_at_its_rates() {
    let noise = [("input.failure", 0.1), ("output.dropout", 0.05)].map(|(kind, p)| {
        format!("comms.channels.1.noise.{kind}.use: yes\ncomms.channels.1.noise.{kind}.p: {p}\n")
    });
    let drill = Drill::with(1, "policeforce@1", &noise.concat(), "").after(2);
    let mut heard = Vec::new();
    for _ in 0..4 {
        drill.step(std::iter::repeat_n((A, say(1, 1)), 1000).chain([(A, tune(&[1]))]));
        heard.extend(drill.heard(A));
    }
    let empty = heard.iter().filter(|(_, length)| *length == 0).count();
    assert!(heard.len().abs_diff(3600) < 60 && empty.abs_diff(180) < 40, "{} {empty}", heard.len());
}
