//! `scenario.xml`: who starts where, and which areas are special.

use fuss_rescue_model::area::Kind;
use fuss_rescue_model::{Aftershock, Area, Role};
use fuss_sdk::Result;
use roxmltree::Node;

use crate::plan::Plan;
use crate::xml::{Xml, is};

const MOST_PEOPLE: usize = 100_000;
const PEOPLE: [(&str, Role); 4] = [
    ("civilian", Role::Civilian),
    ("ambulanceteam", Role::AmbulanceTeam),
    ("firebrigade", Role::FireBrigade),
    ("policeforce", Role::PoliceForce),
];
const AREAS: [(&str, Kind); 6] = [
    ("refuge", Kind::Refuge),
    ("hydrant", Kind::Hydrant),
    ("gasstation", Kind::GasStation),
    ("ambulancecentre", Kind::AmbulanceCentre),
    ("firestation", Kind::FireStation),
    ("policeoffice", Kind::PoliceOffice),
];

pub fn has_fires(xml: &Xml) -> bool {
    xml.root("scenario").is_ok_and(|root| root.children().any(|it| is(it, "fire")))
}

/// `refuge` has the capacities of one for which the scenario gives none.
pub fn apply(xml: &Xml, areas: Vec<Area>, refuge: &Area) -> Result<Plan> {
    let mut plan = Plan { areas, ..Plan::default() };
    for element in xml.root("scenario")?.children().filter(Node::is_element) {
        if let Some(role) = named(element, &PEOPLE) {
            plan.people.push((role, location(xml, element, &mut plan.areas, None)?.id));
            if plan.people.len() > MOST_PEOPLE {
                return Err(xml.mistake(element, format!("a city may have {MOST_PEOPLE} people")));
            }
        } else if let Some(kind) = named(element, &AREAS) {
            let area = location(xml, element, &mut plan.areas, Some(kind.is_building()))?;
            if ![Kind::Road, Kind::Building, kind].contains(&area.kind()) {
                return Err(xml.mistake(
                    element,
                    format!("area {} has been made something else already", area.id),
                ));
            }
            area.set_kind(kind);
            if kind == Kind::Refuge {
                let capacity = |name| xml.optional(element, name, "a whole number");
                area.beds = capacity("bedCapacity")?.unwrap_or(refuge.beds);
                area.refill_capacity = capacity("refillCapacity")?.or(refuge.refill_capacity);
            }
        } else if is(element, "fire") {
            plan.ignitions.push(location(xml, element, &mut plan.areas, Some(true))?.id);
        } else if is(element, "aftershock") {
            let step = xml.required(element, "time", "a step")?;
            let intensity: f64 = xml.required(element, "intensity", "a number")?;
            if !(0.0..).contains(&intensity) {
                return Err(xml.mistake(element, "`intensity` must be 0 or more"));
            }
            plan.aftershocks.push(Aftershock { step, intensity: intensity.min(1.0) });
        } else {
            let known = PEOPLE.map(|(name, _)| name).into_iter().chain(AREAS.map(|(name, _)| name));
            let known = known.collect::<Vec<_>>().join(", ");
            return Err(
                xml.mistake(element, format!("a scenario has only {known}, fire and aftershock"))
            );
        }
    }
    Ok(plan)
}

fn named<T: Copy>(element: Node, names: &[(&str, T)]) -> Option<T> {
    names.iter().find(|(name, _)| is(element, name)).map(|&(_, meaning)| meaning)
}

fn location<'a>(
    xml: &Xml,
    element: Node,
    areas: &'a mut [Area],
    is_building: Option<bool>,
) -> Result<&'a mut Area> {
    let id = xml.required(element, "location", "the id of an area")?;
    let index = areas.binary_search_by_key(&id, |area| area.id);
    let area =
        &mut areas[index.map_err(|_| xml.mistake(element, format!("the map has no area {id}")))?];
    match (is_building, area.kind().is_building()) {
        (Some(true), false) => {
            Err(xml.mistake(element, format!("{id} is a road, and must be a building")))
        }
        (Some(false), true) => {
            Err(xml.mistake(element, format!("{id} is a building, and must be a road")))
        }
        _ => Ok(area),
    }
}
