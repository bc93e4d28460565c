//! The handles that apps hold: `Store`, `Binding`, `ReadBinding`, and their weak and erased forms.

mod adapt;
mod any;
mod binding;
mod kind;
mod observe;
mod project;
mod read;
mod refusal;
mod sources;
mod store;
mod weak;

pub use any::AnyBinding;
pub use binding::{Binding, Vanished};
pub(crate) use binding::{carrying, report_dropped};
pub use kind::{Bindable, BindingKind};
pub(crate) use project::walk;
pub use read::{ReadBinding, derived};
pub use store::Store;
pub use weak::WeakBinding;
