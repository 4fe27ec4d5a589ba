//! What every agent can work out before the start, from the map alone.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use fuss_rescue_model::area::Kind;
use fuss_rescue_model::atlas::{Atlas, Place};
use fuss_rescue_model::geometry::Bounds;
use fuss_rescue_model::{Id, Map, Point, RadioSettings, Role};

/// A larger city gets more channels, if it has them, so that nobody hears more.
const BUILDINGS_PER_CHANNEL: usize = 600;

pub struct Briefing {
    pub atlas: Atlas,
    /// The buildings that each agent is to search. Each service covers the whole city.
    pub districts: BTreeMap<Id, Vec<Id>>,
    /// By an area's index: the radio channel that is used there or, if there is none, the voice.
    pub channels: Vec<u32>,
    /// By centre.
    pub posts: BTreeMap<Id, Post>,
    pub refuges: Vec<Id>,
    /// Refuges and hydrants.
    pub taps: Vec<Id>,
}

/// What a centre is in charge of: one platoon, on some of the radio's channels.
pub struct Post {
    pub platoon: Role,
    pub channels: Vec<u32>,
}

impl Briefing {
    pub fn new(map: &Map, radio: &RadioSettings) -> Self {
        let atlas = Atlas::new(map);
        let of_kinds = |kinds: &[Kind]| -> Vec<_> {
            atlas.places.iter().filter(|it| kinds.contains(&it.kind)).map(|it| it.id).collect()
        };
        let buildings = atlas.places.iter().filter(|place| place.kind.is_building());
        let mut buildings: Vec<_> =
            buildings.map(|place: &Place| (place.centre, place.id)).collect();
        let mut districts = BTreeMap::new();
        for role in [Role::AmbulanceTeam, Role::FireBrigade, Role::PoliceForce] {
            let agents = map.agents.iter().filter(|agent| agent.role() == role);
            let mut starts: Vec<_> =
                agents.filter_map(|it| Some((atlas.place(it.area)?.centre, it.id))).collect();
            share_out(&mut starts, &mut buildings, &mut districts);
        }
        let (refuges, taps) = (of_kinds(&[Kind::Refuge]), of_kinds(&[Kind::Refuge, Kind::Hydrant]));
        let channels = channels(&atlas, buildings.len(), radio);
        let posts = posts(map, radio, &channels);
        Self { channels, posts, atlas, districts, refuges, taps }
    }

    pub fn has_centre(&self, platoon: Role, channel: u32) -> bool {
        self.posts.values().any(|post| post.platoon == platoon && post.channels.contains(&channel))
    }
}

/// The centres of a service take the radios in use, each as many as it may hear.
fn posts(map: &Map, radio: &RadioSettings, channels: &[u32]) -> BTreeMap<Id, Post> {
    let is_radio = |&number: &u32| radio.channels[number as usize].range.is_none();
    let in_use = Vec::from_iter(BTreeSet::from_iter(channels.iter().copied().filter(is_radio)));
    let mut posts = BTreeMap::new();
    for (role, platoon) in [
        (Role::AmbulanceCentre, Role::AmbulanceTeam),
        (Role::FireStation, Role::FireBrigade),
        (Role::PoliceOffice, Role::PoliceForce),
    ] {
        let centres =
            map.agents.iter().filter(|it| it.role() == role && radio.most_for_centres > 0);
        let shares = in_use.chunks(radio.most_for_centres.max(1) as usize);
        posts.extend(
            centres
                .zip(shares)
                .map(|(it, share)| (it.id, Post { platoon, channels: share.into() })),
        );
    }
    posts
}

/// The widest come first.
fn channels(atlas: &Atlas, buildings: usize, radio: &RadioSettings) -> Vec<u32> {
    let has_radio =
        radio.most_for_platoons > 0 && radio.channels.iter().any(|it| it.range.is_none());
    let mut usable: Vec<_> =
        (0..).zip(&radio.channels).filter(|(_, it)| it.range.is_none() == has_radio).collect();
    usable.sort_by_key(|(_, channel)| Reverse(channel.most_bytes));
    let needed = usable.iter().take((buildings / BUILDINGS_PER_CHANNEL).max(1));
    let mut masts: Vec<_> = needed.map(|&(number, _)| (Point::default(), number)).collect();
    let mut places: Vec<_> = atlas.places.iter().map(|place| (place.centre, place.id)).collect();
    let mut regions = BTreeMap::new();
    share_out(&mut masts, &mut places, &mut regions);
    let of_areas =
        regions.into_iter().flat_map(|(it, areas)| areas.into_iter().map(move |id| (id, it)));
    BTreeMap::from_iter(of_areas).into_values().collect()
}

/// Halves the agents and the buildings along the same axis, again and again, so that each agent
/// gets an equal share near its start.
fn share_out(
    agents: &mut [(Point, Id)],
    buildings: &mut [(Point, Id)],
    districts: &mut BTreeMap<Id, Vec<Id>>,
) {
    if agents.len() < 2 {
        let district = || buildings.iter().map(|&(_, id)| id).collect();
        districts.extend(agents.first().map(|&(_, id)| (id, district())));
        return;
    }
    let Bounds { low, high } = Bounds::of(&buildings.iter().map(|&(at, _)| at).collect::<Vec<_>>());
    let is_wide = high.x - low.x > high.y - low.y;
    for things in [&mut *agents, &mut *buildings] {
        things.sort_by_key(|&(at, id)| (if is_wide { at.x } else { at.y }, id));
    }
    let (half, count) = (agents.len() / 2, agents.len());
    let (near, far) = buildings.split_at_mut(buildings.len() * half / count);
    share_out(&mut agents[..half], near, districts);
    share_out(&mut agents[half..], far, districts);
}
