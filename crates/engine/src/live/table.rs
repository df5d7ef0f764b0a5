//! What the threads of a live game share: the way to the game's thread, the camera's state, and the observer.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::{Value, json};
use tableref_vision::Image;
use tokio::sync::watch;

use super::browser::Inlet;
use super::desk::{Desk, Progress};
use super::feed::Feed;
use super::play::{Errand, Watch, Watching};
use super::{GameKind, Play, Role, Source};
use crate::home::Home;
use crate::presentation::Viewer;
use crate::session::{Frame, Pairing, Session, Sight};
use crate::words::{Objection, Tone};

/// How often the game's clock is looked at, so that the hourglass ends on time even with no camera.
const TICK: Duration = Duration::from_millis(50);
/// How often a full disk is tried again.
const CATCH_UP_EVERY: Duration = Duration::from_secs(1);

type Job = Box<dyn FnOnce(&mut Desk) + Send>;

/// The time that frames carry, in seconds.
pub(super) struct TableClock {
    reading: f64,
    read_at: Instant,
    /// It goes no further than this. A camera never waits for a slow computer, but a video can.
    pub ceiling: Option<f64>,
}

impl Default for TableClock {
    fn default() -> Self {
        Self { reading: 0.0, read_at: Instant::now(), ceiling: None }
    }
}

impl TableClock {
    pub fn read(&mut self) -> f64 {
        let now = Instant::now();
        let run = self.reading + (now - std::mem::replace(&mut self.read_at, now)).as_secs_f64();
        self.reading = self.ceiling.map_or(run, |ceiling| run.min(ceiling)).max(self.reading);
        self.reading
    }
}

/// Held only for moments, and never while waiting for anything else.
#[derive(Default)]
pub(super) struct CameraState {
    pub clock: TableClock,
    pub main: Feed,
    pub second: Option<Feed>,
    /// As of the game's last tick.
    pub game: Option<Progress>,
}

impl CameraState {
    pub fn feed(&mut self, role: Role) -> Option<&mut Feed> {
        match role {
            Role::Main => Some(&mut self.main),
            Role::Second => self.second.as_mut(),
        }
    }

    /// The feed of a role, unless another source has been chosen for it.
    pub fn feed_of(&mut self, role: Role, source: &Source) -> Option<&mut Feed> {
        self.feed(role).filter(|feed| feed.source == *source)
    }
}

/// A live table.
pub struct Table {
    /// Where everything is kept.
    pub home: Home,
    pub(super) games: &'static [GameKind],
    jobs: Sender<Job>,
    camera: Mutex<CameraState>,
    pub(super) inlet: Inlet,
    /// With the sitting that it is for. It outlives a lost picture, since it remembers the empty boards.
    watch: Mutex<Option<(u64, Box<dyn Watch>)>>,
    /// Held while a saved game is opened for writing, which only one may do at a time.
    pub(super) archive: Mutex<()>,
    changed: watch::Sender<()>,
    say: fn(&str),
}

