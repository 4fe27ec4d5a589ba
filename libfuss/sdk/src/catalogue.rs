//! The kinds of module that a program holds, and making one from its parameters.

use std::collections::BTreeMap;
use std::pin::Pin;

use fuss_proto::kernel::{Failure, Registered};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::panics::without_panic;
use crate::session::failure;
use crate::{Declaration, Edge, Link, Module, Result, did_you_mean};

/// Makers, by kind.
#[derive(Clone, Default)]
pub struct Catalogue(BTreeMap<String, Maker>);

/// Makes a module of one kind.
#[derive(Clone, Copy)]
pub struct Maker {
    make: fn(&Value) -> std::result::Result<Made, Failure>,
    /// An edge needs a thread and a [`Connection`](crate::link::Connection) of its own.
    pub is_edge: bool,
}

pub(crate) enum Made {
    Module(Box<dyn Module>),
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
        let make = |json: &Value| Ok(Made::Module(Box::new(parse::<M>(json)?)));
        self.0.insert(kind.into(), Maker { make, is_edge: false });
    }

    /// The same for an edge.
    pub fn add_edge<E: Edge + DeserializeOwned>(&mut self, kind: &str) {
        let make = |json: &Value| Ok(Made::Edge(Box::new(parse::<E>(json)?)));
        self.0.insert(kind.into(), Maker { make, is_edge: true });
    }

    /// The error names the kinds that there are.
    pub fn maker(&self, kind: &str) -> std::result::Result<Maker, String> {
        self.0.get(kind).copied().ok_or_else(|| {
            let hint = did_you_mean(kind, self.0.keys().map(String::as_str));
            format!("this program has no module of kind `{kind}`. {hint}")
        })
    }
}

impl Maker {
    /// Makes the module from the parameters that the kernel sent, and has it declare itself.
    pub(crate) fn make(
        self,
        registered: &Registered,
    ) -> std::result::Result<(Made, Declaration), Failure> {
        let made = without_panic(|| {
            let mut parameters = serde_json::from_str(&registered.parameters)?;
            let made = (self.make)(&parameters).or_else(|failure| {
                if registered.dates.is_empty() {
                    return Err(failure);
                }
                fuss_text::text_to_dates(&mut parameters, &registered.dates);
                (self.make)(&parameters).or(Err(failure))
            });
            Ok(made.map(|made| {
                let declaration = Declaration::of(registered.seed, |me| match &made {
                    Made::Module(module) => module.declare(me),
                    Made::Edge(edge) => edge.declare(me),
                });
                (made, declaration)
            }))
        });
        made.map_err(failure)?
    }
}

/// Refuses a parameter that the module would ignore, since it is most likely misspelt.
fn parse<T: DeserializeOwned>(parameters: &Value) -> std::result::Result<T, Failure> {
    let no_such = |parameter: String, advice: &str| Failure {
        message: format!("it has no parameter `{parameter}`: {advice}"),
        parameter,
    };
    // To serde, a unit struct is null and not an empty table.
    if size_of::<T>() == 0
        && let Ok(unit) = T::deserialize(Value::Null)
    {
        let first = parameters.as_object().and_then(|table| table.keys().next()).cloned();
        return first.map_or(Ok(unit), |parameter| Err(no_such(parameter, "it takes none")));
    }
    let mut unknown = None;
    let mut note = |path: serde_ignored::Path| _ = unknown.get_or_insert(path.to_string());
    let parsed =
        serde_path_to_error::deserialize(serde_ignored::Deserializer::new(parameters, &mut note));
    match (parsed, unknown) {
        (Ok(module), None) => Ok(module),
        (parsed, Some(parameter)) => {
            let advice =
                parsed.err().map_or("correct or remove it".into(), |e| e.inner().to_string());
            Err(no_such(parameter, &advice))
        }
        (Err(error), None) => {
            let parameter = error.path().to_string();
            let fault = fuss_text::in_plain_words(&error.to_string());
            Err(Failure { message: format!("in its parameters: {fault}"), parameter })
        }
    }
}
