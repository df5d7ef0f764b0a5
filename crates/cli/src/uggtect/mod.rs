//! The Ugg-Tect commands.
