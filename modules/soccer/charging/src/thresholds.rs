//! The model's settings, in metres, seconds and degrees.

use serde::Deserialize;

#[derive(Clone, Copy, Debug)]
pub struct Thresholds {
    pub min_speed: f64,
    pub min_ball_angle: f64,
    pub min_distance_difference: f64,
    pub min_angle_difference: f64,
    pub immunity_time: f64,
    pub max_ball_distance: f64,
    pub min_ball_distance: f64,
    pub min_collision_speed: f64,
}

impl Thresholds {
    pub const PAPER: Self = Self {
        min_speed: 0.3,
        min_ball_angle: 30.0,
        min_distance_difference: 0.2,
        min_angle_difference: 15.0,
        immunity_time: 1.0,
        max_ball_distance: 1.0,
        min_ball_distance: 0.1,
        min_collision_speed: 0.2,
    };

    /// 2D players run ten times as fast as the paper's robots, and kick from further off.
    pub const TWO_D: Self =
        Self { min_speed: 7.0, min_collision_speed: 6.0, max_ball_distance: 3.0, ..Self::PAPER };
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Preset {
    #[default]
    Paper,
    #[serde(rename = "2d")]
    TwoD,
}

/// A preset, and what differs from it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Chosen {
    preset: Preset,
    min_speed: Option<Measure>,
    min_ball_angle: Option<Measure>,
    min_distance_difference: Option<Measure>,
    min_angle_difference: Option<Measure>,
    immunity_time: Option<Measure>,
    max_ball_distance: Option<Measure>,
    min_ball_distance: Option<Measure>,
    min_collision_speed: Option<Measure>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Measure(f64);

impl TryFrom<f64> for Measure {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        (0.0..=1000.0)
            .contains(&number)
            .then_some(Self(number))
            .ok_or("give a number from 0 to 1000")
    }
}

impl Chosen {
    pub fn thresholds(&self) -> Thresholds {
        let preset = match self.preset {
            Preset::Paper => Thresholds::PAPER,
            Preset::TwoD => Thresholds::TWO_D,
        };
        let or = |given: Option<Measure>, usual| given.map_or(usual, |it| it.0);
        Thresholds {
            min_speed: or(self.min_speed, preset.min_speed),
            min_ball_angle: or(self.min_ball_angle, preset.min_ball_angle),
            min_distance_difference: or(
                self.min_distance_difference,
                preset.min_distance_difference,
            ),
            min_angle_difference: or(self.min_angle_difference, preset.min_angle_difference),
            immunity_time: or(self.immunity_time, preset.immunity_time),
            max_ball_distance: or(self.max_ball_distance, preset.max_ball_distance),
            min_ball_distance: or(self.min_ball_distance, preset.min_ball_distance),
            min_collision_speed: or(self.min_collision_speed, preset.min_collision_speed),
        }
    }
}
