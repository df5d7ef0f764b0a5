//! The family's parts and decks on the disk. What is removed or replaced goes to a folder of its own, so nothing is lost.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tableref_referee::uggtect::{Card, Part};
use tableref_vision::Image;
use tableref_vision::uggtect::Learnt;

use crate::files::save::{self, first_free};
use crate::files::{
    SizeSource, SizedParts, card_file_name, card_text, parts_path, parts_text, photos_of, read_card, read_deck,
    read_parts, write_deck,
};
use crate::home::{Home, is_plain_name};
use crate::words::Worded;
use crate::words::uggtect::{Lack, card_is_taken};

/// Letters. It is a folder's name too.
const LONGEST_NAME: usize = 60;

const LEARNT_PARTS: &str = "learnt-parts.toml";

/// What a home holds for Ugg-Tect.
pub struct Shelf<'a>(pub &'a Home);

impl Shelf<'_> {
    fn decks(&self) -> PathBuf {
        self.0.join("decks")
    }

    /// Where the measured parts are kept.
    pub fn parts_file(&self) -> PathBuf {
        self.0.given.parts.clone().unwrap_or_else(|| self.0.join("parts.toml"))
    }

    /// The measured parts, or else those of the given deck, or else those that were learnt, or else the default set.
    pub fn parts(&self) -> Result<Vec<Part>> {
        Ok(self.sized_parts()?.parts)
    }

    /// The same, with where their sizes come from.
    pub fn sized_parts(&self) -> Result<SizedParts> {
        let stated = self.stated_parts()?;
        // A file that is damaged, or that is of other parts, is as good as none.
        let is_same_set =
            |parts: &Vec<Part>| parts.iter().map(|it| &it.name).eq(stated.parts.iter().map(|it| &it.name));
        let learnt = (stated.source == SizeSource::Assumed).then(|| read_parts(Some(&self.0.join(LEARNT_PARTS))).ok());
        let learnt = learnt.flatten().filter(is_same_set);
        Ok(learnt.map_or(stated, |parts| SizedParts { parts, source: SizeSource::Pictures }))
    }

    /// Keeps the sizes that a picture has shown, unless the parts are measured, and says whether it has. Each is
    /// averaged with what was learnt before, so that one poor picture soon counts for little.
    pub fn learn(&self, learnt: &Learnt) -> Result<bool> {
        let mut known = self.sized_parts()?;
        if known.set().is_measured || known.parts.len() != learnt.parts.len() {
            return Ok(false);
        }
        let assumed = self.stated_parts()?.parts;
        for &part in &learnt.seen {
            let (size, shown) = (&mut known.parts[part].size, learnt.parts[part].size);
            *size = if *size == assumed[part].size { shown } else { (*size + shown) / 2.0 };
        }
        save::with_folder(&self.0.join(LEARNT_PARTS), parts_text(&known.parts).as_bytes()).map(|()| true)
    }

    /// The parts with nothing learnt.
    pub(super) fn stated_parts(&self) -> Result<SizedParts> {
        let path = self.parts_file();
        if self.0.given.parts.is_some() || path.exists() {
            return Ok(SizedParts { parts: read_parts(Some(&path))?, source: SizeSource::PartsFile });
        }
        Ok(match &self.0.given.deck {
            Some(folder) => SizedParts::for_deck(None, folder)?,
            None => SizedParts { parts: Part::default_set(), source: SizeSource::Assumed },
        })
    }

    /// Keeps cards as a deck of their own, unless a deck has just these. New parts would get other cards made for them.
    pub fn keep_deck(&self, wish: &str, cards: &[Card], parts: &[Part]) -> Result<()> {
        let texts = |cards: &[Card]| cards.iter().map(|card| card_text(card, parts)).collect::<Vec<_>>();
        if !self.names().iter().any(|deck| self.cards(deck, parts).is_ok_and(|kept| texts(&kept) == texts(cards))) {
            write_deck(&self.folder(&self.create(wish)?)?, cards, parts)?;
        }
        Ok(())
    }

    /// A deck given on the command line comes first.
    pub fn names(&self) -> Vec<String> {
        let folders = entries(&self.decks()).filter(|path| path.is_dir());
        let own = folders.map(|folder| name_of(&folder)).filter(|name| is_plain_name(name));
        let given = self.given().map(|(name, _)| name);
        let mut names: Vec<String> = own.filter(|name| Some(name) != given.as_ref()).collect();
        names.sort_by_key(|name| name.to_lowercase());
        given.into_iter().chain(names).collect()
    }

    fn given(&self) -> Option<(String, PathBuf)> {
        let folder = self.0.given.deck.as_ref()?.canonicalize().ok()?;
        Some((name_of(&folder), folder))
    }

    /// Where a deck is kept.
    pub fn folder(&self, deck: &str) -> Result<PathBuf> {
        let given = self.given().filter(|(name, _)| name == deck).map(|(_, folder)| folder);
        let own = || Some(self.decks().join(deck)).filter(|folder| is_plain_name(deck) && folder.is_dir());
        given.or_else(own).context(Lack::NoSuchDeck.words())
    }

    /// Makes an empty deck named as nearly like `wish` as is free and safe, and gives that name.
    pub fn create(&self, wish: &str) -> Result<String> {
        let letters = wish.chars().filter(|letter| letter.is_alphanumeric() || "-_ ".contains(*letter));
        let wish: String = letters.take(LONGEST_NAME).collect();
        let wish = Some(wish.trim()).filter(|wish| !wish.is_empty()).unwrap_or("Deck");
        let taken: Vec<String> = self.names().iter().map(|name| name.to_lowercase()).collect();
        let name = first_free(wish, |name| !taken.contains(&name.to_lowercase()));
        let folder = self.decks().join(&name);
        fs::create_dir_all(&folder).with_context(|| format!("{}: cannot make this folder", folder.display()))?;
        Ok(name)
    }

    /// Unlike a deck to play with, it may be empty.
    pub fn cards(&self, deck: &str, parts: &[Part]) -> Result<Vec<Card>> {
        let folder = self.folder(deck)?;
        Ok(if card_files(&folder).next().is_none() { Vec::new() } else { read_deck(&folder, parts)? })
    }

    /// Adds the card, or puts it in the place of the one that it `replaces`.
    pub fn save(&self, deck: &str, card: &Card, replaces: Option<&str>, parts: &[Part]) -> Result<()> {
        let (folder, text) = (self.folder(deck)?, card_text(card, parts));
        let is_free = replaces == Some(&card.name) || files_of(&folder, &card.name, parts).is_empty();
        ensure!(is_free, card_is_taken(&card.name));
        let old_files = replaces.map(|name| files_of(&folder, name, parts)).unwrap_or_default();
        let Some((file, copies)) = old_files.split_first() else {
            let mut files = (1..).map(|number| folder.join(card_file_name(number)));
            // A photo that has lost its card must not be taken for this one's.
            let free = files.find(|file| !file.exists() && photos_of(file).next().is_none());
            return save::keep(&free.unwrap_or_default(), text.as_bytes(), false);
        };
        self.0.keep_a_copy(file)?;
        save::replace(file, text.as_bytes())?;
        copies.iter().try_for_each(|copy| Ok(fs::remove_file(copy)?))
    }

    /// Keeps the photo by which a card that was just saved is recognised.
    pub fn save_photo(&self, deck: &str, name: &str, photo: &Image, parts: &[Part]) -> Result<()> {
        let card = files_of(&self.folder(deck)?, name, parts).pop().context(Lack::UnknownCard.words())?;
        let file = card.with_extension("jpg");
        self.0.keep_a_copy(&file)?;
        save::picture(&file, photo)
    }

    /// Moves a card to the bin, with its photo.
    pub fn remove_card(&self, deck: &str, name: &str, parts: &[Part]) -> Result<()> {
        let cards = files_of(&self.folder(deck)?, name, parts);
        let photos: Vec<_> = cards.iter().flat_map(|card| photos_of(card)).collect();
        cards.iter().chain(&photos).try_for_each(|file| {
            self.0.keep_a_copy(file)?;
            fs::remove_file(file).with_context(|| format!("{}: cannot remove this file", file.display()))
        })
    }

    /// Moves a deck to the bin.
    pub fn remove_deck(&self, deck: &str) -> Result<()> {
        let folder = self.folder(deck)?;
        ensure!(folder.parent() == Some(&self.decks()), "This deck was given with --deck, so it is left where it is.");
        let moved = fs::create_dir_all(self.0.bin())
            .and_then(|()| fs::rename(&folder, save::free_place(&self.0.bin(), &folder)));
        moved.with_context(|| format!("{}: cannot move this folder", folder.display()))
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn card_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_toml = |file: &PathBuf| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    entries(folder).filter(is_toml).filter(move |file| *file != parts_path(folder))
}

