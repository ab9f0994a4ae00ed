//! Formats the text of menus, pickers and hovers.

pub(crate) mod actions;
pub(crate) mod display;
pub(crate) mod rows;
pub(crate) mod tooltip;
