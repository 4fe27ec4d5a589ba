//! Areas, blockades and people as the league has them: lists of numbered properties.

use fuss_rescue_model::area::Kind;
use fuss_rescue_model::senses::{Percept, SeenArea, SeenPerson};
use fuss_rescue_model::{Area, Blockade, Health, Id, Person, Point, Role, geometry};
use prost::{Message, Oneof};

use super::{Numbers, kind_of};

const BLOCKADE: i32 = 0x1103;
/// Nothing in the league uses it up.
const FULL_STAMINA: u32 = 10_000;
const USUAL_REFILL_CAPACITY: u32 = 1000;

#[derive(Clone, Copy)]
enum Name {
    X = 0x1206,
    Y = 0x1207,
    Blockades = 0x1208,
    RepairCost = 0x1209,
    Floors = 0x120a,
    Attributes = 0x120b,
    Fieryness = 0x120d,
    Brokenness = 0x120e,
    Material = 0x120f,
    GroundArea = 0x1210,
    TotalArea = 0x1211,
    Corners = 0x1212,
    Edges = 0x1213,
    Position = 0x1214,
    Direction = 0x1215,
    Trail = 0x1216,
    Stamina = 0x1217,
    Hp = 0x1218,
    Damage = 0x1219,
    Buriedness = 0x121a,
    Travelled = 0x121b,
    Water = 0x121c,
    Temperature = 0x121d,
    Importance = 0x121e,
    Capacity = 0x121f,
    Beds = 0x1220,
    OccupiedBeds = 0x1221,
    RefillCapacity = 0x1222,
    Waiting = 0x1223,
}

#[derive(Message)]
pub struct Entity {
    #[prost(int32, tag = 1)]
    pub kind: i32,
    #[prost(uint32, tag = 2)]
    pub id: Id,
    #[prost(message, repeated, tag = 3)]
    pub properties: Vec<Property>,
}

#[derive(Message)]
pub struct Property {
    #[prost(int32, tag = 1)]
    name: i32,
    #[prost(bool, tag = 2)]
    is_defined: bool,
    #[prost(oneof = "Value", tags = "3, 7, 9")]
    value: Option<Value>,
}

#[derive(Oneof)]
enum Value {
    #[prost(int32, tag = 3)]
    Number(i32),
    #[prost(message, tag = 7)]
    Numbers(Numbers),
    #[prost(message, tag = 9)]
    Edges(Edges),
}

#[derive(Message)]
struct Edges {
    #[prost(message, repeated, tag = 1)]
    edges: Vec<Edge>,
}

#[derive(Message)]
struct Edge {
    #[prost(int32, tag = 1)]
    start_x: i32,
    #[prost(int32, tag = 2)]
    start_y: i32,
    #[prost(int32, tag = 3)]
    end_x: i32,
    #[prost(int32, tag = 4)]
    end_y: i32,
    #[prost(int32, tag = 5)]
    neighbour: i32,
}

impl Entity {
    fn new(kind: i32, id: Id) -> Self {
        Self { kind, id, properties: Vec::new() }
    }

    fn of_area(area: &Area) -> Self {
        let kind = match area.kind() {
            Kind::Road => 0x1102,
            Kind::Refuge => 0x1105,
            Kind::Hydrant => 0x1106,
            Kind::GasStation => 0x1107,
            Kind::FireStation => kind_of(Role::FireStation),
            Kind::AmbulanceCentre => kind_of(Role::AmbulanceCentre),
            Kind::PoliceOffice => kind_of(Role::PoliceOffice),
            // A plain building.
            _ => 0x1104,
        };
        Self::new(kind, area.id)
    }

    fn with(mut self, name: Name, value: Option<Value>) -> Self {
        self.properties.push(Property { name: name as i32, is_defined: value.is_some(), value });
        self
    }

    fn number(self, name: Name, number: impl TryInto<i32>) -> Self {
        self.with(name, Some(Value::Number(number.try_into().unwrap_or(i32::MAX))))
    }

    fn numbers(self, name: Name, values: impl Iterator<Item = i32>) -> Self {
        self.with(name, Some(Value::Numbers(Numbers { values: values.collect() })))
    }

    fn points(self, name: Name, points: &[Point]) -> Self {
        self.numbers(name, points.iter().flat_map(|point| [point.x, point.y]))
    }

    fn at(self, point: Point) -> Self {
        self.number(Name::X, point.x).number(Name::Y, point.y)
    }
}

