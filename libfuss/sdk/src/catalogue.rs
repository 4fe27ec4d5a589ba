//! The kinds of module that a program holds, and making one from its parameters.

use std::collections::BTreeMap;
use std::pin::Pin;

use fuss_proto::kernel::{Failure, Registered};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::instances::{Crowd, Entry, Gathering, Roster};
use crate::panics::without_panic;
use crate::parameters::parse;
use crate::session::failure;
use crate::{Declaration, Edge, Link, Module, Result, did_you_mean};

/// Makers, by kind.
#[derive(Clone, Default)]
pub struct Catalogue(BTreeMap<String, Maker>);

/// Makes a module of one kind.
#[derive(Clone, Copy)]
pub struct Maker {
    make: Make,
    /// An edge needs a thread and a [`Connection`](crate::link::Connection) of its own.
    pub is_edge: bool,
}

#[derive(Clone, Copy)]
enum Make {
    FromParameters(fn(&Value) -> Failing<Made>),
    Own(MakeOwn),
}

type Failing<T> = std::result::Result<T, Failure>;
type MakeOwn = fn(&Registered) -> Failing<Box<dyn Module>>;

pub(crate) enum Made {
    /// One, or one for each instance.
    Modules(Vec<Box<dyn Module>>),
    Edge(Box<dyn BoxedEdge>),
}

/// [`Edge`], in a form that can be boxed.
pub(crate) trait BoxedEdge: Send {
    fn declare(&self, me: &mut Declaration);
    fn run(self: Box<Self>, link: &mut Link) -> Pin<Box<dyn Future<Output = Result> + '_>>;
}

impl<E: Edge> BoxedEdge for E {
    fn declare(&self, me: &mut Declaration) {
        Edge::declare(self, me);
        me.wire.edge = true;
    }

    fn run(self: Box<Self>, link: &mut Link) -> Pin<Box<dyn Future<Output = Result> + '_>> {
        Box::pin(Edge::run(*self, link))
    }
}

impl Catalogue {
    /// It replaces any other of its kind.
    pub fn add_module<M: Module + DeserializeOwned>(&mut self, kind: &str) {
        let make =
            Make::FromParameters(|json| Ok(Made::Modules(vec![Box::new(parse::<M>(json)?)])));
        self.0.insert(kind.into(), Maker { make, is_edge: false });
    }

    /// The same for an edge.
    pub fn add_edge<E: Edge + DeserializeOwned>(&mut self, kind: &str) {
        let make = Make::FromParameters(|json| Ok(Made::Edge(Box::new(parse::<E>(json)?))));
        self.0.insert(kind.into(), Maker { make, is_edge: true });
    }

    /// One that a scenario asks for by a key of its own, and never by its kind.
    pub fn add_built_in(&mut self, kind: &str, make: MakeOwn) {
        self.0.insert(kind.into(), Maker { make: Make::Own(make), is_edge: false });
    }

    /// The error names the kinds that there are.
    pub fn maker(&self, kind: &str) -> std::result::Result<Maker, String> {
        self.0.get(kind).copied().ok_or_else(|| {
            let kinds = self.0.iter().filter(|(_, maker)| !matches!(maker.make, Make::Own(_)));
            let hint = did_you_mean(kind, kinds.map(|(kind, _)| kind.as_str()));
            format!("this program has no module of kind `{kind}`. {hint}")
        })
    }
}

impl Maker {
    /// Makes the module, or its instances, from what the kernel sent, and has each declare itself.
    pub(crate) fn make(
        self,
        name: &str,
        registered: &Registered,
    ) -> Failing<(Made, (Declaration, Option<Crowd>))> {
        without_panic(|| Ok(self.make_all(name, registered))).map_err(failure)?
    }

    fn make_all(
        self,
        name: &str,
        registered: &Registered,
    ) -> Failing<(Made, (Declaration, Option<Crowd>))> {
        let mut me = Declaration::of(name, registered.seed, |_| {});
        let parameters: Value = serde_json::from_str(&registered.parameters).map_err(failure)?;
        let roster = Roster::of(registered, &mut me)
            .map_err(|message| Failure { message, parameter: "each".into() })?;
        let Some(roster) = roster.filter(|_| !self.is_edge) else {
            let made = self.make_one(parameters, registered)?;
            made.declare(&mut me);
            return Ok((made, (me, None)));
        };
        let (mut gathering, mut modules) =
            (Gathering::new(&roster.section, registered.seed, me), Vec::new());
        for entry in &roster.entries {
            let made = self.make_instance(&parameters, &roster.columns, entry, registered);
            let made = made.map_err(|it| Failure {
                message: format!("{}: {}", roster.place_of(entry), it.message),
                ..it
            })?;
            let mut one = gathering.declaration_for(&entry.name);
            made.declare(&mut one);
            gathering.add(one).map_err(failure)?;
            modules.extend(if let Made::Modules(made) = made { made } else { Vec::new() });
        }
        Ok((Made::Modules(modules), gathering.finish().map_err(failure)?))
    }

    fn make_one(self, mut parameters: Value, registered: &Registered) -> Failing<Made> {
        match self.make {
            Make::Own(make) => Ok(Made::Modules(vec![make(registered)?])),
            Make::FromParameters(make) => make(&parameters).or_else(|failure| {
                if registered.dates.is_empty() {
                    return Err(failure);
                }
                fuss_text::text_to_dates(&mut parameters, &registered.dates);
                make(&parameters).or(Err(failure))
            }),
        }
    }

    /// A cell that looks like a number is given as text if the module will not have the number.
    fn make_instance(
        self,
        shared: &Value,
        columns: &[String],
        entry: &Entry,
        registered: &Registered,
    ) -> Failing<Made> {
        let cells = || {
            columns
                .iter()
                .zip(&entry.cells)
                .filter_map(|(name, cell)| Some((name.to_lowercase(), cell.as_ref()?)))
        };
        let (mut parameters, mut first_failure) = (shared.clone(), None::<Failure>);
        cells().for_each(|(name, cell)| parameters[name] = cell.value.clone());
        loop {
            let failure = match self.make_one(parameters.clone(), registered) {
                Ok(made) => return Ok(made),
                Err(failure) => failure,
            };
            match cells()
                .find(|(name, _)| *name == failure.parameter && !parameters[name].is_string())
            {
                Some((name, cell)) => parameters[name] = cell.text.clone().into(),
                None => {
                    return Err(first_failure
                        .filter(|it| it.parameter == failure.parameter)
                        .unwrap_or(failure));
                }
            }
            first_failure = Some(failure);
        }
    }
}

impl Made {
    fn declare(&self, me: &mut Declaration) {
        match self {
            Self::Modules(modules) => modules.iter().for_each(|module| module.declare(me)),
            Self::Edge(edge) => edge.declare(me),
        }
    }
}
