//! Converts a struct, field by field. The macro lists the fields once, for both directions.

use keyway_binding::{State, Store, untracked};
use slint::SharedString;

use super::conversions::Conversion;
use super::site::{Kept, MemberPath, Site};
use super::{View, keys, text};

/// A Slint struct whose fields show members of `T`.
pub trait Fields<T>: View {
    /// How many fields it has.
    const COUNT: usize;

    /// Tells `pass` of each field.
    fn visit(pass: &mut Pass<'_, T, Self>);
}

/// One walk over the fields: it fills `view`, or else writes where that differs from `shown`.
pub struct Pass<'a, T, V> {
    site: &'a Site<'a, T>,
    view: V,
    shown: Option<V>,
}

impl<'a, T: State, V: Fields<T>> Pass<'a, T, V> {
    /// A field that shows the member at `path`.
    pub fn field<P: MemberPath<T>, Field: View>(
        &mut self,
        index: usize,
        access: fn(&mut V) -> &mut Field,
        path: P,
        conversion: impl Conversion<P::Value, Field>,
    ) {
        let (site, kept) = (self.site, self.kept(index));
        let field = access(&mut self.view);
        match self.shown.as_mut().map(access) {
            None => *field = conversion.follow(&site.at(path, kept)),
            Some(shown) if field != shown => conversion.write(field, shown, &site.at(path, kept)),
            Some(_) => {}
        }
    }

    /// A field that says why the text of the field at `index` does not parse. It comes after that.
    pub fn error<P: MemberPath<T>>(
        &mut self,
        index: usize,
        access: fn(&mut V) -> &mut SharedString,
        path: P,
    ) {
        if self.shown.is_none() {
            *access(&mut self.view) = text::error(&self.site.at(path, self.kept(index)));
        }
    }

    /// The field that says which place the view shows.
    pub fn key(&mut self, index: usize, access: fn(&mut V) -> &mut i32) {
        let make = || keys::Key::of(self.site.binding().erased());
        *access(&mut self.view) = self.kept(index).once(make).number();
    }

    fn kept(&self, index: usize) -> &'a Kept {
        self.site.kept.field(index, V::COUNT)
    }

    fn run(site: &'a Site<'a, T>, view: V, shown: Option<V>) -> V {
        let mut pass = Self { site, view, shown };
        V::visit(&mut pass);
        pass.view
    }
}

/// The view of the value at `site`.
pub fn follow<T: State, V: Fields<T>>(site: &Site<'_, T>) -> V {
    Pass::run(site, V::default(), None)
}

/// Writes the fields in which `view` differs from `shown`.
pub fn write<T: State, V: Fields<T>>(view: &V, shown: &V, site: &Site<'_, T>) {
    Pass::run(site, view.clone(), Some(shown.clone()));
}

/// The view of a value that is in no store.
pub fn snapshot<T: State, V: Fields<T>>(value: &T) -> V {
    let binding = Store::new(value.clone()).binding();
    untracked(|| follow(&Site::new(&binding, &Kept::default())))
}

/// `blank`, with the writable fields of `view`.
pub fn build<T: State, V: Fields<T>>(view: &V, blank: Option<T>) -> Option<T> {
    let Some(blank) = blank else {
        let name = std::any::type_name::<T>();
        log::warn!("Slint cannot make a `{name}`: derive `Default`, or give its mirror `new(..)`");
        return None;
    };
    let (binding, kept) = (Store::new(blank).binding(), Kept::default());
    untracked(|| {
        let site = Site::new(&binding, &kept);
        write(view, &follow(&site), &site);
        Some(binding.get())
    })
}
