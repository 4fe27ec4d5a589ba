//! How a match ended.

use std::fmt;

use fuss_soccer_model::blocks::WORLD;
use fuss_soccer_model::{Side, World};
use fuss_soccer_referee::steward;
use libfuss::Result;
use libfuss::launch::{Report, Run};
use serde::Serialize;

#[derive(Serialize)]
pub struct MatchResult {
    #[serde(flatten)]
    pub report: Report,
    #[serde(flatten)]
    score: Score,
}

#[derive(Serialize)]
pub struct Score {
    left: TeamScore,
    right: TeamScore,
}

#[derive(Serialize)]
struct TeamScore {
    name: String,
    score: u32,
    /// Those scored, if there was a shoot-out.
    #[serde(skip_serializing_if = "Option::is_none")]
    penalties: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    won_toss: bool,
}

impl MatchResult {
    pub fn wait_for(run: &Run) -> Result<Self> {
        let report = run.finish().map_err(|error| steward::in_own_words(error.to_string()))?;
        Ok(Self { report, score: Score::of(&run.download(WORLD).unwrap_or_default()) })
    }
}

impl fmt::Display for MatchResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (outcome, score) = (self.report.outcome(), self.score.to_string());
        // The referee's outcome is a shorter form of the score, which need not be given twice.
        if score.starts_with(outcome) && !outcome.contains(char::is_control) {
            f.write_str(&self.report.to_string().replacen(outcome, &score, 1))
        } else {
            write!(f, "{score}\n{}", self.report)
        }
    }
}

impl Score {
    pub fn of(world: &World) -> Self {
        let had_shoot_out = Side::BOTH.iter().any(|&side| world[side].penalties_taken > 0);
        let [left, right] = [&world.left, &world.right].map(|team| TeamScore {
            name: team.name.clone(),
            score: team.score,
            penalties: had_shoot_out.then_some(team.penalties_scored),
            won_toss: team.won_toss,
        });
        Self { left, right }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { left, right } = self;
        write!(f, "{} {} - {} {}", left.name, left.score, right.score, right.name)?;
        if let Some((left, right)) = left.penalties.zip(right.penalties) {
            write!(f, ", {left} - {right} on penalties")?;
        }
        let winner = [left, right].into_iter().find(|team| team.won_toss);
        winner.map_or(Ok(()), |team| write!(f, ", {} won the toss", team.name))
    }
}