/// What a lock guards is sound even after a panic elsewhere, since it is only ever changed in one go.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Table {
    /// Starts the thread that owns the game. It prints each announcement with `say`, and ends with the table.
    pub fn open(home: Home, games: &'static [GameKind], say: fn(&str)) -> Arc<Self> {
        let (jobs, inbox) = channel();
        let (camera, inlet, watch, archive) = Default::default();
        let table =
            Arc::new(Self { home, games, jobs, camera, inlet, watch, archive, changed: watch::Sender::new(()), say });
        let weak = Arc::downgrade(&table);
        std::thread::spawn(move || run_game(&weak, &inbox));
        table
    }

    /// Prints a line in the terminal.
    pub fn say(&self, line: &str) {
        (self.say)(line);
    }

    pub(super) fn camera(&self) -> MutexGuard<'_, CameraState> {
        lock(&self.camera)
    }

    /// Has the game's thread do something, and does not wait.
    pub(super) fn send(&self, job: impl FnOnce(&mut Desk) + Send + 'static) {
        self.jobs.send(Box::new(job)).ok();
    }

    /// The same, and waits for the result.
    pub(super) fn with<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Desk) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, result) = channel();
        self.send(move |desk| _ = reply.send(job(desk)));
        result.recv().map_err(|_| Objection::Failed)?
    }

    /// Asks something of the game on the table, if there is one.
    pub fn ask<T: Send + 'static>(&self, question: impl FnOnce(&dyn Play) -> T + Send + 'static) -> Result<Option<T>> {
        self.with(|desk| Ok(desk.play.as_deref().map(question)))
    }

    /// Works on the game on the table, which must be of this type and have this id.
    pub fn with_session<G: Pairing, T: Send + 'static>(
        &self,
        id: &str,
        work: impl FnOnce(&mut Session<G>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let id = id.to_owned();
        self.with(move |desk| work((desk.game(&id)? as &mut dyn Any).downcast_mut().ok_or(Objection::OtherGame)?))
    }

    /// Presses a button of the game on the table, which must have this id.
    pub fn press(&self, id: String, action: Value, viewer: Viewer) -> Result<()> {
        self.with(move |desk| desk.game(&id)?.press(action, viewer)).inspect(|()| self.wake_pages())
    }

    /// Works on the observer of the game on the table, between two of its looks.
    pub fn with_observer<G: Pairing, T>(&self, work: impl FnOnce(&mut G::Observer) -> Result<T>) -> Result<T> {
        self.with_watch(self.with(|desk| Ok(desk.sitting))?, |watch| {
            work(&mut (watch as &mut dyn Any).downcast_mut::<Watching<G>>().ok_or(Objection::OtherGame)?.observer)
        })
    }

    fn with_watch<T>(&self, sitting: u64, work: impl FnOnce(&mut dyn Watch) -> Result<T>) -> Result<T> {
        let mut held = lock(&self.watch);
        let watch = match &mut *held {
            Some((own, watch)) if *own == sitting => watch,
            other => &mut other.insert((sitting, self.in_sitting(sitting, |play| play.watch())?)).1,
        };
        work(watch.as_mut())
    }

    fn in_sitting<T: Send + 'static>(
        &self,
        sitting: u64,
        work: impl FnOnce(&mut dyn Play) -> T + Send + 'static,
    ) -> Result<T> {
        self.with(move |desk| {
            let play = desk.play.as_deref_mut().filter(|_| desk.sitting == sitting);
            Ok(work(play.ok_or(Objection::OtherGame)?))
        })
    }

    /// Shows a frame to the game of a sitting, unless another has taken its place.
    pub(super) fn look(&self, sitting: u64, frame: &Frame) -> Result<()> {
        self.with_watch(sitting, |watch| {
            watch.look(frame, &self.home, &|errand: Errand| self.in_sitting(sitting, errand))
        })
    }

    /// What the main camera has to offer just now.
    pub fn sight(&self) -> Sight {
        self.camera().main.sight.clone()
    }

    /// The main camera's latest frame.
    pub fn picture(&self) -> Result<Arc<Image>> {
        self.picture_of(Role::Main)
    }

    /// The latest frame of either camera.
    pub fn picture_of(&self, role: Role) -> Result<Arc<Image>> {
        Ok(self.camera().feed(role).and_then(|feed| feed.sight.picture.clone()).ok_or(Objection::NoPicture)?)
    }

    /// Wakes every page at once. They also look by themselves a few times a second.
    pub fn wake_pages(&self) {
        self.changed.send_replace(());
    }

    /// Held by each page that is open.
    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    /// How many are.
    pub fn open_pages(&self) -> usize {
        self.changed.receiver_count()
    }

    /// What a viewer's page shows, and the game's time. The first changes only when something has happened.
    pub fn view(&self, viewer: Viewer) -> Result<(Value, f64)> {
        let (game, time) = self.with(move |desk| {
            let Some(play) = &desk.play else { return Ok((Value::Null, 0.0)) };
            let mut view = play.view(viewer);
            view["announcements"] = json!(desk.announcements);
            Ok((view, play.journal().now()))
        })?;
        let state = self.camera();
        let (camera, second) = (state.main.view(), state.second.as_ref().map(Feed::view));
        Ok((json!({ "viewer": viewer, "camera": camera, "second_camera": second, "game": game }), time))
    }

    /// Puts the game away as the program ends.
    pub fn close(&self) {
        self.with(|desk| {
            desk.close();
            Ok(())
        })
        .ok();
    }

    fn tick(&self, desk: &mut Desk) {
        let (table_time, sight) = {
            let mut state = self.camera();
            if state.game.as_ref().map(|game| game.sitting) != Some(desk.sitting) {
                // It was the game before whose video ended.
                state.main.sight.video_ended = false;
            }
            (state.clock.read(), state.main.sight.clone())
        };
        let news = desk.tick(table_time, sight);
        let progress = desk.progress();
        let seconds = progress.as_ref().map_or(0, |game| game.clock.at(table_time) as u64);
        self.camera().game = progress;
        for announcement in news {
            self.wake_pages();
            if announcement.tone != Tone::Count {
                self.say(&format!("{:2}:{:02}  {}", seconds / 60, seconds % 60, announcement.text));
            }
        }
    }
}

/// The game is brought up to the present before and after each job.
fn run_game(table: &Weak<Table>, inbox: &Receiver<Job>) {
    let (mut desk, mut caught_up) = (Desk::default(), Instant::now());
    loop {
        let job = match inbox.recv_timeout(TICK) {
            Err(RecvTimeoutError::Disconnected) => return,
            received => received.ok(),
        };
        let Some(table) = table.upgrade() else { return };
        // Events are applied whole or not at all, so a job that panics fails alone.
        let _ = catch_unwind(AssertUnwindSafe(|| {
            table.tick(&mut desk);
            if let Some(job) = job {
                job(&mut desk);
                table.tick(&mut desk);
            }
        }));
        if caught_up.elapsed() > CATCH_UP_EVERY {
            caught_up = Instant::now();
            desk.catch_up();
        }
    }
}
