//! The members that are called only when they have a reason: those of event phases, and those that
//! wake on a value or a table. Nothing here looks at a member that has none.

use std::collections::BTreeMap;

use fuss_proto::recording::schedule;

use super::timetable::{Cause, Timetable, Turn};
use crate::error::Breach;
use crate::memory::{BlockId, Memory, RowId, Rows};
use crate::module_id::ModuleId;
use crate::order::Place;
use crate::plan::{Participant, Plan, Rank, Seat};

#[derive(Default)]
pub struct Sleepers {
    /// Those of one phase are in the order of their names.
    all: Vec<Sleeper>,
    /// For each module, its sleepers by its index of the phase. A search would grow with the members.
    by_module: Vec<BTreeMap<u32, usize>>,
    watchers: BTreeMap<Rows, Vec<usize>>,
}

struct Sleeper {
    seat: Seat,
    module: String,
    phase: String,
    /// Its phase's rank, if that is an event phase.
    event: Option<Rank>,
    alarm: Option<Turn>,
    news: Option<Turn>,
    /// Its next turn calls it, whatever its channels hold.
    is_roused: bool,
}

impl Sleepers {
    /// Each goes on as `saved`, or else is roused.
    pub fn new(
        plan: &Plan,
        memory: &Memory,
        saved: &[schedule::Sleeper],
        timetable: &mut Timetable,
    ) -> Self {
        let saved = BTreeMap::from_iter(saved.iter().map(|it| ((&it.module, &it.phase), it)));
        let mut sleepers = Self::default();
        for sequence in &plan.sequences {
            for phase in &sequence.phases {
                let event = matches!(phase.place, Place::Event(_)).then_some(sequence.rank);
                let watches_state = |member: &Participant| {
                    member.wakes_on.iter().any(|&(block, _)| !memory.is_channel(block))
                };
                for member in phase.members.iter().filter(|it| event.is_some() || watches_state(it))
                {
                    let index = sleepers.add(member, &phase.name, event);
                    match saved.get(&(&member.name, &phase.name)) {
                        Some(saved) => sleepers.restore(index, saved, timetable),
                        None => sleepers.all[index].wake(index, true, timetable),
                    }
                }
            }
        }
        sleepers
    }

    fn add(&mut self, member: &Participant, phase: &str, event: Option<Rank>) -> usize {
        let index = self.all.len();
        let ModuleId(module) = member.seat.module;
        self.by_module.resize_with(self.by_module.len().max(module + 1), BTreeMap::new);
        self.by_module[module].insert(member.seat.phase, index);
        member.wakes_on.iter().for_each(|&it| self.watchers.entry(it).or_default().push(index));
        let (seat, module, phase) = (member.seat, member.name.clone(), phase.into());
        self.all.push(Sleeper {
            seat,
            module,
            phase,
            event,
            alarm: None,
            news: None,
            is_roused: false,
        });
        index
    }

    fn find(&self, Seat { module, phase }: Seat) -> Option<usize> {
        self.by_module.get(module.0)?.get(&phase).copied()
    }

    fn restore(&mut self, index: usize, saved: &schedule::Sleeper, timetable: &mut Timetable) {
        let sleeper = &mut self.all[index];
        let turn = |due: Option<_>| Some(timetable.restored(due?, sleeper.event?));
        (sleeper.alarm, sleeper.news) = (turn(saved.alarm), turn(saved.news));
        sleeper.is_roused = saved.is_roused;
        sleeper.alarm.inspect(|&turn| timetable.add(turn, Cause::Alarm(index)));
        sleeper.news.inspect(|&turn| timetable.add(turn, Cause::News(index)));
    }

    pub fn save(&self, wanted: impl Fn(ModuleId) -> bool) -> Vec<schedule::Sleeper> {
        let save = |sleeper: &Sleeper| schedule::Sleeper {
            module: sleeper.module.clone(),
            phase: sleeper.phase.clone(),
            alarm: sleeper.alarm.map(Turn::saved),
            news: sleeper.news.map(Turn::saved),
            is_roused: sleeper.is_roused,
        };
        self.all.iter().filter(|sleeper| wanted(sleeper.seat.module)).map(save).collect()
    }

    /// `None` for a member that is no sleeper.
    pub fn is_roused(&self, seat: Seat, now_ns: u64) -> Option<bool> {
        let sleeper = &self.all[self.find(seat)?];
        Some(sleeper.is_roused || sleeper.alarm.is_some_and(|alarm| alarm.time_ns == now_ns))
    }

