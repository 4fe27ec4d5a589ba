//! `pause`, `step` and `resume`.

use std::time::{Duration, Instant};

use fuss_client::Target;
use fuss_client::dial::answer;
use fuss_proto::kernel::control_request::Action;
use fuss_proto::kernel::status::State;
use fuss_proto::kernel::{ControlRequest, GetStatusRequest};
use fuss_sdk::Result;

use super::status::summary;
use crate::Output;

const POLL: Duration = Duration::from_millis(5);
/// After this long with no step completed, we say what the run waits for and leave it to it.
const PATIENCE: Duration = Duration::from_secs(5);

/// Returns when the run has come to rest, so that a `get` that follows sees the result.
pub async fn execute(target: Target, action: Action) -> Result {
    let mut client = target.connect().await?;
    let mut status = answer(client.control(ControlRequest { action: Some(action) })).await?;
    let mut last_step = Instant::now();
    let will_pause = !matches!(action, Action::Resume(_));
    while will_pause && !matches!(status.state(), State::Paused | State::Ended) {
        if last_step.elapsed() > PATIENCE {
            return Err(format!("the run will pause, but has not yet: {}", summary(&status)).into());
        }
        tokio::time::sleep(POLL).await;
        let Ok(latest) = answer(client.get_status(GetStatusRequest {})).await else {
            return Output::new(false)?.line("the run has ended");
        };
        if latest.step != status.step {
            last_step = Instant::now();
        }
        status = latest;
    }
    Output::new(false)?.line(summary(&status))
}
