//! `misc.*`

use fuss_rescue_model::InjurySettings;
use fuss_rescue_model::injury_settings::{Class, Course};
use fuss_sdk::Result;

use super::{AMOUNT, MATERIALS, normal};
use crate::config::Config;

const DEGREES: [&str; 4] = ["none", "partial", "half", "all"];
const CAUSES: [&str; 3] = ["collapse", "bury", "fire"];
const SEVERITIES: [&str; 3] = ["slight", "serious", "critical"];

pub fn read(config: &mut Config) -> Result<InjurySettings> {
    let classes = (0..MATERIALS.len())
        .flat_map(|material| (0..DEGREES.len()).map(move |degree| (material, degree)));
    Ok(InjurySettings {
        classes: classes
            .map(|(material, degree)| class(config, material, degree))
            .collect::<Result<_>>()?,
        courses: (0..CAUSES.len()).map(|cause| course(config, cause)).collect::<Result<_>>()?,
    })
}

fn class(config: &mut Config, material: usize, degree: usize) -> Result<Class> {
    const BURIEDNESS: [[u32; 4]; 3] = [[0, 20, 30, 60], [0, 20, 35, 70], [0, 35, 60, 80]];
    let (burial, of_collapse, of_burial) = match (MATERIALS[material], DEGREES[degree]) {
        (_, "none") => (0.0, [0.0; 3], [0.0; 3]),
        ("wood", _) => (1.0, [0.5, 0.3, 0.02], [0.4, 0.5, 0.1]),
        _ => (0.008, [0.1, 0.03, 0.005], [0.4, 0.5, 0.1]),
    };
    let name = format!("{}.{}", MATERIALS[material], DEGREES[degree]);
    let mut injury_chances = Vec::new();
    for (cause, defaults) in CAUSES.into_iter().zip([of_collapse, of_burial, [0.4, 0.2, 0.1]]) {
        for (severity, default) in SEVERITIES.into_iter().zip(defaults) {
            injury_chances
                .push(config.chance(&format!("misc.injury.{cause}.{name}.{severity}"), default)?);
        }
    }
    Ok(Class {
        burial_chance: config.chance(&format!("misc.buriedness.{name}.rate"), burial)?,
        buriedness: config.number(
            &format!("misc.buriedness.{name}.value"),
            BURIEDNESS[material][degree],
            AMOUNT,
        )?,
        injury_chances,
    })
}

fn course(config: &mut Config, cause: usize) -> Result<Course> {
    let (harms, factors, k, l) = [
        ([2, 10, 10_000], [0.2; 3], 0.00025, 0.01),
        ([3, 15, 100], [0.2; 3], 0.000035, 0.01),
        ([5, 20, 100], [1.0, 0.2, 1.0], 0.00025, 0.03),
    ][cause];
    let prefix = format!("misc.injury.{}", CAUSES[cause]);
    let mut course = Course {
        harms: Vec::new(),
        // A civilian's is first.
        factors: vec![1.0],
        k: config.number(&format!("{prefix}.k"), k, 0.0..=1e6)?,
        l: config.number(&format!("{prefix}.l"), l, 0.0..=1e6)?,
        noise: normal(config, &format!("{prefix}.noise"), 0.1, 0.01)?,
    };
    for (severity, default) in SEVERITIES.into_iter().zip(harms) {
        course.harms.push(config.number(&format!("{prefix}.{severity}"), default, AMOUNT)?);
    }
    for (platoon, default) in ["ambulance", "fire", "police"].into_iter().zip(factors) {
        course.factors.push(config.number(
            &format!("{prefix}.multiplier.{platoon}"),
            default,
            0.0..=1e3,
        )?);
    }
    Ok(course)
}
