//! Records, arrays with a shape, and tables that are keyed by text.

use libfuss::{
    Array, Cycle, Data, Declaration, Harness, Module, Phase, Program, TextTable, Trial, Value,
};
use serde::{Deserialize, Serialize};

use super::is_refused;

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
struct Car {
    plate: String,
    energy: f64,
    seats: u8,
    state: State,
    place: Place,
    stops: Vec<Place>,
    due: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
enum State {
    #[default]
    Parked,
    Charging,
    Away,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
struct Place {
    at: [i32; 2],
}

#[derive(Default, Deserialize, Serialize)]
struct Unfit {
    by_name: std::collections::BTreeMap<String, f64>,
}

libfuss::record_data!(Car, Unfit);

const CARS: TextTable<Car> = TextTable::new("cars");
const ORDER: Value<String> = Value::new("order");
const GRID: Value<Array<f32>> = Value::new("grid");

/// It keeps only the cars that are not away.
#[derive(Deserialize)]
struct Garage {
    #[serde(default)]
    is_unfit: bool,
}

impl Module for Garage {
    fn declare(&self, me: &mut Declaration) {
        let tidying = me.join_phase(Phase::event("tidy")).updates(CARS).writes(ORDER).reads(GRID);
        if self.is_unfit {
            tidying.reads(Value::<Unfit>::new("unfit"));
        }
    }

    fn cycle(&mut self, cycle: &mut Cycle) -> libfuss::Result {
        let cars = cycle.download(CARS)?;
        cycle.upload(ORDER, Vec::from_iter(cars.iter().map(|(name, _)| name)).join(" "))?;
        cycle.upload(CARS, ("dropped again".into(), Car::default()))?;
        let here = cars.iter().filter(|(_, car)| car.state != State::Away);
        cycle.upload_table(CARS, here.map(|(name, car)| (name.into(), car.clone())))
    }
}

fn start(scenario: &str) -> Result<Trial, String> {
    Trial::start(&Program::new().module::<Garage>("garage"), scenario)
        .map_err(|error| error.to_string())
}

#[test]
fn a_record_survives_its_encoding() {
    let stops = vec![Place { at: [1, -2] }, Place::default()];
    let car = Car {
        plate: "é".into(),
        energy: -0.0,
        seats: 255,
        state: State::Away,
        stops,
        due: Some(0.0),
        ..Car::default()
    };
    let back = Car::from_bytes(&car.to_bytes()).unwrap();
    assert!(back == car && back.energy.is_sign_negative(), "{back:?}");
    assert!(Car::from_bytes(&[0xff]).is_err());
    is_refused(
        start("modules.garage.parameters.is_unfit = true"),
        &["Unfit` cannot be a record: it holds a map"],
    );
}

#[test]
fn a_scenario_gives_them_by_name_and_a_whole_table_replaces_its_rows() {
    let trial = start(
        "[modules.garage]\n[blocks]\ngrid = [[1, 2, 3], [4, 5, 6]]
         cars.no-10 = { plate = 'B 7', state = 'Charging', place.at = [3, 4] }
         cars.no-9 = { state = 'Away', place.at = [0, 0] }",
    )
    .unwrap();
    trial.step(1).unwrap();
    assert_eq!(trial.download(ORDER).unwrap(), "no-9 no-10");
    let car = Car {
        plate: "B 7".into(),
        state: State::Charging,
        place: Place { at: [3, 4] },
        ..Car::default()
    };
    assert_eq!(Vec::from_iter(trial.download(CARS).unwrap()), [("no-10".into(), car)]);
    assert_eq!(
        trial.download(GRID).unwrap(),
        Array::new([2, 3], vec![1., 2., 3., 4., 5., 6.]).unwrap()
    );
    is_refused(
        start("[modules.garage]\n[blocks]\ngrid = [[1], [2, 3]]"),
        &["its lists differ in length"],
    );
    is_refused(
        start("modules.garage.units.cars = 'kW'"),
        &["holds Car { due: float, energy: float,", "Only numbers"],
    );
}

#[test]
fn a_harness_replaces_rows_too() {
    let mut test = Harness::new(Garage { is_unfit: false });
    test.upload(CARS, ("a".into(), Car { state: State::Away, ..Car::default() })).unwrap();
    test.upload(CARS, ("b".into(), Car::default())).unwrap();
    test.cycle("tidy").unwrap();
    assert_eq!(Vec::from_iter(test.download(CARS).unwrap().iter().map(|(name, _)| name)), ["b"]);
}
