//! Watches the building sites, and has each claim judged once its taps have ended.

use std::sync::Arc;
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};
use tableref_referee::Spot;
use tableref_referee::uggtect::Fault;
use tableref_referee::uggtect::game::{Examination, MAX_TEAMS, Observation, Request, ShownCards, Uggtect};
use tableref_vision::uggtect::{self, Learnt, Reel, Setup, Sighting, Watcher};
use tableref_vision::{Camera, Image};

use super::bench::close_up;
use super::second_view::shot_of_claim;
use super::shown::Prints;
use super::{Answer, Bench, Shelf, Shot};
use crate::files;
use crate::home::Home;
use crate::session::{Frame, Observer, Seen, Wanted};

/// Of one claim, beside the cameras' frames. Older ones give way.
const MAX_PHOTOS: usize = 3;
/// Seconds by which the second camera's frame may be older than the main one's. The table was still for that long.
const MAX_SKEW: f64 = 0.5;
/// Seconds for which a claim waits for such a frame from a slow phone.
const MAX_WAIT: f64 = 1.5;
/// Where a single team that has not said is taken to build.
const USUAL_SITE: Spot = Spot(0.5, 0.6);
/// Shares of the picture from a site to the least and the greatest corner of where its monument shows.
const SITE_REACH: [Spot; 2] = [Spot(-0.17, -0.4), Spot(0.17, 0.2)];

/// The pictures of one claim.
#[derive(Clone, Default)]
struct Dossier {
    /// The team's turn, and the number of the table camera's picture.
    of: (usize, usize),
    /// With the table time of its capture.
    main: Option<(f64, Shot)>,
    /// Only once the monument has been found in it.
    second: Option<Shot>,
    photos: Vec<Shot>,
    /// Of a card that is not in the deck. It lasts for the whole turn.
    print: Option<Arc<Image>>,
}

impl Dossier {
    fn shots(&self) -> Vec<Shot> {
        self.main.iter().map(|(_, shot)| shot).chain(&self.second).chain(&self.photos).cloned().collect()
    }

    /// Judges it, with the second camera's frame if the monument is found in that.
    fn examine(mut self, bench: &Bench, asked: Examination, second: Option<Arc<Image>>) -> Result<Examined> {
        let card = asked.card.as_ref().and_then(|name| bench.equipment.card(name));
        if let (Some(card), Some((_, main)), Some(picture)) = (card, &self.main, second) {
            self.second = shot_of_claim(bench, card, main, picture)?;
        }
        Ok(Examined { answer: bench.examine(asked, &self.shots(), self.print.as_deref())?, second: self.second })
    }
}

struct Examined {
    answer: Answer,
    second: Option<Shot>,
}

/// Watches one or two teams build.
pub struct MonumentObserver {
    bench: Bench,
    is_automatic: bool,
    /// Whether a monument scores with no claim and no card.
    matches_deck: bool,
    is_live: bool,
    watcher: Watcher,
    prints: Prints,
    /// Where teams claim, each one's building, with the site that it is of.
    reels: Vec<(Option<Spot>, Reel)>,
    /// Sizes that have yet to be kept.
    learnt: Option<Learnt>,
    /// What the watcher began from.
    calibration: Option<Camera>,
    dossiers: [Dossier; MAX_TEAMS],
    /// Each claim is judged on a thread of its own, so that frames go on being looked at.
    judging: Vec<(Examination, JoinHandle<Result<Examined>>)>,
}

impl MonumentObserver {
    pub(super) fn new(game: &Uggtect, is_live: bool) -> Self {
        let (bench, is_automatic) = (Bench::of(game), game.setup().automatic);
        let matches_deck = is_automatic && game.setup().shown_cards != ShownCards::OnlyClaim;
        let watcher = watcher(&bench, matches_deck, None);
        Self {
            prints: Prints::new(&bench, is_automatic),
            reels: Vec::new(),
            learnt: None,
            matches_deck,
            bench,
            is_automatic,
            is_live,
            watcher,
            calibration: None,
            dossiers: Default::default(),
            judging: Vec::new(),
        }
    }

