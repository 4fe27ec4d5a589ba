//! How one body is harmed, and how that goes on.

use fuss_rescue_model::area::Kind;
use fuss_rescue_model::hazard::Cause;
use fuss_rescue_model::injury_settings::Class;
use fuss_rescue_model::{Area, Hazard, Health, InjurySettings, Role};
use fuss_sdk::Random;

use crate::chance;

const CAUSES: usize = 3;
const SEVERITIES: usize = 3;
const CLASSES_PER_MATERIAL: usize = 4;
/// A hundred times what kills at once. A harm grows with its square, and would overflow.
const MOST_HARM: f64 = 1e6;

pub struct Blow<'a> {
    pub hazard: &'a Hazard,
    pub building: &'a Area,
    pub brokenness: u32,
    pub role: Role,
}

impl Blow<'_> {
    pub fn strike(&self, body: &mut Health, settings: &InjurySettings, random: &mut Random) {
        let class_of = |brokenness: u32| {
            let degree = (brokenness.div_ceil(25) as usize).min(CLASSES_PER_MATERIAL - 1);
            settings.classes.get(self.building.material() as usize * CLASSES_PER_MATERIAL + degree)
        };
        let Some(class) = class_of(self.brokenness) else { return };
        let can_bury =
            self.hazard.cause() == Cause::Collapse && self.building.kind() != Kind::Refuge;
        let before = class_of(self.hazard.brokenness_before).map_or(0, |class| class.buriedness);
        if can_bury && random.chance(class.burial_chance) && class.buriedness > before {
            body.buriedness = body.buriedness.saturating_add(class.buriedness - before);
            self.injure(body, Cause::Burial, class, settings, random);
        }
        self.injure(body, self.hazard.cause(), class, settings, random);
    }

    fn injure(
        &self,
        body: &mut Health,
        cause: Cause,
        class: &Class,
        settings: &InjurySettings,
        random: &mut Random,
    ) -> Option<()> {
        let course = settings.courses.get(cause as usize)?;
        let chances = class.injury_chances.chunks(SEVERITIES).nth(cause as usize)?;
        let severity = chance::pick(chances, random)?;
        let harm =
            f64::from(*course.harms.get(severity)?) * course.factors.get(self.role as usize)?;
        body.harm.resize(CAUSES, 0.0);
        body.harm[cause as usize] += harm.floor();
        Some(())
    }
}

pub fn worsen(body: &mut Health, settings: &InjurySettings, random: &mut Random) {
    progress(body, settings, random, |growth, noise| growth + noise);
    body.hp = body.hp.saturating_sub(body.damage());
}

pub fn heal(body: &mut Health, settings: &InjurySettings, random: &mut Random) {
    progress(body, settings, random, |growth, noise| -growth - 2.0 * noise);
    if body.damage() == 0 {
        body.harm.clear();
    }
}

fn progress(
    body: &mut Health,
    settings: &InjurySettings,
    random: &mut Random,
    change: fn(f64, f64) -> f64,
) {
    for (harm, course) in
        body.harm.iter_mut().zip(&settings.courses).filter(|(harm, _)| **harm > 0.0)
    {
        let noise = random.normal(course.noise.mean, course.noise.deviation);
        *harm = (*harm + change(course.k * *harm * *harm + course.l, noise)).clamp(0.0, MOST_HARM);
    }
}
