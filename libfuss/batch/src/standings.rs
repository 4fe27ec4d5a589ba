//! What a league's results come to. Its fields are those of `summary.json`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::folder::LEAGUE_FORMAT;
use crate::outcome::Outcome;
use crate::plan::{Fixture, Plan};
use crate::rating::{Meetings, ratings};
use crate::summary::Record;

const FOR_A_WIN: usize = 3;

#[derive(Serialize)]
pub struct Standings {
    format: u32,
    seed: u64,
    pub invalid: usize,
    pub unplayed: usize,
    teams: BTreeMap<String, String>,
    /// By points, then goal balance, then goals.
    pub table: Vec<Place>,
    pub pairings: Vec<Record>,
}

#[derive(Default, Serialize)]
pub struct Place {
    pub team: String,
    pub matches: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    pub goals_for: i64,
    pub goals_against: i64,
    pub points: usize,
    pub rating: i64,
}

impl Standings {
    pub fn new(plan: &Plan, results: &BTreeMap<Fixture, Outcome>) -> Self {
        let mut outcomes = BTreeMap::from_iter(
            plan.pairings().map(|(second, first)| ([first, second], Vec::new())),
        );
        for (fixture, outcome) in results {
            outcomes.entry([fixture.version, fixture.opponent]).or_default().push(outcome);
        }
        let mut table = Vec::from_iter(
            plan.names.iter().map(|name| Place { team: name.clone(), ..Place::default() }),
        );
        let (mut pairings, mut meetings) = (Vec::new(), Vec::new());
        for (teams @ [first, second], outcomes) in outcomes {
            let it = Record::new((plan.version_name(first), plan.opponent_name(second)), outcomes);
            table[first].add([it.wins, it.draws, it.losses], [it.goals_for, it.goals_against]);
            table[second].add([it.losses, it.draws, it.wins], [it.goals_against, it.goals_for]);
            let points = [it.wins, it.losses].map(|won| won as f64 + it.draws as f64 / 2.0);
            meetings.push(Meetings { teams, points });
            pairings.push(it);
        }
        for (place, rating) in table.iter_mut().zip(ratings(plan.names.len(), &meetings)) {
            place.rating = rating.round() as i64;
        }
        table.sort_by_key(|it| Reverse((it.points, it.goals_for - it.goals_against, it.goals_for)));
        Self {
            format: LEAGUE_FORMAT,
            seed: plan.seed,
            invalid: pairings.iter().map(|it| it.invalid).sum(),
            unplayed: plan.fixtures().count() - results.len(),
            teams: plan.names.iter().cloned().zip(plan.left.clone()).collect(),
            table,
            pairings,
        }
    }
}

impl Place {
    fn add(&mut self, [wins, draws, losses]: [usize; 3], [scored, conceded]: [i64; 2]) {
        self.matches += wins + draws + losses;
        self.wins += wins;
        self.draws += draws;
        self.losses += losses;
        self.goals_for += scored;
        self.goals_against += conceded;
        self.points += FOR_A_WIN * wins + draws;
    }
}