    /// Adds photos to those of a claim, and gives all its pictures, and that of its card if it has one.
    pub fn add_photos(&mut self, asked: &Examination, photos: Vec<Image>) -> (Vec<Shot>, Option<Arc<Image>>) {
        let dossier = self.dossier(asked);
        dossier.photos.extend(photos.into_iter().map(Arc::new).map(Shot::photo));
        dossier.photos.drain(..dossier.photos.len().saturating_sub(MAX_PHOTOS));
        (dossier.shots(), dossier.print.clone())
    }

    /// Has a claim judged against a photo of its card.
    pub fn set_print(&mut self, asked: &Examination, photo: Image) {
        self.dossier(asked).print = Some(Arc::new(photo));
    }

    fn dossier(&mut self, asked: &Examination) -> &mut Dossier {
        let (dossier, of) = (&mut self.dossiers[asked.team], (asked.turn, asked.picture));
        if dossier.of != of {
            let print = dossier.print.take().filter(|_| dossier.of.0 == asked.turn);
            *dossier = Dossier { of, print, ..Dossier::default() };
        }
        dossier
    }

    fn film(&mut self, frame: &Frame, request: &Request) -> Result<()> {
        let size = frame.picture.size();
        let fresh = |site: Option<Spot>| {
            let bounds = site.map(|site| SITE_REACH.map(|reach| Spot(site.0 + reach.0, site.1 + reach.1).pixel(size)));
            (site, bounds.map_or_else(Reel::default, Reel::of_site))
        };
        self.reels.resize_with(request.sites.len(), || fresh(None));
        for (own, &site) in self.reels.iter_mut().zip(&request.sites) {
            if own.0 != site || own.1.last_picture().is_some_and(|last| last.size() != size) {
                *own = fresh(site);
            }
            own.1.add(frame.time, frame.picture)?;
        }
        Ok(())
    }

    /// Does nothing yet while the second camera's frame is from before the table came to rest.
    fn start_judging(&mut self, asked: &Examination, frame: &Frame, wanted: &Wanted<Uggtect>) {
        let (camera, near, seen) = (self.watcher.camera(), wanted.request.sites[asked.team], Some(wanted.game_time));
        let reel = self.reels.get(asked.team).map(|(_, reel)| reel.clone());
        let dossier = self.dossier(asked);
        let shot = || (frame.time, Shot { picture: Arc::new(frame.picture.clone()), camera, near, seen, reel });
        let taken = dossier.main.get_or_insert_with(shot).0;
        let second = frame.second.as_ref().filter(|second| second.time >= taken - MAX_SKEW);
        if frame.second.is_some() && second.is_none() && frame.time < taken + MAX_WAIT {
            return;
        }
        let second = second.filter(|_| dossier.second.is_none()).map(|second| second.picture.clone());
        let (dossier, bench, own) = (dossier.clone(), self.bench.clone(), asked.clone());
        self.judging.push((asked.clone(), std::thread::spawn(move || dossier.examine(&bench, own, second))));
    }

    /// Whatever came of a claim, the players are not left waiting.
    fn judged(&mut self, is_handedness_known: bool) -> impl Iterator<Item = Seen<Uggtect>> {
        let (is_live, dossiers, kept) = (self.is_live, &mut self.dossiers, &mut self.learnt);
        self.judging.extract_if(.., move |(_, job)| !is_live || job.is_finished()).map(move |(asked, job)| {
            match job.join().unwrap_or_else(|_| Err(anyhow!("the referee failed at it"))) {
                Ok(Examined { answer: Answer { seen, learnt }, second }) => {
                    if dossiers[asked.team].of == (asked.turn, asked.picture) {
                        dossiers[asked.team].second = second;
                    }
                    *kept = learnt.or(kept.take());
                    let is_mirror_image =
                        matches!(&seen.observation, Observation::Judged { finding, .. } if finding.faults.contains(&Fault::Mirrored));
                    if is_mirror_image && !is_handedness_known { Seen::now(Observation::MaybeMirrored { asked }) } else { seen }
                }
                Err(error) => {
                    tracing::warn!("a claim was not judged: {error:#}");
                    Seen::now(Observation::Unjudged { asked, nearest: Vec::new() })
                }
            }
        })
    }