/// There is more than one where a card's file has been copied.
fn files_of(folder: &Path, name: &str, parts: &[Part]) -> Vec<PathBuf> {
    card_files(folder).filter(|file| read_card(file, parts).is_ok_and(|card| card.name == name)).collect()
}

#[cfg(test)]
mod tests {
    use tableref_referee::uggtect::{Placement, Pose};

    use super::*;

    fn card(name: &str, points: u32) -> Card {
        Card::new(name, points, vec![Placement { part: 1, pose: Pose::translation(0.0, 0.0, 30.0) }])
    }

    #[test]
    fn a_card_is_replaced_only_when_asked_and_its_old_file_is_kept() {
        let (folder, parts) = (tempfile::tempdir().unwrap(), Part::default_set());
        let home = Home::new(Some(folder.path().into()), Default::default()).unwrap();
        let shelf = Shelf(&home);
        let deck = shelf.create("Box").unwrap();
        assert_eq!(shelf.cards(&deck, &parts).unwrap(), []);
        shelf.save(&deck, &card("One", 3), None, &parts).unwrap();
        shelf.save(&deck, &card("Two", 3), None, &parts).unwrap();
        assert!(shelf.save(&deck, &card("One", 4), None, &parts).is_err());
        assert!(shelf.save(&deck, &card("One", 4), Some("Two"), &parts).is_err());
        shelf.save(&deck, &card("One", 5), Some("One"), &parts).unwrap();
        shelf.remove_card(&deck, "Two", &parts).unwrap();
        assert_eq!(shelf.cards(&deck, &parts).unwrap(), [card("One", 5)]);
        assert_eq!(read_deck(&home.bin(), &parts).unwrap(), [card("One", 3), card("Two", 3)]);
    }

