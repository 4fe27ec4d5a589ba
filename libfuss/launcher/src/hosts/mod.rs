//! The scenario's hosts, as the launcher has them. On each it starts an outpost, and has a link to that.

mod contact;
mod host;
mod imports;
mod inputs;
mod itinerary;
mod route;
mod session;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use fskernel::{Hub, Transport, allow_many_connections};
use fskernel_core::{HostSpec, ModuleSpec, Scenario};
use fuss_sdk::Result;

use self::host::{Host, Standing};
pub use self::itinerary::Itinerary;
use self::route::Route;
use crate::guard::Guard;
use crate::launch::Launch;
use crate::link::{Brief, FileHash, Recipe};
use crate::program::Program;

const POLL: Duration = Duration::from_millis(2);
const FIRST_REPORT: Duration = Duration::from_secs(3);
/// A cluster may need a while to find a place, and to notice that a node has gone.
const TIMEOUT_IN_A_CLUSTER: Duration = Duration::from_secs(30);

/// Dropping this ends the outposts, and all that runs under them.
#[derive(Default)]
pub struct Hosts(BTreeMap<String, (Arc<Host>, JoinHandle<()>)>);

impl Hosts {
    /// Starts an outpost on every host that these modules list, and waits until each has been checked.
    pub fn reach(
        program: &Program,
        scenario: &Scenario,
        modules: &[(&String, &ModuleSpec)],
        launch: &Launch,
    ) -> Result<Self> {
        let mut hosts = Self::default();
        if modules.is_empty() {
            return Ok(hosts);
        }
        allow_many_connections();
        let (guard, mut hashes) = (Guard::shared()?, BTreeMap::new());
        for (name, spec) in &scenario.hosts {
            let modules = Vec::from_iter(modules.iter().filter(|(_, it)| it.hosts.contains(name)));
            if modules.is_empty() {
                continue;
            }
            let route = Route::to(name, spec, scenario, program, launch.is_in_cluster)?;
            let files = modules.iter().flat_map(|(_, it)| inputs::files_of(it, scenario.folder()));
            let mut hash = |path: String| {
                let read = |path: &String| FileHash::of(scenario.folder(), path);
                hashes.entry(path).or_insert_with_key(read).clone()
            };
            let pickles = modules.iter().filter_map(|(_, it)| inputs::pickle_of(it));
            let pack = |path: &str| {
                let content = fs::read(scenario.folder().join(path)).ok()?;
                Some((path.into(), BASE64_STANDARD.encode(content)))
            };
            let brief = Brief {
                folder: route.here.to_string_lossy().into(),
                pickles: BTreeSet::from_iter(pickles).into_iter().filter_map(pack).collect(),
                timeout: spec.timeout(),
                only_grpc: launch.kernel.transport == Some(Transport::Grpc),
                working_folder: route.working_folder.clone(),
                modules: modules.iter().map(|&&(name, it)| (name.clone(), recipe(it))).collect(),
                files: BTreeSet::from_iter(files).into_iter().map(&mut hash).collect(),
            };
            let host = Arc::new(Host::new(name, route, brief, Arc::clone(&guard)));
            let keeper = Arc::clone(&host);
            let thread = thread::Builder::new().name("host".into()).spawn(move || keeper.keep())?;
            hosts.0.insert(name.clone(), (host, thread));
        }
        hosts.wait_for_checks().map(|()| hosts)
    }

    fn wait_for_checks(&self) -> Result {
        let (since, mut next_report) = (Instant::now(), FIRST_REPORT);
        loop {
            let mut sought = None;
            for (name, (host, _)) in &self.0 {
                match host.standing() {
                    Standing::Refused(fault) => {
                        return Err(format!("host `{name}`: {fault}").into());
                    }
                    Standing::Sought => sought = sought.or(Some(name)),
                    Standing::Up(_) | Standing::Lost { .. } => {}
                }
            }
            let Some(host) = sought else { return Ok(()) };
            if since.elapsed() > next_report {
                tracing::info!(
                    host,
                    "the run has waited {}s for host `{host}`",
                    next_report.as_secs()
                );
                next_report *= 2;
            }
            thread::sleep(POLL);
        }
    }

    pub fn itinerary(&self, module: &ModuleSpec) -> Itinerary {
        let hosts = module.hosts.iter().filter_map(|name| self.0.get(name));
        Itinerary::new(hosts.map(|(host, _)| Arc::clone(host)).collect())
    }

    pub fn show_in_status(&self, hub: &Hub) {
        let hosts = Vec::from_iter(self.0.values().map(|(host, _)| Arc::clone(host)));
        hub.ask_for_links_with(move || hosts.iter().map(|host| host.status()).collect());
    }
}

impl Drop for Hosts {
    fn drop(&mut self) {
        self.0.values().for_each(|(host, _)| host.dismiss());
        std::mem::take(&mut self.0).into_values().for_each(|(_, thread)| _ = thread.join());
    }
}

fn recipe(module: &ModuleSpec) -> Recipe {
    module.command.clone().map_or_else(|| Recipe::Kind(module.kind.clone()), Recipe::Command)
}

/// In place of the scenario's own hosts, deals its modules out to as many as this, for which a cluster
/// finds the machines. The scenario's text stays as it is, so its recordings need no cluster.
pub fn spread(scenario: &mut Scenario, count: usize, launch: &[String]) {
    let (launch, timeout) = (Some(launch.to_vec()), Some(TIMEOUT_IN_A_CLUSTER));
    let host = HostSpec { launch, timeout, ..HostSpec::default() };
    scenario.hosts.clear();
    let modules = scenario.modules.values_mut().filter(|module| !module.elsewhere);
    for (module, number) in modules.zip((1..=count).cycle()) {
        module.hosts = vec![format!("node-{number}")];
        scenario.hosts.insert(module.hosts[0].clone(), host.clone());
    }
}