    pub fn is_watched(&self, block: BlockId) -> bool {
        self.watchers.range((block, None)..).next().is_some_and(|(&(first, _), _)| first == block)
    }

    /// A row has changed, or a channel has a message. `woken` is told of each member of an event phase.
    pub fn note_news(
        &mut self,
        (block, key): RowId,
        is_message: bool,
        timetable: &mut Timetable,
        mut woken: impl FnMut(Seat),
    ) {
        for rows in [None, Some(key)] {
            for &index in self.watchers.get(&(block, rows)).into_iter().flatten() {
                let sleeper = &mut self.all[index];
                // Another of its phases may yet read the message.
                sleeper.wake(index, !is_message, timetable);
                sleeper.event.inspect(|_| woken(sleeper.seat));
            }
        }
    }

    /// Its turn has come.
    pub fn take_turn(&mut self, cause: Cause) -> Option<Seat> {
        let (Cause::Alarm(index) | Cause::News(index)) = cause else { return None };
        let sleeper = &mut self.all[index];
        match cause {
            Cause::Alarm(_) => (sleeper.alarm, sleeper.is_roused) = (None, true),
            _ => sleeper.news = None,
        }
        Some(sleeper.seat)
    }

    /// Those of one phase, each once and by name.
    pub fn put_in_order(&self, seats: &mut Vec<Seat>) {
        seats.sort_by_cached_key(|&seat| self.find(seat));
        seats.dedup();
    }

    /// It has been called at the present time, and has seen all news.
    pub fn note_call(&mut self, seat: Seat, timetable: &mut Timetable) {
        let Some(index) = self.find(seat) else { return };
        let (alarm, now_ns) = (&mut self.all[index].alarm, timetable.now_ns());
        alarm
            .take_if(|it| it.time_ns == now_ns)
            .inspect(|&it| timetable.remove(it, Cause::Alarm(index)));
        self.calm(seat, false, timetable);
    }

    /// It has seen all that has changed, though it may still `have_messages`.
    pub fn calm(&mut self, seat: Seat, has_messages: bool, timetable: &mut Timetable) {
        let Some(index) = self.find(seat) else { return };
        let sleeper = &mut self.all[index];
        sleeper.is_roused = false;
        sleeper
            .news
            .take_if(|_| !has_messages)
            .inspect(|&it| timetable.remove(it, Cause::News(index)));
    }

    /// `None` withdraws the alarm.
    pub fn set_alarm(
        &mut self,
        asker: Seat,
        time_ns: Option<u64>,
        timetable: &mut Timetable,
    ) -> Result<(), Breach> {
        let index = self.event_of(asker)?;
        let sleeper = &mut self.all[index];
        sleeper.alarm.inspect(|&turn| timetable.remove(turn, Cause::Alarm(index)));
        sleeper.alarm = time_ns.zip(sleeper.event).map(|(ns, rank)| timetable.turn_at(ns, rank));
        sleeper.alarm.inspect(|&turn| timetable.add(turn, Cause::Alarm(index)));
        Ok(())
    }

    /// This seat if it is in an event phase, or else its module's only such seat.
    fn event_of(&self, seat: Seat) -> Result<usize, Breach> {
        if let Some(index) = self.find(seat).filter(|&it| self.all[it].event.is_some()) {
            return Ok(index);
        }
        match Vec::from_iter(self.events_of(seat.module))[..] {
            [] => Err(Breach::WakesInNoPhase),
            [only] => Ok(only),
            ref several => Err(Breach::WakesInWhichPhase(
                several.iter().map(|&it| self.all[it].phase.clone()).collect(),
            )),
        }
    }

    fn events_of(&self, module: ModuleId) -> impl Iterator<Item = usize> {
        let own = self.by_module.get(module.0).into_iter().flat_map(BTreeMap::values);
        own.copied().filter(|&index| self.all[index].event.is_some())
    }

    /// The earliest time at which the module is due in an event phase.
    pub fn due_ns(&self, module: ModuleId) -> Option<u64> {
        let turns = self.events_of(module).flat_map(|it| [self.all[it].alarm, self.all[it].news]);
        turns.flatten().map(|turn| turn.time_ns).min()
    }
}

impl Sleeper {
    fn wake(&mut self, index: usize, rouse: bool, timetable: &mut Timetable) {
        self.is_roused |= rouse;
        if let Some(rank) = self.event.filter(|_| self.news.is_none()) {
            let turn = timetable.turn_at(timetable.now_ns(), rank);
            timetable.add(*self.news.insert(turn), Cause::News(index));
        }
    }
}
