//! What a change will break, what it did break, and how to make one safely.

pub mod before_edit;
mod breaks;
pub mod changes;
pub mod impact;
pub mod reach;
pub mod rename;
pub mod risk;
pub mod secrets;
pub mod secrets_replace;
pub mod taint;
mod test_command;
mod tests;
