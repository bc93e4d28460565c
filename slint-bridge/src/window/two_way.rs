//! An `in-out` property, for a screen that has no model.

use std::any::type_name_of_val;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use keyway_binding::{Binding, State};
use slint::{StrongHandle, Timer};

use super::Bridge;
use crate::mirror::{Edit, Live};
use crate::{Mirror, View, turn};

impl<Ui: StrongHandle + 'static> Bridge<'_, Ui> {
    /// Binds an `in-out` property both ways.
    ///
    /// Rust cannot observe a property, so the window passes each new value to a callback, from the
    /// widget's own callback or from `changed`. A refused or clamped edit is set back.
    pub fn two_way<T: State, V: Mirror<T>>(
        &self,
        set: impl Fn(&Ui, V) + 'static,
        on_edit: impl FnOnce(&Ui, Box<dyn FnMut(V)>),
        binding: &Binding<T>,
    ) {
        let name = type_name_of_val(&set);
        let property = Rc::new(Property {
            live: Live::mirroring(binding, |_, _| ()),
            shown: RefCell::default(),
            is_just_set: Cell::new(false),
            set: Box::new(self.setter(set)),
        });
        let showing = Rc::clone(&property);
        self.follow(name, &property.live, move |view| showing.show(view));
        self.handle(on_edit, move |proposal| property.take_edit(proposal));
    }
}

struct Property<V> {
    live: Live<V>,
    shown: RefCell<V>,
    /// Tells the echo of a view that differs from itself, such as a NaN.
    is_just_set: Cell<bool>,
    set: Box<dyn Fn(V)>,
}

impl<V: View> Property<V> {
    fn show(self: &Rc<Self>, view: V) {
        if view.ne(&view) && !self.is_just_set.replace(true) {
            let this = Rc::downgrade(self);
            turn::after_next(move || _ = this.upgrade().map(|this| this.is_just_set.take()));
        }
        self.shown.replace(view.clone());
        (self.set)(view);
    }

    fn take_edit(self: &Rc<Self>, proposal: V) {
        let base = self.shown.replace(proposal.clone());
        // A `changed` handler also reports what the bridge itself has shown.
        if base == proposal {
            return;
        }
        self.live.edit(&proposal, &base);
        if self.live.now() == proposal || (proposal.ne(&proposal) && self.is_just_set.get()) {
            return;
        }
        let this = Rc::downgrade(self);
        let show = move |guide: Option<V>| {
            this.upgrade()
                .inspect(|this| this.show(guide.unwrap_or_else(|| this.live.now())));
        };
        show(None);
        // A `ComboBox` takes its index from its text once more, after this callback.
        let again = show.clone();
        Timer::single_shot(Duration::ZERO, move || again(None));
        let (this, mut edit) = (Rc::downgrade(self), Edit::default());
        edit.add(&self.live, &base, &proposal);
        turn::next(move || _ = this.upgrade().inspect(|this| edit.mend(&this.live, show)));
    }
}