    fn unclaimed(&self, Sighting { time, seat: site, seen }: Sighting, frame: &Image) -> Result<Option<Seen<Uggtect>>> {
        let parts = &self.bench.equipment.parts;
        let name = |card: usize| self.bench.equipment.cards[card].name.clone();
        let (observation, picture) = match seen {
            uggtect::Seen::Seated => return Ok(None),
            uggtect::Seen::Finished { card, monument } => {
                (Observation::Built { site, card: name(card) }, close_up(frame, &monument, parts, &[])?)
            }
            uggtect::Seen::NearMiss { card, flaws, monument } => {
                let forward = self.bench.workers.forward(monument.forward());
                let faults = flaws.iter().map(|flaw| flaw.seen_from(parts, forward)).collect();
                (Observation::NearMiss { site, card: name(card), faults }, close_up(frame, &monument, parts, &flaws)?)
            }
        };
        Ok(Some(Seen { since: Some(time), observation, picture: Some(picture), frames: vec![Arc::new(frame.clone())] }))
    }
}

/// Where teams claim, it needs no deck, and follows only the stillness of the table and of the camera.
fn watcher(bench: &Bench, matches_deck: bool, camera: Option<Camera>) -> Watcher {
    let deck = if matches_deck { bench.equipment.cards.clone() } else { Vec::new() };
    Watcher::new(bench.equipment.parts.clone(), deck, Setup { camera, near: None, tolerance: bench.tolerance })
}

impl Observer<Uggtect> for MonumentObserver {
    /// The calibration, as the watcher has followed it through any bumps.
    type Scenery = Option<Camera>;

    fn observe(&mut self, frame: &Frame, wanted: &Wanted<Uggtect>) -> Result<Vec<Seen<Uggtect>>> {
        let cards = self.prints.step(frame, &wanted.request)?;
        let covered = self.prints.watcher.covered(frame.picture)?;
        let frame = &Frame { picture: &covered, second: frame.second.clone(), ..*frame };
        if !self.is_automatic {
            self.film(frame, &wanted.request)?;
        }
        let size = frame.picture.size();
        let calibration = frame.calibration.and_then(|camera| camera.scaled_to(size));
        if std::mem::replace(&mut self.calibration, calibration) != calibration {
            self.watcher = watcher(&self.bench, self.matches_deck, calibration);
        }
        let knows_table = |watcher: &Watcher| watcher.camera().is_some_and(|it| it.camera_from_table.is_some());
        let knew_table = knows_table(&self.watcher);
        let sightings = self.watcher.step(frame.time, frame.picture)?;

        let file = self.watcher.camera().as_ref().map(files::camera_text);
        let camera = Observation::Camera { file, has_moved: knew_table && !knows_table(&self.watcher) };
        let sites = Observation::Sites(self.watcher.seats().into_iter().map(|pixel| Spot::of(pixel, size)).collect());
        let is_still =
            |&&team: &&usize| self.watcher.is_still(wanted.request.sites[team].unwrap_or(USUAL_SITE).pixel(size));
        let still = wanted.request.tapping.iter().filter(is_still).map(|&team| Observation::Still { team });
        let mut seen: Vec<_> = [camera, sites].into_iter().chain(cards).chain(still).map(Seen::now).collect();
        seen.extend(self.prints.judge(&self.bench, frame, self.watcher.camera(), wanted)?);
        for sighting in sightings {
            seen.extend(self.unclaimed(sighting, frame.picture)?);
        }
        for asked in &wanted.request.examinations {
            if self.judging.iter().all(|(other, _)| other != asked) {
                self.start_judging(asked, frame, wanted);
            }
        }
        seen.extend(self.judged(frame.is_handedness_known || self.prints.proves_handedness));
        Ok(seen)
    }

    fn keep_lessons(&mut self, home: &Home) {
        if let Some(Err(error)) = self.learnt.take().map(|learnt| Shelf(home).learn(&learnt)) {
            tracing::warn!("the parts' sizes were not kept: {error:#}");
        }
    }

    fn scenery(&self) -> Option<Camera> {
        self.watcher.camera()
    }
}