/// As it was before the earthquake.
pub fn area(area: &Area, wall_neighbour: i32) -> Entity {
    let edge = |(this, next): (fuss_rescue_model::Edge, fuss_rescue_model::Edge)| Edge {
        start_x: this.start.x,
        start_y: this.start.y,
        end_x: next.start.x,
        end_y: next.start.y,
        neighbour: this.neighbour.map_or(wall_neighbour, Id::cast_signed),
    };
    let edges = Value::Edges(Edges { edges: geometry::pairs(&area.edges).map(edge).collect() });
    let entity = Entity::of_area(area)
        // The league rounds down, and agents may have stored its numbers.
        .at(Point::nearest(geometry::exact_centroid(&area.outline()).floor()))
        .with(Name::Edges, Some(edges));
    if !area.kind().is_building() {
        return entity;
    }
    let ground = area.ground_area() as u64;
    let building = entity
        .number(Name::Floors, area.floors)
        .number(Name::Material, area.material)
        .number(Name::Attributes, 0)
        .number(Name::GroundArea, ground)
        .number(Name::TotalArea, ground * u64::from(area.floors))
        .number(Name::Importance, area.importance)
        .number(Name::Capacity, 0);
    match area.kind() {
        Kind::Refuge => building
            .number(Name::Beds, area.beds)
            .number(Name::OccupiedBeds, 0)
            .number(Name::Waiting, 0)
            .number(Name::RefillCapacity, area.refill_capacity.unwrap_or(USUAL_REFILL_CAPACITY)),
        _ => building,
    }
}

/// A centre's own building.
pub fn home(building: &Area, wall_neighbour: i32) -> Entity {
    area(building, wall_neighbour).number(Name::Fieryness, 0).number(Name::Brokenness, 0)
}

/// As it is known at the start: with its health only to itself.
pub fn platoon(id: Id, body: &Person, own_health: Option<&Health>, tank: u32) -> Entity {
    let entity = match own_health {
        Some(it) => {
            let (hp, damage, buriedness) = (it.hp, it.damage(), it.buriedness);
            let me = person(SeenPerson { id, person: body, hp, damage, buriedness });
            me.points(Name::Trail, &body.trail).number(Name::Travelled, 0)
        }
        None => Entity::new(kind_of(body.role()), id).at(body.at).number(Name::Position, body.area),
    };
    if body.role() == Role::FireBrigade { entity.number(Name::Water, tank) } else { entity }
}

pub fn seen(percept: &Percept) -> Vec<Entity> {
    let mut entities = Vec::new();
    for SeenArea { area, brokenness, fire, blockades } in percept.areas() {
        entities.extend(blockades.iter().map(|it| blockade(it, area.id)));
        entities.push(match Entity::of_area(area) {
            building if area.kind().is_building() => building
                .number(Name::Brokenness, brokenness)
                .number(Name::Capacity, 0)
                .number(Name::Fieryness, fire.fieryness)
                .number(Name::Temperature, fire.temperature as i32),
            road => road.numbers(Name::Blockades, blockades.iter().map(|it| it.id.cast_signed())),
        });
    }
    for (refuge, ward) in percept.wards() {
        let in_sight = entities.iter().position(|entity| entity.id == refuge.id);
        let entity =
            in_sight.map_or_else(|| Entity::of_area(refuge), |index| entities.remove(index));
        let beds =
            entity.number(Name::Beds, refuge.beds).number(Name::OccupiedBeds, ward.in_beds.len());
        entities.push(beds.number(Name::Waiting, ward.waiting.len()));
    }
    entities.extend(percept.people().map(|seen| match person(seen) {
        me if seen.id == percept.agent.id => {
            let me = me.points(Name::Trail, &seen.person.trail);
            if seen.person.role() == Role::FireBrigade {
                me.number(Name::Water, percept.water())
            } else {
                me
            }
        }
        other => other,
    }));
    entities
}

fn blockade(blockade: &Blockade, road: Id) -> Entity {
    Entity::new(BLOCKADE, blockade.id)
        .at(geometry::centroid(&blockade.outline))
        .number(Name::Position, road)
        .points(Name::Corners, &blockade.outline)
        .number(Name::RepairCost, blockade.repair_cost)
}

fn person(SeenPerson { id, person, hp, damage, buriedness }: SeenPerson) -> Entity {
    let entity = Entity::new(kind_of(person.role()), id);
    let placed = match person.carrier {
        Some(carrier) => {
            entity.number(Name::Position, carrier).with(Name::X, None).with(Name::Y, None)
        }
        None => entity.number(Name::Position, person.area).at(person.at),
    };
    placed
        .number(Name::Direction, 0)
        .number(Name::Stamina, FULL_STAMINA)
        .number(Name::Hp, hp)
        .number(Name::Damage, damage)
        .number(Name::Buriedness, buriedness)
}
