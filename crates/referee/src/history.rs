//! A game's state is a fold over an append-only list of changes, in which an undo is one more change.

/// Entries between two copies of the book. An undo folds no more than this many again, but for every so often.
const CHECKPOINT_EVERY: usize = 64;
/// Only the latest copies are kept, since a book may grow with its entries.
const MAX_CHECKPOINTS: usize = 16;

/// Something that happened.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry<Event> {
    /// Counted from 1, and never used twice in a game. Actions and later events name an entry by it.
    pub number: usize,
    /// Seconds on the game's clock.
    pub time: f64,
    /// What it was.
    pub event: Event,
}

/// One line of a game's history.
#[derive(Clone, Debug, PartialEq)]
pub enum Change<Event> {
    /// Something happened.
    Add(Entry<Event>),
    /// Takes back the entry of this number. Version 1 of the log names none, and means the latest [`Step::Move`].
    Undo(Option<usize>),
    /// Puts back the entry of this number, which was taken back.
    Redo(usize),
}

/// What an event is to Undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// It moved the game on.
    Move,
    /// The players told the referee something about the table.
    Setting,
    /// The referee's own bookkeeping, which nobody sees and Undo passes over.
    Unseen,
}

/// The part of a game's state that its log holds.
pub trait Book: Clone {
    /// What can happen in the game.
    type Event;

    /// Folds in an entry. One that makes no sense, as after a damaged line, changes nothing.
    fn enter(&mut self, entry: &Entry<Self::Event>);
    /// What an event is to Undo.
    fn step(event: &Self::Event) -> Step;
}

/// A book whose entries can be taken back.
#[derive(Clone)]
pub struct History<B: Book> {
    start: B,
    book: B,
    standing: Vec<Entry<B::Event>>,
    /// The latest to be taken back comes last.
    undone: Vec<Entry<B::Event>>,
    /// The book after so many of the standing entries.
    checkpoints: Vec<(usize, B)>,
    last_number: usize,
}

impl<B: Book> History<B> {
    /// An empty history.
    pub fn new(start: B) -> Self {
        let (standing, undone, checkpoints) = Default::default();
        Self { book: start.clone(), start, standing, undone, checkpoints, last_number: 0 }
    }

    /// The state after every entry that stands.
    pub fn book(&self) -> &B {
        &self.book
    }

    /// The entries that have not been taken back, oldest first.
    pub fn standing(&self) -> &[Entry<B::Event>] {
        &self.standing
    }

    /// The number for a new entry.
    pub fn next_number(&self) -> usize {
        self.last_number.saturating_add(1)
    }

    /// What Undo would take back.
    pub fn to_undo(&self) -> Option<&Entry<B::Event>> {
        self.standing.iter().rfind(|entry| B::step(&entry.event) != Step::Unseen)
    }

    /// What Redo would put back.
    pub fn to_redo(&self) -> Option<&Entry<B::Event>> {
        self.undone.last()
    }

    /// Folds in a change. One that names no entry does nothing.
    pub fn apply(&mut self, change: Change<B::Event>) {
        match change {
            Change::Add(entry) => {
                if B::step(&entry.event) != Step::Unseen {
                    self.undone.clear();
                }
                self.last_number = self.last_number.max(entry.number);
                self.standing.push(entry);
                self.enter(self.standing.len() - 1);
            }
            Change::Undo(number) => {
                let is_meant = |entry: &Entry<B::Event>| {
                    number.map_or_else(|| B::step(&entry.event) == Step::Move, |number| entry.number == number)
                };
                if let Some(index) = self.standing.iter().rposition(is_meant) {
                    self.undone.push(self.standing.remove(index));
                    self.fold_again_from(index);
                }
            }
            Change::Redo(number) => {
                if let Some(entry) = self.undone.pop_if(|entry| entry.number == number) {
                    let index = self.standing.partition_point(|other| other.number < number);
                    self.standing.insert(index, entry);
                    self.fold_again_from(index);
                }
            }
        }
    }

    fn enter(&mut self, index: usize) {
        self.book.enter(&self.standing[index]);
        let entered = index + 1;
        let is_recent = self.standing.len() - entered < CHECKPOINT_EVERY * MAX_CHECKPOINTS;
        if entered.is_multiple_of(CHECKPOINT_EVERY) && is_recent {
            if self.checkpoints.len() == MAX_CHECKPOINTS {
                self.checkpoints.remove(0);
            }
            self.checkpoints.push((entered, self.book.clone()));
        }
    }

    fn fold_again_from(&mut self, changed: usize) {
        self.checkpoints.retain(|(entered, _)| *entered <= changed);
        let (entered, book) = self.checkpoints.last().map_or((0, &self.start), |(entered, book)| (*entered, book));
        self.book = book.clone();
        (entered..self.standing.len()).for_each(|index| self.enter(index));
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::rc::Rc;

    use super::*;

    /// Adds its events up, and counts the work. Zero is bookkeeping.
    #[derive(Clone, Default)]
    struct Sum {
        total: usize,
        entered: Rc<Cell<usize>>,
    }

    impl Book for Sum {
        type Event = usize;

        fn enter(&mut self, entry: &Entry<usize>) {
            self.total += entry.event;
            self.entered.set(self.entered.get() + 1);
        }

        fn step(event: &usize) -> Step {
            if *event == 0 { Step::Unseen } else { Step::Move }
        }
    }

    fn add(history: &mut History<Sum>, event: usize) {
        history.apply(Change::Add(Entry { number: history.next_number(), time: 0.0, event }));
    }

    #[test]
    fn undo_passes_over_bookkeeping_and_a_new_step_ends_redo() {
        let mut history = History::new(Sum::default());
        [5, 7, 0].into_iter().for_each(|event| add(&mut history, event));
        assert_eq!(history.to_undo().unwrap().number, 2);
        for (change, total) in [(Change::Undo(Some(2)), 5), (Change::Undo(Some(2)), 5), (Change::Redo(2), 12)] {
            history.apply(change);
            assert_eq!(history.book().total, total);
        }
        history.apply(Change::Undo(None));
        add(&mut history, 0);
        assert_eq!(history.to_redo().unwrap().number, 2);
        add(&mut history, 1);
        assert_eq!((history.to_redo(), history.book().total), (None, 6));
    }

    #[test]
    fn an_undo_in_a_long_history_folds_little_again() {
        let mut history = History::new(Sum::default());
        (0..100_000).for_each(|_| add(&mut history, 1));
        for undone in 1..=500 {
            history.book().entered.set(0);
            history.apply(Change::Undo(None));
            assert!(history.book().entered.get() < CHECKPOINT_EVERY);
            assert_eq!(history.book().total, 100_000 - undone);
        }
        (0..1000).for_each(|_| history.apply(Change::Undo(None)));
        assert_eq!(history.book().total, 98_500);
    }
}
