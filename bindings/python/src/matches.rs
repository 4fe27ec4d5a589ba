//! Playing in a soccer match on a server, with a policy or with a team that is written in Python.

use std::cell::OnceCell;
use std::net::{SocketAddr, ToSocketAddrs};

use fuss_soccer_arena::{self as arena, Task};
use fuss_soccer_team::{Action, Agreement, Mind, Other, PlayerId, Team, tactics};
use fuss_soccer_wire::agent::team_name;
use fuss_soccer_wire::player_command::{self, PlayerCommand};
use numpy::IntoPyArray;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::convert::refusal;

/// `policy` takes an agent's name, observation and mask, and gives a kind, two arguments and the head's choices.
#[pyfunction]
pub fn play_soccer(
    py: Python,
    task: &str,
    how: &str,
    server: (String, u16),
    name: &str,
    policy: Py<PyAny>,
) -> PyResult<()> {
    let (task, how) = (Task::from_json(task).map_err(refusal)?, crate::arena::interface(how)?);
    let ask = |id: PlayerId, observation: Vec<f32>, mask: Vec<bool>| {
        let (kind, arguments, head) =
            Python::attach(|py| -> PyResult<(i64, [f64; 2], [i64; 4])> {
                py.check_signals()?;
                policy
                    .call1(py, (id.name(), observation.into_pyarray(py), mask.into_pyarray(py)))?
                    .extract(py)
            })?;
        Ok(how.command(kind, arguments, head).map_err(refusal)?)
    };
    play(py, server, name, |address, name| arena::play(&task, &how, (address, name), ask))
}

/// `team` is the name and the text of a team file. `decide` takes a player's beliefs, and gives the text of its commands or nothing.
#[pyfunction]
pub fn play_soccer_team(
    py: Python,
    team: (String, String),
    server: (String, u16),
    name: &str,
    decide: Py<PyAny>,
) -> PyResult<()> {
    let agreement = Agreement::read(&team.0, &team.1).map_err(refusal)?;
    play(py, server, name, |address, name| {
        let (team, failure) = (Team::join(address, name, agreement)?, OnceCell::new());
        team.play_while(|| failure.get().is_none(), &mut |mind| {
            let action =
                failure.get().is_none().then(|| Python::attach(|py| ask(decide.bind(py), mind)));
            action
                .and_then(|it| it.map_err(|error| failure.set(error)).ok())
                .unwrap_or(Action::Wait)
        })?;
        failure.into_inner().map_or(Ok(()), |error| Err(error.into()))
    })
}

fn play(
    py: Python,
    server: (String, u16),
    name: &str,
    work: impl FnOnce(SocketAddr, &str) -> fuss_sdk::Result + Send,
) -> PyResult<()> {
    let name = team_name(name).map_err(refusal)?;
    // IPv4 sorts first, and rcssserver has nothing else.
    let address = server.to_socket_addrs().into_iter().flatten().min().ok_or_else(|| {
        PyOSError::new_err(format!("cannot find the host {:?}. Check `host`.", server.0))
    })?;
    py.detach(|| work(address, &name)).map_err(|error| match error.downcast::<PyErr>() {
        Ok(raised) => *raised,
        Err(error) => PyOSError::new_err(format!(
            "cannot play on {address}: {error}. Check `host` and `port`, and that no other team has this `name`."
        )),
    })
}

/// The tuples have the fields of the classes in `soccer/_team.py`, in their order.
fn ask(decide: &Bound<PyAny>, mind: &Mind) -> PyResult<Action> {
    decide.py().check_signals()?;
    let (me, ball, id) = (&mind.me, &mind.ball, mind.id);
    let other = |it: &Other| {
        (it.pos.x, it.pos.y, it.vel.x, it.vel.y, it.confidence(), it.number, it.is_goalie)
    };
    let beliefs = (
        (
            me.pos.x,
            me.pos.y,
            me.vel.x,
            me.vel.y,
            me.body.to_degrees(),
            me.neck.to_degrees(),
            me.stamina,
        ),
        (ball.pos.x, ball.pos.y, ball.vel.x, ball.vel.y, ball.confidence()),
        Vec::from_iter(mind.mates().map(other)),
        Vec::from_iter(mind.opponents().map(other)),
        (id.number(), id.side().name(), mind.time, mind.mode.name(), mind.lead()),
        (mind.can_kick(), mind.is_first_to_ball(), mind.offside_line()),
    );
    let Some(text) = decide.call1(beliefs)?.extract::<Option<String>>()? else {
        return Ok(tactics::decide(mind));
    };
    for command in player_command::parse(text.trim()).filter(|_| !text.trim().is_empty()) {
        match command {
            Some(PlayerCommand::Done) => {}
            Some(command) => mind.send(command),
            None => Err(refusal(format!(
                "player {} was to send {text:?} in cycle {}, which a server cannot read. Give commands such \
                 as \"(dash 100 0)(turn_neck 30)\".",
                id.number(),
                mind.time
            )))?,
        }
    }
    Ok(Action::Wait)
}