    #[test]
    fn sizes_are_learnt_until_the_parts_are_measured() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::new(Some(folder.path().into()), Default::default()).unwrap();
        let shelf = Shelf(&home);
        let learn = |height| {
            let mut parts = Part::default_set();
            (parts[1].size.z, parts[2].size.z) = (height, height);
            let is_kept = shelf.learn(&Learnt { parts, seen: vec![1] }).unwrap();
            let kept = shelf.parts().unwrap();
            (is_kept, kept[1].size.z, kept[2].size.z)
        };
        assert_eq!([80.0, 84.0].map(learn), [(true, 80.0, 60.0), (true, 82.0, 60.0)]);
        fs::write(shelf.parts_file(), parts_text(&Part::default_set())).unwrap();
        assert_eq!(learn(90.0), (false, 60.0, 60.0));
    }

    #[test]
    fn a_name_cannot_lead_out_of_the_decks_or_onto_another() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::new(Some(folder.path().into()), Default::default()).unwrap();
        let shelf = Shelf(&home);
        let made = ["../Zoë", "zoë", "/"].map(|wish| shelf.create(wish).unwrap());
        assert_eq!(made, ["Zoë", "zoë 2", "Deck"]);
        assert!(shelf.folder("..").is_err() && shelf.folder("").is_err());
        shelf.remove_deck("Deck").unwrap();
        assert_eq!(shelf.names(), ["Zoë", "zoë 2"]);
    }
}
