//! Stores, bindings and exact observation over one plain struct.
//!
//! A write reaches the observers of its place, of the places above it, and of those places beneath
//! it whose value differs. No one else hears of it. Start at [`Store`] and [`Binding`].

mod forms;
mod graph;
mod handles;
mod inspect;
mod list;
mod panics;
mod place;
mod reference;
mod state;
mod subscription;
mod threads;
mod trace;
mod transaction;
mod undo;
mod views;
mod write;

pub use forms::{DecimalMark, Number, ParsedField, Validation};
pub use graph::with_observation_tracking;
pub use graph::{MAX_ROUNDS, batch, untracked};
pub use handles::{
    AnyBinding, Bindable, Binding, BindingKind, ReadBinding, Store, Vanished, WeakBinding, derived,
};
pub use inspect::{Inspection, Inspector, LoggedStep, LoggedWrite};
pub use list::{ForEach, RowChange, RowId, SlotId};
pub use state::State;
pub use subscription::{Scope, Subscription, SubscriptionId, effect};
pub use threads::{
    Loader, REMOTE_QUEUE_LIMIT, Remote, RemoteError, Snapshots, Task, drain_remotes,
    set_drain_waker,
};
pub use trace::{Difference, DifferenceKind, Trace, TraceEntry, TraceEvent};
pub use transaction::{Transaction, with_transaction};
pub use undo::{DEFAULT_UNDO_DEPTH, Draft, History, UndoGroup};
pub use views::{
    MultiSelection, Outline, RowBinding, RowView, Rows, Selection, SortBy, TableColumn, Tree,
    WhenRemoved,
};

/// For code that builds on stores: undo, tracing, animators, and bridges to toolkits.
pub mod extend {
    pub use crate::graph::{Origin, Postponed, Prompt, current_origin, current_step, with_origin};
    pub use crate::list::{ListEdit, longest_rising, rearrangement};
    pub use crate::undo::as_typing;
    pub use crate::write::{Change, Event, Listener, Told};
}

/// The names that most code needs.
pub mod prelude {
    pub use crate::{Bindable, Binding, ReadBinding, State, Store, WeakBinding};
    pub use crate::{DecimalMark, ParsedField, Validation};
    pub use crate::{Draft, History, UndoGroup};
    pub use crate::{ForEach, RowChange, SlotId};
    pub use crate::{Loader, Remote, RemoteError, Snapshots, Task, drain_remotes, set_drain_waker};
    pub use crate::{MultiSelection, Selection, WhenRemoved};
    pub use crate::{RowBinding, RowView, Rows, TableColumn, Tree};
    pub use crate::{Scope, Subscription, batch, derived, effect, untracked};
    pub use crate::{Trace, TraceEntry, TraceEvent, with_observation_tracking};
    pub use crate::{Transaction, with_transaction};
}
